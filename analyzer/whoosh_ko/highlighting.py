"""Snippets that mark each match once, end on whole words and reach the end of a long document."""

import re
from collections.abc import Iterable, Iterator

from whoosh.analysis import Token
from whoosh.highlight import Fragment, Highlighter, top_fragments
from whoosh.searching import Hit

_SURROUND = 30
_LONGEST_FRAGMENT = 160
_REST_OF_WORD = re.compile(r"\S{0,12}").match
_START_OF_WORD = re.compile(r"(?<!\S)\S").search


class KoreanHighlighter(Highlighter):
    """Use it as `results.highlighter = KoreanHighlighter()`. It takes a stock `formatter`, `scorer` and `order`."""

    def highlight_hit(
        self, hitobj: Hit, fieldname: str, text: str | None = None, top: int = 3, minscore: float = 1
    ) -> str:
        text = hitobj[fieldname] if text is None else text
        results = hitobj.results
        field = results.searcher.schema[fieldname]
        terms = {field.from_bytes(term) for _, term in results.query_terms(expand=True, fieldname=fieldname)}
        tokens = field.tokenize(text, positions=True, chars=True, mode="index")
        matches = _merged(
            (token.startchar, token.endchar, token.text) for token in tokens if token.text in terms
        )
        best = top_fragments(_fragments(text, matches), top, self.scorer, self.order, minscore=minscore)
        snippet: str = self.formatter.format(best)
        return snippet


def _merged(spans: Iterable[tuple[int, int, str]]) -> list[Token]:
    matches: list[Token] = []
    for start, end, term in sorted(spans):
        if matches and start <= matches[-1].endchar:
            matches[-1].endchar = max(matches[-1].endchar, end)
        else:
            matches.append(Token(text=term, startchar=start, endchar=end, matched=True))
    return matches


def _fragments(text: str, matches: list[Token]) -> Iterator[Fragment]:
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
        word = _START_OF_WORD(text, earliest, group[0].startchar + 1)
        latest = groups[number][0].startchar if number < len(groups) else len(text)
        rest = _REST_OF_WORD(text, min(group[-1].endchar + _SURROUND, latest), latest)
        shown = rest.end() if rest else latest
        yield Fragment(text, group, word.start() if word else earliest, shown)
