"""Turns the teacher's morphemes into the words that a searcher wants."""

import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from whoosh_ko.korean.text import tags
from whoosh_ko.korean.text.hangul import SYLLABLES

from .teacher import Morpheme, read_morphemes

UNKNOWN_TAG = 15
_WORD = re.compile(rb"[\x02-\x07]\x00*")
_TAG_OF = {
    **dict.fromkeys(["NNG", "NNP", "XR"], tags.NOUN),
    **dict.fromkeys(["VV", "VA", "VCN"], tags.VERB),
    **dict.fromkeys(["MAG", "MAJ", "MM", "NP", "IC"], tags.MODIFIER),
    **dict.fromkeys(["NNB", "XPN", "XSN"], tags.BOUND_NOUN),
    "VX": tags.AUXILIARY,
    "NR": tags.NUMERAL,
}
_LIGHT_VERBS = ("하", "되")
# Written apart these are verbs, and spacing must not change the terms.
_VERBAL_SUFFIXES = ("받", "시키", "당하", "드리")
_GRAMMATICAL_SUFFIXES = ("들", "적")
_LOOSE_SUFFIXES = (
    "님",
    "씨",
    "네",
    "쯤",
    "끼리",
    "씩",
    "여",
    "째",
    "짜리",
    "경",
    "가량",
    "께",
    "꼴",
    "분",
    "상",
    "당",
)


class Verb(NamedTuple):
    stem_length: int
    lemma: str


class LabelledLine(NamedTuple):
    text: str
    tags: bytes  # one for each character
    verbs: list[Verb]

    def words(self) -> Iterator[tuple[int, int, int]]:
        """Each word's start, end and tag."""
        return ((word.start(), word.end(), word[0][0]) for word in _WORD.finditer(self.tags))


def label_file(path: Path, dictionary_nouns: Container[str]) -> list[LabelledLine]:
    return [label_line(text, morphemes, dictionary_nouns) for text, morphemes in read_morphemes(path)]


def label_line(text: str, morphemes: list[Morpheme], dictionary_nouns: Container[str]) -> LabelledLine:
    labels = bytearray([tags.DROPPED]) * len(text)
    verbs = []
    word_start = word_end = -1
    word_tag, previous = tags.DROPPED, ""
    for start, end, full_tag, form in morphemes:
        part = full_tag.partition("-")[0]
        tag = _TAG_OF.get(part, tags.DROPPED)
        touches = start <= word_end
        if tag == tags.VERB and form in _LIGHT_VERBS and previous in ("NNG", "XSN"):
            tag = tags.DROPPED
        elif tag == tags.VERB and form[-1] in _LIGHT_VERBS and form[:-1] in dictionary_nouns:
            tag, end = tags.NOUN, min(end, start + len(form) - 1)
        elif part == "XSV" and form in _VERBAL_SUFFIXES:
            tag = tags.VERB
        elif part == "XSN" and _is_dropped_suffix(form, text[word_start:end], dictionary_nouns):
            tag = tags.DROPPED
        elif touches and (
            (part[0] == "E" and word_tag in tags.VERB_TAGS)
            or (part == "XSN" and word_tag == tags.NOUN)
            or (tag == tags.NOUN and previous == "XPN")
        ):
            tag = tags.INSIDE
        if not SYLLABLES.fullmatch(text, start, end):
            if start < end:
                labels[start:end] = [UNKNOWN_TAG] * (end - start)
                word_end = -1
        elif tag == tags.INSIDE:
            labels[word_end:end] = bytes(max(end - word_end, 0))
            word_end = max(end, word_end)
            if previous == "XPN":
                labels[word_start] = word_tag = tags.NOUN
        elif tag != tags.DROPPED and start >= word_end:
            labels[start:end] = bytes([tag]).ljust(end - start, b"\0")
            word_start, word_end, word_tag = start, end, tag
            if tag in tags.VERB_TAGS:
                verbs.append((start, Verb(end - start, f"{form}다")))
        previous = part
    kept = [verb for start, verb in verbs if labels[start] in tags.VERB_TAGS]
    return LabelledLine(text, bytes(labels), kept)


def _is_dropped_suffix(suffix: str, whole: str, dictionary_nouns: Container[str]) -> bool:
    return suffix in _GRAMMATICAL_SUFFIXES or (suffix in _LOOSE_SUFFIXES and whole not in dictionary_nouns)
