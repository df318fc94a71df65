"""A cache of arrays, bounded by their bytes, for any thread."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Final

_BYTES_AN_ENTRY: Final = 500


class ArrayCache:
    """It drops what was used least lately. A value is an array or a tuple of them."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.size = capacity, 0
        self._entries: Any = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: object) -> Any:
        found = self._entries.get(key)
        if found is not None:
            try:
                self._entries.move_to_end(key)
            except KeyError:  # Another thread has just dropped it.
                return found
        return found

    def get_or_make[Arrays](self, key: object, make: Callable[[], Arrays]) -> Arrays:
        found = self.get(key)
        return self.put(key, make()) if found is None else found

    def put[Arrays](self, key: object, value: Arrays) -> Arrays:
        size = _bytes_of(value)
        with self._lock:
            if size <= self.capacity and key not in self._entries:
                self._entries[key] = value
                self.size += size
            while self.size > self.capacity:
                self.size -= _bytes_of(self._entries.popitem(False)[1])
        return value


def _bytes_of(value: Any) -> int:
    return _BYTES_AN_ENTRY + (sum([array.nbytes for array in value]) if isinstance(value, tuple) else value.nbytes)
