"""Plain dictionaries as caches. Compiled code reads one directly, but calls an `lru_cache` through Python."""

from typing import Final, TypeVar

_Value = TypeVar("_Value")
_MOST_ENTRIES: Final = 1 << 17


def remember(memo: dict[str, _Value], key: str, value: _Value) -> _Value:
    """A full memo starts afresh. The common words are soon back."""
    if len(memo) >= _MOST_ENTRIES:
        memo.clear()
    memo[key] = value
    return value
