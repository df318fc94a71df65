"""Shows users' text on a terminal as text, never as markup or control codes."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import Progress
from rich.text import Text

_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """Takes the name of a step, how much of it is done, and of how much. Without a terminal it shows nothing."""
    errors = console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bars:

        def show(step: str, done: int, total: int | None) -> None:
            if [task.description for task in bars.tasks] != [step]:
                for task in bars.task_ids:
                    bars.remove_task(task)
                bars.add_task(step, total=total)
            bars.update(bars.task_ids[0], completed=done)

        yield show


def printable(text: str) -> str:
    """One line of the same length."""
    return _CONTROLS.sub(" ", text)


def print_json(value: object) -> None:
    click.echo(_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False)))


def marked(text: str, spans: Iterable[tuple[int, int]], *, brackets: bool) -> Text:
    """Highlights in colour, or in [brackets] where colour would be lost."""
    result, copied, text = Text(), 0, printable(text)
    for start, end in spans:
        result.append(text[copied:start])
        result.append(f"[{text[start:end]}]" if brackets else text[start:end], "bold yellow")
        copied = end
    return result.append(text[copied:])
