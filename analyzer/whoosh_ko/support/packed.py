"""Data that travels inside an analyzer's pickle, since an analyzer never learns its index's folder."""

import base64
import hashlib
from functools import cached_property, lru_cache
from typing import Self


class Packed[Content]:
    """Whoosh unpickles the schema for every searcher, so the bytes are decoded once a process, on first use."""

    fingerprint: str

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Takes what `to_bytes` gave."""
        packed = cls.__new__(cls)
        packed._keep(data)
        return packed

    def to_bytes(self) -> bytes:
        """All of its data."""
        return base64.b64decode(self._packed)

    @cached_property
    def content(self) -> Content:
        """The decoded data, which equal objects share."""
        return _content_of(self)

    def _keep(self, data: bytes) -> None:
        self.fingerprint = hashlib.sha256(data).hexdigest()
        # Under Whoosh's pickle protocol, ASCII text costs a copy and bytes cost a conversion.
        self._packed = base64.b64encode(data).decode()

    def _decode(self) -> Content:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, str]:
        return {"fingerprint": self.fingerprint, "_packed": self._packed}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.fingerprint[:12]}>"


@lru_cache(maxsize=16)
def _content_of[Content](packed: Packed[Content]) -> Content:
    return packed._decode()
