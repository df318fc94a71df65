"""The posting format of `KoreanText`."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
from whoosh.formats import Positions

from ..support.public import public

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
            return list(struct.unpack_from(f">{len(valuestring) // 4}I", valuestring))
        return list(_narrow_layout(len(valuestring) // 2).unpack(valuestring))

    def decode_many(self, values: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray]:
        """How many positions each value has, and all of them, one value after another."""
        sizes = np.fromiter(map(len, values), np.intp, len(values))
        is_wide = sizes % 2 == 1
        counts = np.where(is_wide, sizes // 4, sizes // 2)
        positions, in_wide_value = np.empty(counts.sum(), np.uint32), is_wide.repeat(counts)
        positions[~in_wide_value] = np.frombuffer(b"".join(compress(values, (~is_wide).tolist())), ">u2")
        wide_values = (value[:-1] for value in compress(values, is_wide.tolist()))
        positions[in_wide_value] = np.frombuffer(b"".join(wide_values), ">u4")
        return counts, positions

    def decode_frequency(self, valuestring: bytes) -> int:
        return len(valuestring) // (4 if len(valuestring) % 2 else 2)

    def combine(self, vs: Sequence[bytes]) -> bytes:
        return self.encode(sorted({position for value in vs for position in self.decode_positions(value)}))
