"""Plain dictionaries as caches. Compiled code reads one directly, but calls an `lru_cache` through Python."""

from typing import Final

_MOST_ENTRIES: Final = 1 << 17


def remember[Value](memo: dict[str, Value], key: str, value: Value) -> Value:
    """A full memo starts afresh. The common words are soon back."""
    if len(memo) >= _MOST_ENTRIES:
        memo.clear()
    memo[key] = value
    return value
