"""Builds the lexicon's verb forms, and the cues that choose between lemmas."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from math import log
from typing import NamedTuple

from whoosh_ko.korean.lexicon.verbs import CUE_WEIGHTS, CUES_PREFIX, FORM_END
from whoosh_ko.korean.text import tags
from whoosh_ko.korean.text.hangul import final_of, is_syllable, parts_of
from whoosh_ko.korean.text.jamo import initials

from .labels import LabelledLine, Verb
from .mecab_dictionary import MecabEntry

# What a form counts for that only the dictionary has, or only as a bare stem.
_DICTIONARY_COUNT = 0.01
_STEM_SHARE = 0.001
_RAREST_LEMMA_SHARE = 0.02
_CUE_SMOOTHING = 1.0
_WEAKEST_CUE = 0.7
_RAREST_CUE = 1.5
_ENDINGS_THAT_DROP_L = tuple("는니네냐나시세신실십셨")
_RAREST_TWIN = 0.5


class _Twin(NamedTuple):
    """살다, for 사다."""

    lemma: str
    share: float  # of both verbs' clear forms


def verb_entries(lines: Sequence[LabelledLine], entries: Iterable[MecabEntry]) -> dict[str, dict[str, float]]:
    seen = Counter((form, verb) for line in lines for form, verb, _ in _verbs_in(line))
    listed = dict.fromkeys(_dictionary_forms(entries), _DICTIONARY_COUNT)
    twins = _twins_with_l(seen)
    forms = _lemmas_by_form([*_shared_with_twins(seen, twins), *listed.items()])
    ambiguous = {lemma for lemmas in forms.values() if len(lemmas) > 1 for lemma in lemmas}
    return forms | _cues(lines, ambiguous, twins)


def _hides_l(form: str, verb: Verb) -> bool:
    """Whether a stem's last ㄹ would be gone in this form: 사는 is 사다 or 살다, and Kiwi always says 사다."""
    stem = verb.lemma[:-1]
    return (
        not final_of(stem[-1:] or " ") and form.startswith(stem) and form[len(stem) :].startswith(_ENDINGS_THAT_DROP_L)
    )


def _twins_with_l(seen: Mapping[tuple[str, Verb], int]) -> dict[str, _Twin]:
    counts: Counter[str] = Counter()
    for (form, verb), count in seen.items():
        counts[verb.lemma] += 0 if _hides_l(form, verb) else count
    twins = {}
    for lemma, count in counts.items():
        if len(lemma) > 1 and is_syllable(lemma[-2]) and not final_of(lemma[-2]):
            twin = f"{lemma[:-2]}{parts_of(lemma[-2])._replace(final='ㄹ').syllable()}다"
            if counts[twin] > count * _RAREST_TWIN:
                twins[lemma] = _Twin(twin, counts[twin] / (counts[twin] + count))
    return twins


def _shared_with_twins(
    seen: Mapping[tuple[str, Verb], int], twins: Mapping[str, _Twin]
) -> Iterator[tuple[tuple[str, Verb], float]]:
    """Divides the count of a form that hides ㄹ as the clear forms of both verbs divide."""
    for (form, verb), count in seen.items():
        twin = twins.get(verb.lemma) if _hides_l(form, verb) else None
        if twin:
            yield (form, verb._replace(lemma=twin.lemma)), count * twin.share
        yield (form, verb), count * (1 - twin.share if twin else 1) + _DICTIONARY_COUNT * bool(twin)


def _verbs_in(line: LabelledLine) -> Iterator[tuple[str, Verb, list[str]]]:
    """Each verb's form and lemma, and the terms before it."""
    verbs = iter(line.verbs)
    terms: list[str] = []
    for start, end, tag in line.words():
        term = line.text[start:end]
        if tag in tags.VERB_TAGS and (verb := next(verbs, None)):
            yield term, verb, terms[-len(CUE_WEIGHTS) :]
            term = verb.lemma
        terms.append(term)


def _dictionary_forms(entries: Iterable[MecabEntry]) -> Iterator[tuple[str, Verb]]:
    for entry in entries:
        first, *rest = entry.tag.split("+")
        if first in ("VV", "VA") and all(tag.startswith("E") for tag in rest):
            stem = entry.parts[0][0] if entry.parts else entry.surface
            yield entry.surface, Verb(len(stem), f"{stem}다")


def _lemmas_by_form(forms: Sequence[tuple[tuple[str, Verb], float]]) -> dict[str, dict[str, float]]:
    """The stem and one more syllable tell most lemmas apart: 추운 is 춥다 and 추었 is 추다."""
    plausible = [(form + FORM_END, verb, count) for (form, verb), count in forms if _could_be(form, verb)]
    keys = {form[: verb.stem_length + 1] for form, verb, count in plausible}
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for form, verb, count in plausible:
        longest = next(form[:end] for end in range(len(form), 0, -1) if form[:end] in keys)
        counts[longest][verb.lemma] += count
        counts[form[: verb.stem_length].rstrip(FORM_END)][verb.lemma] += count * _STEM_SHARE
    return {key: _log_shares(lemmas) for key, lemmas in counts.items()}


def _could_be(form: str, verb: Verb) -> bool:
    """Inflection changes only the last two syllables of a stem, and never its first consonant."""
    stem = verb.lemma[:-1]
    return form.startswith(stem[:-2]) and initials(form[0]) == initials(stem[0])


def _log_shares(counts: Mapping[str, float]) -> dict[str, float]:
    most = max(counts.values())
    ranked = sorted(counts, key=lambda lemma: (-counts[lemma], lemma))
    return {lemma: log(counts[lemma] / most) for lemma in ranked if counts[lemma] >= most * _RAREST_LEMMA_SHARE}


def _cues(lines: Iterable[LabelledLine], lemmas: set[str], twins: Container[str]) -> dict[str, dict[str, float]]:
    """How much likelier each word is before a lemma than before any verb."""
    anywhere: dict[str, float] = defaultdict(float)
    before: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for line in lines:
        for form, verb, terms in _verbs_in(line):
            is_sure = verb.lemma not in twins or not _hides_l(form, verb)
            for term, weight in zip(reversed(terms), CUE_WEIGHTS, strict=False):
                anywhere[term] += weight
                if is_sure and verb.lemma in lemmas:
                    before[verb.lemma][term] += weight
    total = sum(anywhere.values())
    cues = {}
    for lemma, counts in before.items():
        share = sum(counts.values()) / total
        weights = {
            term: log((count + _CUE_SMOOTHING) / (anywhere[term] * share + _CUE_SMOOTHING))
            for term, count in counts.items()
            if count >= _RAREST_CUE
        }
        cues[CUES_PREFIX + lemma] = {term: weight for term, weight in weights.items() if abs(weight) > _WEAKEST_CUE}
    return cues
