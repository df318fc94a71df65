"""Lists of numbers below 2³² as bytes.

A list is stored in planes: the lowest byte of every number, then the next byte of every number, for as many planes
as its largest number needs. The upper planes hold few different values, so a long list has them deflated.
"""

import zlib
from typing import Final

import numpy as np

_NUMBER: Final = np.dtype("<u4")
_PLANES: Final = 4
_PLANE_LIMITS: Final = np.array([1 << 8, 1 << 16, 1 << 24])
# The first byte has the number of planes and this flag. With the flag, the list's length follows in four bytes.
_DEFLATED: Final = 8
_LONG_HEADER: Final = 5
_SHORTEST_DEFLATED: Final = 128
_HEADERS: Final = [bytes([header]) for header in range(2 * _DEFLATED)]
EMPTY_LIST: Final = b"\1"
_NO_ZLIB_HEADER: Final = -9


def pack_lists(numbers: np.ndarray, edges: np.ndarray) -> list[bytes]:
    """List i is `numbers[edges[i] : edges[i + 1]]`, and none is empty."""
    widths: list[int] = (_PLANE_LIMITS.searchsorted(np.maximum.reduceat(numbers, edges[:-1]), "right") + 1).tolist()
    all_bytes = numbers.astype(_NUMBER).view(np.uint8)
    planes: list[bytes] = [all_bytes[plane::_PLANES].tobytes() for plane in range(max(widths))]
    places: list[int] = edges.tolist()
    packed = []
    for number, width in enumerate(widths):
        start, end = places[number], places[number + 1]
        header, upper = _HEADERS[width], b""
        for plane in range(1, width):
            upper += planes[plane][start:end]
        if width > 1 and end - start >= _SHORTEST_DEFLATED:
            header, upper = _HEADERS[width | _DEFLATED] + (end - start).to_bytes(4, "little"), _deflated(upper)
        packed.append(header + planes[0][start:end] + upper)
    return packed


def _deflated(planes: bytes) -> bytes:
    deflater = zlib.compressobj(1, zlib.DEFLATED, _NO_ZLIB_HEADER, 6, zlib.Z_RLE)
    return deflater.compress(planes) + deflater.flush()


def unpack_lists(lists: list[bytes]) -> tuple[np.ndarray, list[int]]:
    """Their numbers, one list after another, and the edges of the lists."""
    widest = 1
    for packed in lists:
        widest = max(widest, packed[0] & ~_DEFLATED)
    planes: list[list[bytes]] = [[] for _ in range(widest)]
    edges = [0]
    for packed in lists:
        width = packed[0] & ~_DEFLATED
        if packed[0] & _DEFLATED:
            length = int.from_bytes(packed[1:_LONG_HEADER], "little")
            upper = zlib.decompress(packed[_LONG_HEADER + length :], _NO_ZLIB_HEADER, length * (width - 1))
            planes[0].append(packed[_LONG_HEADER : _LONG_HEADER + length])
        else:
            length = (len(packed) - 1) // width
            upper = packed[1 + length :]
            planes[0].append(packed[1 : 1 + length])
        for plane in range(1, widest):
            planes[plane].append(upper[(plane - 1) * length : plane * length] if plane < width else bytes(length))
        edges.append(edges[-1] + length)
    all_bytes = bytearray(_PLANES * edges[-1])
    for plane in range(widest):
        all_bytes[plane::_PLANES] = b"".join(planes[plane])
    return np.frombuffer(all_bytes, _NUMBER), edges
