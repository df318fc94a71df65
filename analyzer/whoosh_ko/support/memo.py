"""Plain dictionaries as caches. Compiled code reads one several times faster than it calls an `lru_cache`."""

from typing import Final, TypeVar

_Value = TypeVar("_Value")
_MOST_ENTRIES: Final = 1 << 17


def remember(memo: dict[str, _Value], key: str, value: _Value) -> _Value:
    """A full memo starts afresh. The common words are soon back."""
    if len(memo) >= _MOST_ENTRIES:
        memo.clear()
    memo[key] = value
    return value
