"""Makes Whoosh's own calls right for our fields and queries: its lists of terms, its corrector and its collectors."""

from whoosh.reading import IndexReader
from whoosh.searching import Searcher
from whoosh.spelling import Corrector

from ..analysis.chain import KoreanChain
from ..internals import hooks
from ..search.hits import Scope
from ..search.parser import KoreanParser
from ..search.patterns import first_term
from .answers import KoreanSearch


class _KoreanCorrector(Corrector):
    def __init__(self, reader: IndexReader, fieldname: str) -> None:
        self._searcher, self._fieldname = Searcher(reader, closereader=False), fieldname
        self._boxes: dict[tuple[str, ...], KoreanSearch] = {}

    def suggest(self, text: str, limit: int = 5, maxdist: int = 2, prefix: int = 0) -> list[str]:
        """Our distance is over jamo, and has its own limit."""
        if not maxdist:
            return []
        names = getattr(text, "fieldnames", (self._fieldname,))
        # `correct_query` takes a typed word that is no term for a typo, but 끓였다 finds 끓이다.
        if hasattr(text, "fieldnames") and self._has_hits(str(text), names):
            return []
        if names not in self._boxes:
            self._boxes[names] = KoreanSearch(self._searcher, names)
        return [meant for meant in self._boxes[names].suggest(str(text), limit) if meant.startswith(text[:prefix])]

    def _has_hits(self, word: str, names: tuple[str, ...]) -> bool:
        query = KoreanParser(names, self._searcher.schema, variants=False).parse_text(word)
        return bool(len(Scope(self._searcher).matching(query)))


def _corrector(reader: IndexReader, fieldname: str) -> Corrector | None:
    field = reader.schema[fieldname]
    # With `spelling=True` and a stemmer, the user has asked for Whoosh's list of unstemmed words.
    is_ours = field.indexed and KoreanChain.of(field.analyzer) and not field.separate_spelling()
    return _KoreanCorrector(reader, fieldname) if is_ours else None


def install() -> None:
    hooks.let_queries_see_their_collector()
    hooks.hide_terms_before(first_term)
    hooks.offer_corrector(_corrector)
