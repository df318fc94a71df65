"""Turns the bytes of a user's file into text."""

from .errors import InputError


def decode(data: bytes, origin: str, encoding: str | None = None) -> str:
    """Takes UTF-8, UTF-16 with a byte order mark or CP949, unless `encoding` is given.

    Anything else raises `InputError`, whose message starts with `origin`.
    """
    from bs4 import UnicodeDammit  # Slow to import, and a search never needs it.

    if not data:
        return ""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError:
            raise InputError(f"{origin}: damaged, or not text in {encoding}") from None
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp949"])
    text = decoded.unicode_markup or ""
    # Anything else is the guess of a detector that happens to be installed.
    is_sure = decoded.original_encoding in ("utf-8", "cp949", decoded.detector.sniffed_encoding)
    if not (is_sure and decoded.original_encoding) or decoded.contains_replacement_characters:
        raise InputError(f"{origin}: damaged, or not text in UTF-8, UTF-16 or CP949")
    # A few NULs pad the cells of some exports.
    if text.count("\0") > len(text) / 20:
        raise InputError(f"{origin}: holds NUL bytes, so it is binary or UTF-16 without a byte order mark")
    return text.replace("\0", " ")
