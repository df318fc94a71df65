"""Writes a segment's terms as the ordered hash table that Whoosh's `OrderedHashReader` reads."""

import pickle
import struct
import zlib
from typing import BinaryIO

import numpy as np

# The magic, the number of the CRC-32 hash function, and two unused integers.
_HEADER = b"HSH3\1" + bytes(8)
_BUCKETS = 256
_SLOT = np.dtype([("hash", ">u4"), ("offset", ">i8")])
_SIZES = struct.Struct("!ii")


class TermTable:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._field_numbers: dict[str, int] = {}
        self._hashes = [np.empty(0, np.uint32)]
        self._offsets = [np.empty(0, np.int64)]
        file.write(_HEADER)

    def add(self, field: str, terms: list[bytes], infos: np.ndarray) -> None:
        """Fields, and the terms in each, must come in order."""
        prefix = self._field_numbers.setdefault(field, len(self._field_numbers)).to_bytes(2, "big")
        keys = [prefix + term for term in terms]
        size, pack = infos.itemsize, _SIZES.pack
        values = infos.view(f"V{size}").tolist()
        records = [pack(len(key), size) + key + value for key, value in zip(keys, values, strict=True)]
        sizes = np.fromiter(map(len, records), np.int64, len(records))
        self._offsets.append(self._file.tell() + sizes.cumsum() - sizes)
        self._hashes.append(np.fromiter(map(zlib.crc32, keys), np.uint32, len(keys)))
        self._file.write(b"".join(records))

    def finish(self) -> None:
        file = self._file
        hashes, offsets = np.concatenate(self._hashes), np.concatenate(self._offsets)
        buckets = hashes.astype(np.uint8)
        directory = []
        for members in np.split(buckets.argsort(kind="stable"), np.bincount(buckets, minlength=_BUCKETS).cumsum()[:-1]):
            slots = _slots(hashes[members], offsets[members])
            directory.append(struct.pack("!qi", file.tell(), len(slots)))
            file.write(slots.tobytes())
        file.write(b"".join(directory))
        code = "I" if file.tell() < 1 << 32 else "q"
        extras = pickle.dumps({"fieldmap": self._field_numbers, "indextype": code, "indexlen": len(offsets)}, 2)
        extras += offsets.astype(f">{code}").tobytes()
        file.write(extras + struct.pack("!i", len(extras)))


def _slots(hashes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Open addressing: each entry takes the first free slot from its own, and the last ones wrap round."""
    slots = np.zeros(-(-len(hashes) * 3 // 2), _SLOT)
    if len(hashes):
        homes = (hashes >> 8).astype(np.int64) % len(slots)
        order, steps = homes.argsort(), np.arange(len(hashes))
        places = np.maximum.accumulate(homes[order] - steps) + steps
        wraps = places >= len(slots)
        is_free = np.ones(len(slots), bool)
        is_free[places[~wraps]] = False
        places[wraps] = is_free.nonzero()[0][: wraps.sum()]
        slots["hash"][places], slots["offset"][places] = hashes[order], offsets[order]
    return slots
