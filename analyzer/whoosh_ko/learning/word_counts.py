"""Counts what the words of a text look like once its spacing is corrected."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..korean.blocks import read_blocks
from ..korean.content_words import content_words
from ..korean.loaded_model import LoadedModel
from ..korean.text import scripts
from ..korean.text.hangul import SYLLABLE
from ..korean.text.tags import NOUN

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
        words = content_words(letters, model)
        terms, firsts, afters = words.terms, np.array(words.firsts, np.intp), np.array(words.afters, np.intp)
        is_noun = (np.array(words.tags) == NOUN) & (afters - firsts > 1)
        # A noun that touches a number is a counter.
        is_noun &= letters.spaces[firsts] | (letters.scripts[firsts - 1] != scripts.DIGIT)
        counts.nouns.update(map(terms.__getitem__, is_noun.nonzero()[0].tolist()))
        is_pair = is_noun[:-1] & is_noun[1:] & (afters[:-1] == firsts[1:])
        is_apart = letters.written_spaces[firsts[1:]]
        for pairs, chosen in ((counts.joined, is_pair & ~is_apart), (counts.apart, is_pair & is_apart)):
            pairs.update(f"{terms[word]} {terms[word + 1]}" for word in chosen.nonzero()[0].tolist())
    return counts
