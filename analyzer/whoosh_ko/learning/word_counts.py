"""Counts what the words of a text look like once its spacing is corrected."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..korean.blocks import read_blocks
from ..korean.content_words import content_words
from ..korean.loaded_model import LoadedModel
from ..korean.text import scripts
from ..korean.text.hangul import SYLLABLE
from ..korean.text.tags import NOUN
from ..korean.text.words import Words

# Hangul after a number, a Latin word or a closing mark is a counter or a particle.
_SPACED_WORDS = re.compile(rf"(?<![\w)\]>’”」』》〉%'\"]){SYLLABLE}{{2,20}}(?!{SYLLABLE})")


@dataclass
class WordCounts:
    spaced: Counter[str] = field(default_factory=Counter)  # what stands between spaces, particles and all
    nouns: Counter[str] = field(default_factory=Counter)  # as the tagger finds them
    # Neighbouring nouns with a space between them, by how the writer had them.
    joined: Counter[str] = field(default_factory=Counter)
    apart: Counter[str] = field(default_factory=Counter)


def count_words(texts: Iterable[str], model: LoadedModel) -> WordCounts:
    counts = WordCounts()
    for letters in (letters for text in texts for letters in read_blocks(text)):
        model.spacer.correct(letters)
        counts.spaced.update(_SPACED_WORDS.findall(letters.spaced_text))
        _count_nouns(content_words(letters, model), counts)
    return counts


def _count_nouns(words: Words, counts: WordCounts) -> None:
    letters, follows_noun = words.letters, False
    for word, (term, first) in enumerate(zip(words.terms, words.firsts, strict=True)):
        is_counter = letters.scripts[first - 1] == scripts.DIGIT and not letters.spaces[first]
        is_noun = words.tags[word] == NOUN and words.afters[word] - first > 1 and not is_counter
        if is_noun:
            counts.nouns[term] += 1
            if follows_noun and words.follows(word):
                pairs = counts.apart if letters.written_spaces[first] else counts.joined
                pairs[f"{words.terms[word - 1]} {term}"] += 1
        follows_noun = is_noun
