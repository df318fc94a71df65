"""Writes docs/api.md from the docstrings of the exported names. A test fails when the page is out of date.

python tools/api_reference.py
"""

import ast
import importlib
import inspect
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGES = ["whoosh_ko", "whoosh_ko.readers", "whoosh_ko.store"]
ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/api.md"
_INTRODUCTION = """# API reference

Every exported name, from its docstring. The [other pages](../README.md#documentation) explain how they work together.
`python tools/api_reference.py` writes this page.
"""
# Members whose docstring starts so are for whoosh-ko's own use, and may change.
_INTERNAL = "Internal:"
Definition = ast.ClassDef | ast.FunctionDef


def reference() -> str:
    parts = [_INTRODUCTION]
    for package in map(importlib.import_module, PACKAGES):
        parts.append(f"## {package.__name__}\n\n{inspect.getdoc(package)}\n")
        for name in sorted(package.__all__, key=str.lower):
            value = getattr(package, name)
            parts.append(f"### {name}\n")
            parts += _described(_definitions()[name]) if callable(value) else [f"The constant `{value!r}`.\n"]
    return "\n".join(parts)


@cache
def _definitions() -> dict[str, Definition]:
    """Read from the source, which has signatures as they were written. Exported names are unique in it."""
    exported = {name for package in PACKAGES for name in importlib.import_module(package).__all__}
    trees = (ast.parse(path.read_bytes()) for path in sorted((ROOT / "analyzer").rglob("*.py")))
    nodes = [node for tree in trees for node in tree.body if isinstance(node, Definition) and node.name in exported]
    if len(nodes) != len({node.name for node in nodes}):
        raise ValueError("an exported name is defined twice")
    return {node.name: node for node in nodes}


def _described(node: Definition) -> Iterator[str]:
    yield f"```python\n{_signature(node)}\n```\n\n{_docstring(node)}\n"
    for member in node.body if isinstance(node, ast.ClassDef) else []:
        if isinstance(member, ast.FunctionDef) and not member.name.startswith("_"):
            text = _docstring(member)
            if not text.startswith(_INTERNAL):
                yield f"#### {node.name}.{member.name}\n\n```python\n{_signature(member)}\n```\n\n{text}\n"


def _docstring(node: Definition) -> str:
    text = ast.get_docstring(node)
    if not text:
        raise ValueError(f"{node.name} has no docstring")
    return re.sub(r"^>>> (?s:.*)", lambda example: f"```pycon\n{example[0]}\n```", text, flags=re.M)


def _signature(node: Definition) -> str:
    if isinstance(node, ast.FunctionDef):
        returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
        if any(ast.unparse(decorator).endswith("property") for decorator in node.decorator_list):
            return node.name + returns.replace(" ->", ":")
        return _call(node.name, _parameters(node)) + returns
    initialiser = next((one for one in node.body if isinstance(one, ast.FunctionDef) and one.name == "__init__"), None)
    if initialiser:
        return _call(node.name, _parameters(initialiser))
    fields = [ast.unparse(member) for member in node.body if isinstance(member, ast.AnnAssign)]
    if fields:
        return _call(node.name, fields)
    bases = [ast.unparse(base) for base in node.bases]
    return f"class {node.name}({', '.join(bases)})" if not bases[0].startswith("Packed") else f"class {node.name}"


def _parameters(function: ast.FunctionDef) -> list[str]:
    arguments = function.args

    def spelled(argument: ast.arg, default: ast.expr | None = None, stars: str = "") -> str:
        annotation = f": {ast.unparse(argument.annotation)}" if argument.annotation else ""
        return stars + argument.arg + annotation + (f" = {ast.unparse(default)}" if default else "")

    defaults = [None] * (len(arguments.args) - len(arguments.defaults)) + arguments.defaults
    parameters = [one for one in map(spelled, arguments.args, defaults, strict=True) if one not in ("self", "cls")]
    if arguments.vararg or arguments.kwonlyargs:
        parameters.append(spelled(arguments.vararg, stars="*") if arguments.vararg else "*")
    parameters += map(spelled, arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    return parameters + ([spelled(arguments.kwarg, stars="**")] if arguments.kwarg else [])


def _call(name: str, parameters: list[str]) -> str:
    line = f"{name}({', '.join(parameters)})"
    return line if len(line) <= 80 else f"{name}(\n" + "".join(f"    {one},\n" for one in parameters) + ")"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
