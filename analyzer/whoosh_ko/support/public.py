"""Whoosh pickles class paths into every index, so ours name only the top package."""

from typing import TypeVar

_Class = TypeVar("_Class", bound=type)


def public(cls: _Class) -> _Class:
    cls.__module__ = "whoosh_ko"
    return cls
