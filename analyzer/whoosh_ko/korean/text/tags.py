"""What the tagger says of each letter. A word is a first letter's tag, then INSIDE."""

from typing import Final

from . import scripts

INSIDE: Final = 0
DROPPED: Final = 1  # particles, endings and punctuation
NOUN: Final = 2
VERB: Final = 3  # adjectives too; the word includes its endings
AUXILIARY: Final = 4  # the 주세요 of 닫아 주세요
MODIFIER: Final = 5  # adverbs, determiners, pronouns and interjections
BOUND_NOUN: Final = 6  # 것, 수, and counters such as 개
NUMERAL: Final = 7  # 오만
PREDICTED_TAGS: Final = 8

# These follow from the script.
NUMBER: Final = 8
FOREIGN: Final = 9
HANJA_NOUN: Final = 10

USER_WORD: Final = 11

VERB_TAGS: Final = (VERB, AUXILIARY)


def tag_of_word(script: int) -> int:
    """For a word that starts in this script, and that the tagger does not decide."""
    if script == scripts.DIGIT:
        return NUMBER
    if script == scripts.HANJA:
        return HANJA_NOUN
    return NOUN if script == scripts.HANGUL else FOREIGN
