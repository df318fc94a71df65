"""Snippets that mark each match once, end on whole words and reach the end of a long document."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from whoosh.analysis import Token
from whoosh.highlight import Fragment, Highlighter, top_fragments
from whoosh.searching import Hit, Results

from ..analysis.chain import KoreanChain
from ..korean.grams import FIRST_WORD_TERM, word_edges
from ..korean.lexicon.word_parts import ENDS_PART, IS_PART, STARTS_PART
from ..korean.text.hangul import as_pattern
from ..korean.text.words import Words
from .locating import STRETCH, likely_stretches
from .patterns import is_pattern, term_test
from .queries import written_syllables


class Span(NamedTuple):
    start: int
    end: int
    term: str


# In a longer text, a snippet is looked for only where one is likely.
_LONGEST_ANALYSED = 5 * STRETCH
_SURROUND = 30
_LONGEST_FRAGMENT = 160
_REST_OF_WORD = re.compile(r"\S{0,12}")
_START_OF_WORD = re.compile(r"(?<!\S)\S")
_tests_of_results: WeakKeyDictionary[Results, dict[str, Callable[[str], bool]]] = WeakKeyDictionary()


class KoreanHighlighter(Highlighter):
    """Use it as `results.highlighter = KoreanHighlighter()`. It takes a stock `formatter`, `scorer` and `order`."""

    def highlight_hit(
        self,
        hitobj: Hit,
        fieldname: str,
        text: str | None = None,
        top: int = 3,
        minscore: float = 1,
        **_options: object,
    ) -> str:
        """The best fragments of a hit's field, or of `text`, formatted. Options of Whoosh's forks are ignored."""
        text = hitobj[fieldname] if text is None else text
        is_long = len(text) > _LONGEST_ANALYSED
        parts = fragments(text, (self._likely_matches if is_long else self.matches)(hitobj, fieldname, text))
        return self.formatter.format(top_fragments(parts, top, self.scorer, self.order, minscore=minscore))

    def _is_wanted(self, hit: Hit, fieldname: str) -> Callable[[str], bool]:
        """Tells the query's terms. A wildcard may stand for too many to list."""
        known = _tests_of_results.setdefault(hit.results, {})
        if fieldname not in known:
            reader, field, leaves = hit.searcher.reader(), hit.searcher.schema[fieldname], list(hit.results.q.leaves())
            listed = (leaf.existing_terms(reader, expand=True) for leaf in leaves if not is_pattern(leaf))
            terms = {field.from_bytes(term) for pairs in listed for name, term in pairs if name == fieldname}
            tests = [term_test(leaf) for leaf in leaves if is_pattern(leaf) and leaf.fieldname == fieldname]
            known[fieldname] = (
                (lambda term: term in terms or any(fits(term) for fits in tests)) if tests else terms.__contains__
            )
        return known[fieldname]

    def matches(self, hit: Hit, fieldname: str, text: str) -> list[Token]:
        """Each stretch of the text that the query matches, as a token with `startchar` and `endchar`."""
        return _merged(self.matching_terms(hit, fieldname, text))

    def matching_terms(self, hit: Hit, fieldname: str, text: str) -> list[Span]:
        """Internal: each of the query's terms in the text, in order. They may overlap."""
        field, is_wanted = hit.searcher.schema[fieldname], self._is_wanted(hit, fieldname)
        syllables = set(written_syllables(hit.results.q, fieldname))
        written: list[Span] = []

        def note(words: Words) -> Words:
            written.extend(_written_spans(words, syllables))
            return words

        options: dict[str, Any] = {"positions": True, "chars": True, "mode": "index"}
        chain = KoreanChain.of(field.analyzer)
        tokens = chain.tokens(text, note, with_concepts=False, **options) if chain else field.tokenize(text, **options)
        spans = [
            Span(token.startchar, token.endchar, token.text)
            for token in tokens
            if is_wanted(token.text) and token.text >= FIRST_WORD_TERM
        ]
        starts = [span.start for span in spans]
        # Words that match only as they are written have no term to mark.
        spans += [span for span in written if bisect_left(starts, span.start) == bisect_left(starts, span.end)]
        return sorted(spans)

    def _likely_matches(self, hit: Hit, fieldname: str, text: str) -> list[Token]:
        for stretches in likely_stretches(hit, fieldname, text):
            spans = [
                Span(start + match.startchar, start + match.endchar, match.text)
                for start, end in (_whole_words(text, *stretch) for stretch in stretches)
                for match in self.matches(hit, fieldname, text[start:end])
            ]
            if spans:
                return _merged(spans)
        return []


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    word, rest = _START_OF_WORD.search(text, start, min(start + _SURROUND, end)), _REST_OF_WORD.match(text, end)
    return word.start() if word else start, rest.end() if rest else end


def _written_spans(words: Words, wanted: set[str]) -> Iterator[Span]:
    edges = None
    for syllables in wanted:
        for match in re.finditer(f"(?={''.join(map(as_pattern, syllables))})", words.letters.text):
            edges = word_edges(words) if edges is None else edges
            first, after = match.start(), match.start() + len(syllables)
            if (
                (edges[first] & STARTS_PART and edges[after - 1] & ENDS_PART)
                if after - first > 1
                else edges[first] & IS_PART
            ):
                yield Span(words.letters.start_of(first), words.letters.end_of(after - 1), syllables)


def _merged(spans: Iterable[Span]) -> list[Token]:
    matches: list[Token] = []
    for start, end, term in sorted(spans):
        if matches and start <= matches[-1].endchar:
            matches[-1].endchar = max(matches[-1].endchar, end)
        else:
            matches.append(Token(text=term, startchar=start, endchar=end, matched=True))
    return matches


def fragments(text: str, matches: list[Token]) -> Iterator[Fragment]:
    groups: list[list[Token]] = []
    for match in matches:
        is_near = groups and match.startchar - groups[-1][-1].endchar <= 2 * _SURROUND
        if is_near and match.endchar - groups[-1][0].startchar <= _LONGEST_FRAGMENT:
            groups[-1].append(match)
        else:
            groups.append([match])
    shown = 0
    for number, group in enumerate(groups, 1):
        earliest = max(group[0].startchar - _SURROUND, shown)
        word = _START_OF_WORD.search(text, earliest, group[0].startchar + 1)
        latest = groups[number][0].startchar if number < len(groups) else len(text)
        rest = _REST_OF_WORD.match(text, min(group[-1].endchar + _SURROUND, latest), latest)
        shown = rest.end() if rest else latest
        yield Fragment(text, group, word.start() if word else earliest, shown)
