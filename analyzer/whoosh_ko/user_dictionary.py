"""A user dictionary that travels inside the analyzer's pickle."""

import base64
import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from .decoding import decode
from .errors import InputError
from .korean.dictionary_format import BadLine, Entry, parse_entries
from .korean.user_words import UserWords
from .public import public

LARGEST_FILE = 64 << 20
_LINE_END = re.compile(r"\r\n?|\n")


@public
class UserDictionary:
    """Words, compounds and synonyms from a file or a list of lines. It keeps a copy, not the path."""

    def __init__(self, source: str | os.PathLike[str] | Iterable[str]) -> None:
        if isinstance(source, str | os.PathLike):
            origin = os.fspath(source)
            if Path(origin).stat().st_size > LARGEST_FILE:
                raise InputError(f"{origin}: larger than the limit of {LARGEST_FILE >> 20} MiB")
            source = _LINE_END.split(decode(Path(origin).read_bytes(), origin))
        else:
            origin = "user dictionary"
        try:
            entries = json.dumps(parse_entries(source), ensure_ascii=False, sort_keys=True).encode()
        except BadLine as error:
            raise InputError(f"{origin}, {error}") from None
        self.fingerprint = hashlib.sha256(entries).hexdigest()
        # Whoosh unpickles the schema for every searcher. ASCII text costs it no more than a copy.
        self._packed = base64.b64encode(zlib.compress(entries)).decode()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserDictionary) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<UserDictionary {self.fingerprint[:12]}>"

    @property
    def words(self) -> UserWords:
        return _unpacked(self)


UserDictionarySource = UserDictionary | str | os.PathLike[str] | Iterable[str]


@lru_cache(maxsize=32)
def _unpacked(dictionary: UserDictionary) -> UserWords:
    entries = json.loads(zlib.decompress(base64.b64decode(dictionary._packed)))
    return UserWords({word: Entry(*map(tuple, fields)) for word, fields in entries.items()})
