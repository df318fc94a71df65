"""The posting format of `KoreanText`."""

import struct
from collections.abc import Sequence
from functools import lru_cache

from whoosh.formats import Positions

from .public import public

_WIDE = b"\0"


@lru_cache(maxsize=256)
def _narrow_layout(count: int) -> struct.Struct:
    return struct.Struct(f">{count}H")


@public
class PackedPositions(Positions):
    """Two bytes a position, where Whoosh's own format pickles a list. An odd length means four bytes each."""

    def encode(self, poslist: Sequence[int]) -> bytes:
        try:
            return _narrow_layout(len(poslist)).pack(*poslist)
        except struct.error:
            return struct.pack(f">{len(poslist)}I", *poslist) + _WIDE

    def decode_positions(self, valuestring: bytes) -> list[int]:
        if len(valuestring) % 2:
            return [*struct.unpack_from(f">{len(valuestring) // 4}I", valuestring)]
        return [*_narrow_layout(len(valuestring) // 2).unpack(valuestring)]

    def decode_frequency(self, valuestring: bytes) -> int:
        return len(valuestring) // (4 if len(valuestring) % 2 else 2)

    def combine(self, vs: Sequence[bytes]) -> bytes:
        return self.encode(sorted({position for value in vs for position in self.decode_positions(value)}))
