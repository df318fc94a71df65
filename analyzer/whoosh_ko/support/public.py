"""Whoosh pickles class paths into every index, so ours name only the top package."""


def public[Class: type](cls: Class) -> Class:
    cls.__module__ = "whoosh_ko"
    return cls
