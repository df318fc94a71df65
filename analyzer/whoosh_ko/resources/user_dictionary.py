"""A user dictionary that travels inside the analyzer's pickle."""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from ..korean.lexicon.dictionary_format import BadLine, DictionaryEntry, parse_entries
from ..korean.lexicon.user_words import UserWords
from ..support.decoding import decode
from ..support.errors import InputError
from ..support.packed import Packed
from ..support.public import public

LARGEST_FILE = 64 << 20
_LINE_END = re.compile(r"\r\n?|\n")


@public
class UserDictionary(Packed[UserWords]):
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
            self._keep_entries(parse_entries(source))
        except BadLine as error:
            raise InputError(f"{origin}, {error}") from None

    @staticmethod
    def of(source: UserDictionarySource | None) -> UserDictionary | None:
        """Internal: reads a file or lines, and passes a dictionary or None through."""
        return source if source is None or isinstance(source, UserDictionary) else UserDictionary(source)

    def entries(self) -> dict[str, DictionaryEntry]:
        """Internal: each entry by its word, normalised and without spaces."""
        entries = json.loads(zlib.decompress(self.to_bytes()))
        return {word: DictionaryEntry(*map(tuple, fields)) for word, fields in entries.items()}

    def without_words(self, words: Container[str]) -> UserDictionary:
        """Internal: a copy without these words' entries."""
        smaller = UserDictionary([])
        kept = {}
        for word, entry in self.entries().items():
            variants = tuple(other for other in entry.variants if other not in words)
            if word not in words and (variants or entry.changes_terms):
                kept[word] = entry._replace(variants=variants)
        smaller._keep_entries(kept)
        return smaller

    def _keep_entries(self, entries: Mapping[str, DictionaryEntry]) -> None:
        # Later fields are left out where they are empty, so that the same lines keep their fingerprint.
        fields = {word: entry[: 5 if entry.pieces else 4 if entry.variants else 3] for word, entry in entries.items()}
        data = json.dumps(fields, ensure_ascii=False, sort_keys=True).encode()
        self._keep(zlib.compress(data))
        # Another zlib may compress the same entries differently.
        self.fingerprint = hashlib.sha256(data).hexdigest()

    def _decode(self) -> UserWords:
        return UserWords(self.entries())


UserDictionarySource = UserDictionary | str | os.PathLike[str] | Iterable[str]
