"""What the tagger says of each letter. A word is a first letter's tag, then INSIDE."""

from . import scripts

INSIDE = 0
DROPPED = 1  # particles, endings and punctuation
NOUN = 2
VERB = 3  # adjectives too; the word includes its endings
AUXILIARY = 4  # the 주세요 of 닫아 주세요
MODIFIER = 5  # adverbs, determiners, pronouns and interjections
BOUND_NOUN = 6  # 것, 수, and counters such as 개
NUMERAL = 7  # 오만
PREDICTED_TAGS = 8

# These follow from the script.
NUMBER = 8
FOREIGN = 9
HANJA_NOUN = 10

USER_WORD = 11

VERB_TAGS = (VERB, AUXILIARY)
# For a word that the tagger does not decide. Other scripts make no words.
TAG_OF_SCRIPT = {
    scripts.HANGUL: NOUN,
    scripts.HANJA: HANJA_NOUN,
    scripts.JAMO: FOREIGN,
    scripts.LETTER: FOREIGN,
    scripts.DIGIT: NUMBER,
}
