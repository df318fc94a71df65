"""Reads a file of any supported kind into documents."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from ..support.decoding import decode
from ..support.errors import InputError, MissingExtraError
from . import source as sources
from .characters import storable
from .document import Document, LeftOut, Member
from .exclusion import Exclusion, has_hidden_name
from .formats import Format, format_of, suffix_of, unknown_kind
from .options import ReadOptions
from .sheets.columns import UNNAMED
from .source import Source

LONGEST_ID = 4096
# For one archive or mail, with all that is inside it.
MOST_MEMBERS = 10_000
DEEPEST_MEMBER = 3
_SURROGATES = re.compile("[\ud800-\udfff]")
FileParts = Iterator[Document | LeftOut]


def read_documents(
    path: str | os.PathLike[str], options: ReadOptions | None = None, on_left_out: Callable[[str], None] | None = None
) -> Iterator[Document]:
    """Yields a file's documents: one for a text, and one for each row, each record and each file inside it.

    `on_left_out` gets a message for each part that is not read, such as a hidden sheet or a scanned page. Raises
    `InputError`, `MissingExtraError` or `OSError`, each naming the file, perhaps after some documents.
    """
    for part in read_parts(os.fspath(path), options or ReadOptions()):
        if isinstance(part, Document):
            yield part
        elif on_left_out and part.message:
            on_left_out(part.message)


def read_parts(path: str, options: ReadOptions) -> FileParts:
    if not (kind := format_of(path, options)):
        raise unknown_kind(path)
    source = Source(Path(path), options)
    yield from _File(source).parts(source, kind, "", source.path.stat().st_mtime, 0)


def name_only(path: str, modified: float | None, member: str = "") -> Document:
    """The document of a file that is not read."""
    shown = _readable(path)
    return Document(
        whole_id(shown, member), file_title(member or shown), "", shown, member=member, modified=modified
    )._replace(is_unread=True)


def whole_id(path: str, member: str) -> str:
    """The id of a document that is a whole file."""
    return f"{path}/{member}" if member else path


def file_name(path: str) -> str:
    return unicodedata.normalize("NFC", os.path.basename(path))  # noqa: PTH119 - It is called for every row.


def file_title(path: str) -> str:
    name = file_name(path)
    return name[: len(name) - len(suffix_of(name))]


class _File:
    """One file on disk, with the limits that all of its members share."""

    def __init__(self, source: Source) -> None:
        self._source, self._path = source, _readable(str(source.path))
        self._members_left, self._bytes_left = MOST_MEMBERS, sources.LARGEST_UNPACKED

    def parts(self, source: Source, kind: Format, member: str, modified: float | None, depth: int) -> FileParts:
        source.check_size(kind.largest)
        has_document = False
        try:
            for part in kind.read(source):
                if isinstance(part, Member):
                    inner = part._replace(modified=part.modified or modified)
                    yield from self._member_parts(inner, member, depth + 1)
                elif isinstance(part, Document):
                    has_document = True
                    yield self._completed(part, source, member, modified)
                else:
                    yield part
        except InputError, MissingExtraError, PermissionError:
            raise
        except Exception as error:  # Each library passes on whatever its decoders raise.
            if isinstance(error, OSError) and error.errno:
                raise
            raise _damaged(source, error) from None
        if member and not has_document and not kind.has_members:
            yield name_only(self._path, modified, member)

    def _completed(self, document: Document, source: Source, member: str, modified: float | None) -> Document:
        if len(document.id) > LONGEST_ID:
            raise source.error(f"an id is longer than {LONGEST_ID} characters")
        whole = whole_id(self._path, member)
        identifier = f"{whole}#{document.id[1:]}" if document.id.startswith(UNNAMED) else document.id or whole
        title = document.title or ("" if document.id else file_title(whole))
        when = document.modified or modified
        return storable(document._replace(id=identifier, title=title, path=self._path, member=member, modified=when))

    def _member_parts(self, member: Member, outer: str, depth: int) -> FileParts:
        """One that cannot be read is still found by its name."""
        steps = [step for step in unicodedata.normalize("NFC", member.name).split("/") if step not in ("", ".", "..")]
        name, options = _SURROGATES.sub("\ufffd", "/".join(filter(None, [outer, *steps]))), self._source.options
        self._count(member)
        if not steps or any(map(has_hidden_name, steps)):
            return
        if options.exclude and Exclusion(self._path, options.exclude).covers(whole_id(self._path, name)):
            yield LeftOut("", is_withheld=True)
            return
        source, kind = Source(self._source.path / name, options), format_of(name, options)
        try:
            if kind and depth > DEEPEST_MEMBER:
                raise source.error(f"lies inside more than {DEEPEST_MEMBER} archives or mails")
            parts = list(self.parts(_unpacked(source, member), kind, name, member.modified, depth)) if kind else []
        except InputError as error:
            self._check_limits()
            parts = [LeftOut(str(error)), name_only(self._path, member.modified, name)]
        yield from parts or [name_only(self._path, member.modified, name)]

    def _count(self, member: Member) -> None:
        self._members_left -= 1
        self._bytes_left -= member.size
        self._check_limits()

    def _check_limits(self) -> None:
        if self._members_left < 0:
            raise self._source.error(f"holds more than the limit of {MOST_MEMBERS:,} files")
        if self._bytes_left < 0:
            raise self._source.error(f"unpacks to more than the limit of {sources.LARGEST_UNPACKED >> 20} MiB")


def _unpacked(source: Source, member: Member) -> Source:
    try:
        return source._replace(content=member.read())
    except Exception as error:  # Each way of packing has errors of its own.
        raise _damaged(source, error) from None


def _damaged(source: Source, error: Exception) -> InputError:
    return source.error(f"damaged or unreadable ({str(error)[:200] or type(error).__name__})")


def _readable(path: str) -> str:
    """Files unpacked from a Windows archive may have their names in CP949."""
    if _SURROGATES.search(path):
        with suppress(InputError):
            return str(Path(*(decode(os.fsencode(part), path) for part in Path(path).parts)))
    return _SURROGATES.sub("\ufffd", path)
