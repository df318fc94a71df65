"""A storage that notices damage, so that a flipped bit gives an error and never a wrong hit.

Our segments check themselves. The table of contents ends in a seal with its checksum, which Whoosh never reads.
"""

import io
import zlib
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from whoosh.codec.base import Segment
from whoosh.filedb.filestore import FileStorage
from whoosh.filedb.structfile import StructFile

from ..segments.codec import ArraySegment, file_name, open_segment
from ..support.atomic_write import write_whole
from ..support.errors import DamagedIndexError, damaged

CONTENTS_COPY = "whoosh-ko.contents-"
_SEAL_MARK = b"whoosh-ko seal"


class CheckedStorage(FileStorage):
    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder))
        self.path = folder
        self.is_sealed = False  # as of the table of contents that was read last

    def open_file(self, name: str, **options: Any) -> StructFile:
        if name.endswith(".toc"):
            return StructFile(io.BytesIO(self._read_contents(name)), name=name, **options)
        return super().open_file(name, **options)

    def rename_file(self, oldname: str, newname: str, safe: bool = False) -> None:
        """Whoosh commits by renaming a new table of contents into place."""
        if newname.endswith(".toc"):
            contents = (self.path / oldname).read_bytes()
            sealed = contents + _seal(contents)
            write_whole(copy_of_contents(self.path / newname), sealed)
            write_whole(self.path / oldname, sealed)
        super().rename_file(oldname, newname, safe)

    def is_intact(self, segment: Segment) -> bool:
        """Reads a whole segment. One of Whoosh's own has no checksums, and only has to exist."""
        if not self.file_exists(file_name(segment)):
            return False
        if isinstance(segment, ArraySegment):
            try:
                with closing(open_segment(self, segment)) as file:
                    file.check_all()
            except DamagedIndexError:
                return False
        return True

    def vouches_for(self, segments: list[Segment]) -> bool:
        """Whether all of the index has checksums."""
        return self.is_sealed and all(isinstance(segment, ArraySegment) for segment in segments)

    def _read_contents(self, name: str) -> bytes:
        data = (self.path / name).read_bytes()
        self.is_sealed = _has_seal(data)
        # Release 0.1.0 and Whoosh's own writer make neither a seal nor a copy.
        if not self.is_sealed and (data.endswith(_SEAL_MARK) or copy_of_contents(self.path / name).exists()):
            raise damaged(self.path, name)
        return data


def copy_of_contents(contents: Path) -> Path:
    """The table of contents has the dictionary and the models, which no source could give back."""
    return contents.with_name(CONTENTS_COPY + contents.stem.rpartition("_")[2])


def is_sealed(contents: Path) -> bool:
    with suppress(FileNotFoundError):
        return _has_seal(contents.read_bytes())
    return False


def _has_seal(data: bytes) -> bool:
    return data.endswith(_seal(memoryview(data)[: -len(_seal(b""))]))


def _seal(contents: bytes | memoryview) -> bytes:
    return zlib.crc32(contents).to_bytes(4, "big") + _SEAL_MARK
