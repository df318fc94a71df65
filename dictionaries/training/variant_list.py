"""Collects the other spellings of words: loanwords, the linking ㅅ, regions, and Hangul with Latin."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, permutations, product
from pathlib import Path

from whoosh_ko.korean.lexicon.nouns import Nouns
from whoosh_ko.korean.text.hangul import SYLLABLES, final_of, parts_of
from whoosh_ko.korean.text.sounds import close_key, glossed_pairs, is_respelling, loose_key, sounds_alike

from .lexicon_files import hangul_words, noun_origins, rows

Pairs = Iterator[tuple[str, str]]
_LATIN = re.compile("[a-z]+")
_MOST_DIFFERING_VOWELS = 2
# Short forms of predicates, which the dictionary lists as words of their own.
_COLLOQUIAL = ["예쁘다 이쁘다", "재미있다 재밌다", "조그맣다 쪼그맣다", "조금 쪼금"]


class VariantList:
    def __init__(self, lexicon: Path, nouns: Nouns) -> None:
        self._lexicon, self._origins = lexicon, noun_origins(lexicon)
        self._listed = hangul_words(lexicon, "nouns-nikl")
        self._loanwords = {word for word, own in self._origins.items() if all(map(_LATIN.search, own))}
        self._latin_of: dict[str, set[str]] = defaultdict(set)
        for name in ("loanword-origins-dictionary", "loanword-origins-examples"):
            for hangul, latin, _ in rows(lexicon, name):
                if SYLLABLES.fullmatch(hangul) and _LATIN.fullmatch(latin.lower()):
                    self._latin_of[hangul].add(latin.lower())
        self._loanwords |= hangul_words(lexicon, "loanword-origins-dictionary") - self._with_origin()
        others = hangul_words(lexicon, "open-korean-text")
        known = self._listed | hangul_words(lexicon, "mecab-ko-dic") | set(self._latin_of)
        self._seen = others | {word for word in known if nouns.level(word) > 0}

    def _with_origin(self) -> set[str]:
        return {word for word, own in self._origins.items() if own != {word}}

    def entries(self, texts: Iterable[str]) -> dict[str, list[str]]:
        variants = defaultdict(set)
        colloquial = (pair for group in _COLLOQUIAL for pair in permutations(group.split(), 2))
        for word, variant in chain(
            self._respellings(), self._linked(), self._regions(), self._latin(texts), colloquial
        ):
            if word != variant:
                variants[word].add(variant)
        return {word: sorted(own) for word, own in variants.items()}

    def _respellings(self) -> Pairs:
        groups = defaultdict(set)
        for variant, standard, _ in rows(self._lexicon, "loanword-variants"):
            groups[standard].add(variant)
        # The dictionary lists misspellings too, but without an origin. A short listed word is mostly native.
        own_meaning = (self._with_origin() - self._loanwords) | {
            word
            for word in self._listed | hangul_words(self._lexicon, "krdict")
            if len(word) < 3 and word not in self._latin_of
        }
        seen = {word for word in self._seen if len(word) > 1} - own_meaning
        alike = defaultdict(set)
        for word in seen:
            alike[loose_key(word)].add(word)
        for standard in self._loanwords | {word for word in seen if word in self._latin_of and len(word) > 2}:
            groups[standard].update(word for word in alike[loose_key(standard)] if self._is_variant(word, standard))
        for standard, variants in groups.items():
            spellings = {standard, *variants}
            yield from permutations(spellings, 2)
            if standard in self._loanwords and len(standard) > 2:
                yield from product(map(close_key, spellings), spellings)

    def _is_variant(self, word: str, standard: str) -> bool:
        if self._latin_of[word] and self._latin_of[standard]:
            return bool(self._latin_of[word] & self._latin_of[standard])
        # A plural is another word: 자이언츠 is no 자이언트.
        if {word[-1], standard[-1]} == {"트", "츠"}:
            return False
        # Names abound that differ in a vowel, so only the basic dictionary's loanwords get that freedom.
        allowed = len(standard) - 2 if standard in self._loanwords else 0
        return is_respelling(word, standard, min(allowed, _MOST_DIFFERING_VOWELS))

    def _linked(self) -> Pairs:
        """최댓값 is 최대값, and holds 최대."""
        for word in self._listed:
            for cut in range(1, len(word)):
                if final_of(word[cut - 1]) == "ㅅ" and word[cut:] in self._origins:
                    left = word[: cut - 1] + parts_of(word[cut - 1])._replace(final="").syllable()
                    unlinked = left + word[cut:]
                    if left in self._origins and word[:cut] not in self._origins and unlinked not in self._origins:
                        if len(unlinked) > 2:
                            yield from permutations((word, unlinked))
                        if cut > 1:
                            yield left, word[:cut]

    def _regions(self) -> Pairs:
        for name, short, level, *_ in rows(self._lexicon, "regions"):
            if level == "시도":
                forms = [name, *short.split(",")]
                # 경기 is also a match, and a short form finds the full name anyway.
                yield from ((one, other) for one, other in permutations(forms, 2) if other not in self._origins)

    def _latin(self, texts: Iterable[str]) -> Pairs:
        listed = {
            (hangul, latin)
            for hangul, spellings in self._latin_of.items()
            for latin in spellings
            if hangul in self._loanwords or (len(hangul) > 2 and sounds_alike(hangul, latin))
        }
        glosses = Counter(pair for text in texts for pair in glossed_pairs(text))
        # A Korean word may also spell a foreign name, so one gloss is not enough for it.
        mined = {pair for pair, count in glosses.items() if count > (pair[0] in self._origins)}
        for hangul, latin in listed | mined:
            # 키 is key, and not the name Kee.
            origins = " ".join(self._origins.get(hangul, set()) - {hangul}).lower()
            if len(hangul) > 1 and (latin in origins or not _LATIN.search(origins)):
                is_korean_word = hangul in self._origins and hangul not in self._loanwords
                if not is_korean_word or (hangul, latin) in mined:
                    yield from permutations((hangul, latin))
