"""Parses the lines of a user dictionary: words, Nori's compounds and Solr's synonyms, and spellings."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..text.normalize import normalize

LONGEST_ENTRY = 64
MOST_SYNONYMS = 100
_COMMENT = re.compile(r"(?<![A-Za-z\\])#.*")
# The comma of 1,000 separates nothing.
_SEPARATOR = re.compile(r"(?<!\\)(?:,(?!\d{3}(?!\d))|(?<!\d),)")


class DictionaryEntry(NamedTuple):
    # Its parts, or itself to stay whole. Empty if it is only a synonym, which the model's parts still find.
    parts: tuple[str, ...] = ()
    equals: tuple[str, ...] = ()
    becomes: tuple[str, ...] = ()
    # Other spellings, which only a query uses.
    variants: tuple[str, ...] = ()

    @property
    def changes_terms(self) -> bool:
        return bool(self.parts or self.equals or self.becomes or not self.variants)

    def merged_with(self, later: "DictionaryEntry") -> "DictionaryEntry":
        """For a word that several lines name. Its synonyms add up, and the later parts win."""
        equals = tuple(dict.fromkeys(self.equals + later.equals))
        becomes = tuple(dict.fromkeys(self.becomes + later.becomes))
        variants = tuple(dict.fromkeys(self.variants + later.variants))
        return DictionaryEntry(later.parts or self.parts, equals, becomes, variants)


class BadLine(ValueError):
    pass


def variants_in(entries: Mapping[str, DictionaryEntry]) -> dict[str, tuple[str, ...]]:
    return {word: entry.variants for word, entry in entries.items() if entry.variants}


def parse_entries(lines: Iterable[str]) -> dict[str, DictionaryEntry]:
    """Keyed by the normalised word without its spaces."""
    entries: dict[str, DictionaryEntry] = {}
    for number, line in enumerate(lines, 1):
        try:
            for word, new in _parse_line(normalize(_COMMENT.sub("", line))[0].strip()):
                entries[word] = entries[word].merged_with(new) if word in entries else new
        except BadLine as error:
            raise BadLine(f"line {number}: {error}") from None
    return entries


def _parse_line(line: str) -> list[tuple[str, DictionaryEntry]]:
    if "=>" in line:
        if line.count("=>") > 1:
            raise BadLine("a line takes only one `=>`")
        sources, targets = map(_synonyms, line.split("=>"))
        return [(word, DictionaryEntry(becomes=targets)) for word in sources] + [
            (word, DictionaryEntry()) for word in targets
        ]
    if " ~ " in line:
        words = _synonyms(line.replace(" ~ ", ", "))
        return [(word, DictionaryEntry(variants=tuple(other for other in words if other != word))) for word in words]
    # A spreadsheet pads its shorter rows with commas.
    line = line.rstrip(", \t")
    if "," in line and _SEPARATOR.search(line):
        words = _synonyms(line)
        return [(word, DictionaryEntry(equals=words)) for word in words]
    return [_word_or_compound(*map(_word, line.split()))] if line else []


def _word_or_compound(word: str, *parts: str) -> tuple[str, DictionaryEntry]:
    if "".join(parts) == word or not parts:
        return word, DictionaryEntry(parts or (word,))
    if len(parts) == 1 and not word.startswith(parts[0]) and not word.endswith(parts[0]):
        return _word_or_compound(_word(word + parts[0]))
    raise BadLine(f"the parts `{' '.join(parts)}` do not spell `{word}`; write a word to keep whole without spaces")


def _synonyms(text: str) -> tuple[str, ...]:
    words = tuple(dict.fromkeys(map(_word, _SEPARATOR.split(text.rstrip(", \t")))))
    if len(words) > MOST_SYNONYMS:
        raise BadLine(f"more than {MOST_SYNONYMS} synonyms")
    return words


def _word(text: str) -> str:
    word = "".join(text.split()).replace("\\,", ",").replace("\\#", "#")
    if not any(map(str.isalnum, word)) or not word.isprintable():
        raise BadLine(f"{word!r} is not a word" if word else "a word is missing beside `,` or `=>`")
    if len(word) > LONGEST_ENTRY:
        raise BadLine(f"a word is longer than {LONGEST_ENTRY} characters")
    return word
