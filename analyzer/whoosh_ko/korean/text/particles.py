"""What may follow a noun inside its word. Many particles have one form after a vowel and another after a consonant."""

import re
from functools import lru_cache
from typing import Final

from .hangul import SYLLABLE, final_of, is_syllable

_THEN: Final = "(?:[는은도만의]|라도|부터|까지)?"
_LIGHT_VERB: Final = (
    f"[하되][다는고여어며면지기게도였었]{SYLLABLE}*|[한할된될함됨해]|[했됐합됩한된][다습니]{SYLLABLE}*|해[서야요도]"
)
_ANY_SOUND: Final = "[의에도만들]|에서|에게|께서?|한테|부터|까지|처럼|보다|마다|조차|밖에|하고"
_STACKED: Final = f"(?:[은는이가을를로와과랑나든야요]|으로|라도|{_ANY_SOUND}){{0,3}}"
_COPULA: Final = "이[다고며라란었에지면]|인데|입니"
# Grammatical, but too unusual to show that the word before it is a noun.
_RARE: Final = "rare"
# The kinds of tail: after a vowel, and after a consonant. Verbs take 는, 은, 을 and 도 too.
_TAILS: Final = {
    "object": ("를", "을"),
    "subject": ("가", "이"),
    "topic": ("는", "은"),
    "of": ("의", "의"),
    "place": (f"(?:에|에서|에게|한테|께서?){_THEN}",) * 2,
    "with": (f"(?:와|랑){_THEN}", f"(?:과|이랑){_THEN}"),
    "means": (f"로[서써]?{_THEN}", f"으로[서써]?{_THEN}"),
    "also": (f"(?:도|만[을이은]?|부터|까지|처럼|보다|마다|조차){_THEN}",) * 2,
    "plural": ("들(?:[이은을의도과만]|에[게서]?[는도]?|로)?",) * 2,
    "copula": (
        f"(?:이?(?:다|라[고는]?|며|나|란)|였[다던고으]?{SYLLABLE}?|입니다|인데?|예요)",
        f"(?:이(?:다|라[고는]?|며|고|나|란|었{SYLLABLE}+|에요)|입니다|인데?)",
    ),
    "verb": (_LIGHT_VERB, _LIGHT_VERB),
    _RARE: (
        f"(?:[를가는와랑로나든야요]|라도|{_ANY_SOUND}){_STACKED}|(?:이?라[고는]|였|예요|{_COPULA}){SYLLABLE}*",
        f"(?:[을이은과]|으로|{_ANY_SOUND}){_STACKED}|(?:{_COPULA}){SYLLABLE}*",
    ),
}
_AFTER_VOWEL, _AFTER_CONSONANT = [
    re.compile("|".join(f"(?P<{kind}>{forms[side]})" for kind, forms in _TAILS.items())) for side in (0, 1)
]
# Each follows only a vowel, or only a consonant.
SOUND_BOUND_PARTICLES: Final = "은는이가을를와과로"
# Tails that no verb stem takes.
CASES: Final = frozenset(["subject", "of", "place", "with", "means", "plural"])


def is_tail(word: str, tail: str) -> bool:
    """Whether `tail` is nothing, or only particles and endings. After Latin letters or digits, every form fits."""
    finals = [final_of(word[-1])] if is_syllable(word[-1]) else ["", "ㄹ", "ㅇ"]
    return not tail or any(_kind(final, tail) for final in finals)


def is_particle(word: str, tail: str) -> bool:
    """Whether it is one of the plain particles, which alone are safe to cut from an unknown word."""
    return tail_kind(word, tail) not in (None, "plural", "copula", "verb")


def tail_kind(word: str, tail: str) -> str | None:
    """The kind of particle or ending that `tail` is after this word, if it is a common one."""
    if not is_syllable(word[-1]):
        return None
    kind = _kind(final_of(word[-1]), tail)
    return None if kind == _RARE else kind


@lru_cache(maxsize=1 << 16)
def _kind(final: str, tail: str) -> str | None:
    # After ㄹ, 으로 loses its 으.
    sounds_open = not final or (final == "ㄹ" and tail.startswith("로"))
    match = (_AFTER_VOWEL if sounds_open else _AFTER_CONSONANT).fullmatch(tail)
    return match.lastgroup if match else None
