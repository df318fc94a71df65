"""The errors that the library raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from .public import public


@public
class InputError(ValueError):
    """A file or value that the user gave is unusable. The message names it and the cause."""


@public
class MissingExtraError(ImportError):
    """A feature needs packages that the plain install leaves out. The message has the command."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'pip install ".[{extra}]"'
        raise MissingExtraError(f"{feature} needs {error.name}: run `{command}` in the whoosh-ko folder") from None


@public
class ModelMismatchError(RuntimeError):
    """An index was built with another model, whose terms would not match this one's."""

    def __init__(self, built_with: str, installed: str) -> None:
        super().__init__(built_with, installed)

    def __str__(self) -> str:
        built_with, installed = self.args
        return (
            f"this index was built with Korean model {built_with}, but {installed} is installed. "
            "Rebuild it from its stored text: call `whoosh_ko.rebuild(ix)`, or run `whoosh-ko index` on it again."
        )
