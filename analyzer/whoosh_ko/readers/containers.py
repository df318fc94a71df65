"""Files that hold other files: zip archives and mail."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from email import message_from_bytes, policy
from functools import partial
from typing import Any

from ..support.decoding import decode
from ..support.errors import InputError
from .blocks import Block, Paragraph, from_blocks
from .document import Member, Part
from .source import Source
from .web import WebPage

_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800
_PEOPLE = ("From", "To", "Cc")


def read_zip(source: Source) -> Iterator[Part]:
    source.check_archive()
    with source.open() as file, zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            if not (name := _name(entry)).endswith("/"):
                yield Member(name, entry.file_size, partial(_unpack, archive, entry), _time(entry))


def _name(entry: zipfile.ZipInfo) -> str:
    """zipfile takes an unmarked name for CP437. Korean Windows writes CP949, and macOS UTF-8."""
    name = entry.orig_filename
    if not entry.flag_bits & _HAS_UTF8_NAME:
        with suppress(InputError):
            name = decode(name.encode("cp437"), name)
    return name.replace("\\", "/")


def _time(entry: zipfile.ZipInfo) -> float | None:
    with suppress(ValueError):
        return datetime(*entry.date_time).timestamp()
    return None


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _IS_ENCRYPTED:
        raise ValueError("encrypted with a password")
    return archive.read(entry)


def read_mail(source: Source) -> Iterator[Part]:
    """One document with the subject as its title, and then the attachments."""
    mail: Any = message_from_bytes(source.read_bytes().removeprefix(b"\xef\xbb\xbf"), policy=_POLICY)
    sent = getattr(mail["Date"], "datetime", None)
    modified = sent.timestamp() if sent else None
    people = [f"{name}: {value}" for name in _PEOPLE for value in mail.get_all(name, ())]
    blocks: list[Block] = [Paragraph("\n".join(people))]
    attachments = []
    for part in _leaves(mail):
        if part.get_content_type() in ("text/plain", "text/html") and not part.get_filename():
            text = decode(_content(part), str(source.path), declared=part.get_content_charset())
            is_html = part.get_content_subtype() == "html"
            blocks += WebPage(text).blocks if is_html else [Paragraph(text.replace("\r\n", "\n"))]
        elif name := part.get_filename() or (part.get_content_maintype() == "message" and "message.eml"):
            content = _content(part)
            attachments.append(Member(name.replace("\\", "/"), len(content), partial(bytes, content), modified))
    yield from_blocks(blocks, str(mail["Subject"] or "").strip())._replace(modified=modified)
    yield from attachments


def _leaves(part: Any) -> Iterator[Any]:
    """Of alternatives, only the last that has text, which is the richest."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    inner = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        kinds = ("text/plain", "text/html", "multipart/")
        inner = [one for one in inner if one.get_content_type().startswith(kinds)][-1:]
    for one in inner:
        yield from _leaves(one)


def _content(part: Any) -> bytes:
    if part.is_multipart():  # a forwarded mail
        return part.get_payload(0).as_bytes(policy=policy.compat32)
    return part.get_payload(decode=True) or b""


class _KoreanHeaders(policy.EmailPolicy):
    """Korean mailers put CP949 in headers: as it is, or under the name of EUC-KR, which has fewer syllables."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        if not value.isascii():
            with suppress(InputError, UnicodeError):
                value = decode(value.encode("ascii", "surrogateescape"), name)
        return super().header_fetch_parse(name, _EUC_KR_WORD.sub("=?cp949?", value))


_EUC_KR_WORD = re.compile(r"=\?(?:euc-kr|ks_c_5601-1987)\?", re.I)
_POLICY = _KoreanHeaders()
