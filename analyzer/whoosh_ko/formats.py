"""The posting format of `KoreanText`."""

import struct
from collections.abc import Sequence

from whoosh.formats import Positions

from .public import public

_WIDE = b"\0"


@public
class PackedPositions(Positions):
    """Two bytes a position, where Whoosh's own format pickles a list. An odd length means four bytes each."""

    def encode(self, poslist: Sequence[int]) -> bytes:
        try:
            return struct.pack(f">{len(poslist)}H", *poslist)
        except struct.error:
            return struct.pack(f">{len(poslist)}I", *poslist) + _WIDE

    def decode_positions(self, valuestring: bytes) -> list[int]:
        code = "I" if len(valuestring) % 2 else "H"
        return [*struct.unpack_from(f">{self.decode_frequency(valuestring)}{code}", valuestring)]

    def decode_frequency(self, valuestring: bytes) -> int:
        return len(valuestring) // (4 if len(valuestring) % 2 else 2)

    def combine(self, vs: Sequence[bytes]) -> bytes:
        return self.encode(sorted({position for value in vs for position in self.decode_positions(value)}))
