"""The errors that the library raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from .public import public


@public
class InputError(ValueError):
    """A file or value that the user gave is unusable. The message names it and the cause."""


@public
class DamagedIndexError(InputError):
    """A file of an index is not as it was written. Updating an index folder repairs it."""


def damaged(folder: object, part: str) -> DamagedIndexError:
    remedy = "`whoosh-ko index` repairs an index that it has built"
    return DamagedIndexError(f"{folder}: this index is damaged ({part}); {remedy}")


@public
class MissingExtraError(ImportError):
    """A feature needs packages that the plain install leaves out. The message has the command."""

    @staticmethod
    @contextmanager
    def around_imports(extra: str, feature: str) -> Iterator[None]:
        """Raises this error for an import that fails in its block, naming the feature and the extra to install."""
        try:
            yield
        except ModuleNotFoundError as error:
            command = f'pip install ".[{extra}]"'
            raise MissingExtraError(f"{feature} needs {error.name}: run `{command}` in the whoosh-ko folder") from None


@public
class ModelMismatchError(InputError, RuntimeError):
    """An index or a learned model depends on a whole trained model, which has gone from its folder or has changed."""
