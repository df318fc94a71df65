"""Builds the lexicon's verb forms, and the cues that choose between lemmas."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import log

from whoosh_ko.korean.lexicon.verbs import CUE_WEIGHTS, CUES_PREFIX, FORM_END
from whoosh_ko.korean.text import tags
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


def verb_entries(lines: Sequence[LabelledLine], entries: Iterable[MecabEntry]) -> dict[str, dict[str, float]]:
    seen = Counter((form, verb) for line in lines for form, verb, _ in _verbs_in(line))
    listed = dict.fromkeys(_dictionary_forms(entries), _DICTIONARY_COUNT)
    forms = _lemmas_by_form([*seen.items(), *listed.items()])
    ambiguous = {lemma for lemmas in forms.values() if len(lemmas) > 1 for lemma in lemmas}
    return forms | _cues(lines, ambiguous)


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


def _cues(lines: Iterable[LabelledLine], lemmas: set[str]) -> dict[str, dict[str, float]]:
    """How much likelier each word is before a lemma than before any verb."""
    anywhere: dict[str, float] = defaultdict(float)
    before: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for line in lines:
        for _, verb, terms in _verbs_in(line):
            for term, weight in zip(reversed(terms), CUE_WEIGHTS, strict=False):
                anywhere[term] += weight
                if verb.lemma in lemmas:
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
