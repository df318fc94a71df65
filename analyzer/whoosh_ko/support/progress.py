"""How long jobs report their progress."""

from collections.abc import Callable

# Takes the name of a step, how much of it is done, and of how much.
Progress = Callable[[str, int, int | None], None]


def ignore_progress(_step: str, _done: int, _total: int | None) -> None:
    """The default `Progress`."""
