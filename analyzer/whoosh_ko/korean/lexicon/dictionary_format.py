"""Parses the lines of a user dictionary: words, Nori's compounds and Solr's synonyms, and spellings."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..text.normalize import normalize

LONGEST_ENTRY = 64
MOST_SYNONYMS = 100
_ESCAPED = re.compile(r"\\(.)")
# While a line is parsed, this comes before the code of each escaped character, and `_END` after it.
_ESCAPE, _END = "\ue000", "\ue001"
_HIDDEN = re.compile(f"{_ESCAPE}([0-9]+){_END}")
_COMMENT = re.compile(r"(?<![A-Za-z])#.*")
# The comma of 1,000 or 1,500원 separates nothing. Solr would cut these too, but nobody means a word 000.
_SEPARATOR = re.compile(r"(?<!\d),|,(?!0\d\d(?!\d)|\d{3}(?:,\d{3})*[^\W\d])")
# A line of MeCab's dictionary has a tag after three numbers or empty fields, and one of Kiwi's right after the word.
# Only the tags that are no abbreviations count there, since 집적회로, IC is a pair of synonyms.
_FULL_FORM = r"(?:\s*,\s*-?\d*){3}\s*,\s*([A-Z]{2,4})(?=[,+])"
_SHORT_FORM = r"\s*[,\t]\s*(NN[GPB]C?(?![^\s,])|(?:V[VA]|MAG|S[LH]|XR)(?=[,\t]\s*-?\d))"
_TAGGED = re.compile(rf"([^,\t]+)(?:{_FULL_FORM}|{_SHORT_FORM})(.*)")
_TAGGED_PART = re.compile(r"([^,+/]+)/[A-Z]{2,4}/")


class DictionaryEntry(NamedTuple):
    # Its parts, or itself to stay whole. Empty if it is only a synonym, which the model's parts still find.
    parts: tuple[str, ...] = ()
    equals: tuple[str, ...] = ()
    becomes: tuple[str, ...] = ()
    # Other spellings, which only a query uses.
    variants: tuple[str, ...] = ()
    # The words of what it becomes, where that was written with spaces.
    pieces: tuple[str, ...] = ()

    @property
    def changes_terms(self) -> bool:
        return bool(self.parts or self.equals or self.becomes or not self.variants)

    def merged_with(self, later: DictionaryEntry) -> DictionaryEntry:
        """For a word that several lines name. Its synonyms add up, and the later parts win."""
        equals = tuple(dict.fromkeys(self.equals + later.equals))
        becomes = tuple(dict.fromkeys(self.becomes + later.becomes))
        variants = tuple(dict.fromkeys(self.variants + later.variants))
        pieces = tuple(dict.fromkeys(self.pieces + later.pieces))
        return DictionaryEntry(later.parts or self.parts, equals, becomes, variants, pieces)


class BadLine(ValueError):
    pass


def variants_in(entries: Mapping[str, DictionaryEntry]) -> dict[str, tuple[str, ...]]:
    return {word: entry.variants for word, entry in entries.items() if entry.variants}


def parse_entries(lines: Iterable[str]) -> dict[str, DictionaryEntry]:
    """Keyed by the normalised word without its spaces."""
    entries: dict[str, DictionaryEntry] = {}
    for number, line in enumerate(lines, 1):
        try:
            for word, new in _parse_line(_COMMENT.sub("", _ESCAPED.sub(_hidden, line))):
                entries[word] = entries[word].merged_with(new) if word in entries else new
        except BadLine as error:
            raise BadLine(f"line {number}: {error}") from None
    return entries


def _hidden(escape: re.Match[str]) -> str:
    return escape[1] if escape[1].isalnum() else f"{_ESCAPE}{ord(escape[1])}{_END}"


def _parse_line(line: str) -> list[tuple[str, DictionaryEntry]]:
    if tagged := _TAGGED.fullmatch(line.strip()):
        return [_tagged_word(tagged[1], tagged[2] or tagged[3], tagged[4])]
    line = normalize(line)[0].strip()
    if "=>" in line:
        if line.count("=>") > 1:
            raise BadLine("a line takes only one `=>`")
        sources, targets = map(_synonyms, line.split("=>"))
        entry = DictionaryEntry(becomes=targets, pieces=_pieces(line.split("=>")[1]))
        return [(word, entry) for word in sources] + [(word, DictionaryEntry()) for word in targets]
    if " ~ " in line:
        words = _synonyms(line.replace(" ~ ", ", "))
        return [(word, DictionaryEntry(variants=tuple(other for other in words if other != word))) for word in words]
    # A spreadsheet pads its shorter rows with commas.
    line = line.rstrip(", \t")
    if "," in line and _SEPARATOR.search(line):
        words = _synonyms(line)
        return [(word, DictionaryEntry(equals=words)) for word in words]
    return [_word_or_compound(*map(_word, line.split()))] if line else []


def _tagged_word(word: str, tag: str, rest: str) -> tuple[str, DictionaryEntry]:
    if not tag.startswith(("NN", "SL", "SH", "XR")):
        raise BadLine(f"a tagger's entry for {tag} cannot be used; only those for nouns can")
    return _word_or_compound(*(_word(normalize(text)[0]) for text in [word, *_TAGGED_PART.findall(rest)]))


def _word_or_compound(word: str, *parts: str) -> tuple[str, DictionaryEntry]:
    """As in Nori, the parts need not cover the word. What they leave is a part too."""
    spelled = "".join(parts)
    if word.startswith(spelled):
        return word, DictionaryEntry(tuple(filter(None, [*parts, word[len(spelled) :]])))
    if word.endswith(spelled):
        return word, DictionaryEntry((word[: -len(spelled)], *parts))
    if len(parts) == 1:
        return _word_or_compound(_word(word + parts[0]))
    raise BadLine(f"the parts `{' '.join(parts)}` do not spell `{word}`; write a word to keep whole without spaces")


def _pieces(text: str) -> tuple[str, ...]:
    spaced = (words for synonym in _SEPARATOR.split(text) if len(words := synonym.split()) > 1)
    return tuple(
        dict.fromkeys(_word(word) for words in spaced for word in words if any(map(str.isalnum, _shown(word))))
    )


def _shown(text: str) -> str:
    return "".join(_HIDDEN.sub(lambda code: chr(int(code[1])), text).split())


def _synonyms(text: str) -> tuple[str, ...]:
    words = tuple(dict.fromkeys(map(_word, _SEPARATOR.split(text.rstrip(", \t")))))
    if len(words) > MOST_SYNONYMS:
        raise BadLine(f"more than {MOST_SYNONYMS} synonyms")
    return words


def _word(text: str) -> str:
    word = _shown(text)
    if not any(map(str.isalnum, word)) or not word.isprintable():
        raise BadLine(f"{word!r} is not a word" if word else "a word is missing beside `,` or `=>`")
    if len(word) > LONGEST_ENTRY:
        raise BadLine(f"a word is longer than {LONGEST_ENTRY} characters")
    return word
