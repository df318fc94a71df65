"""The error that a command reports in one line."""


class InputError(Exception):
    """Something that the user gave is missing or unreadable. The message names it and the cause."""
