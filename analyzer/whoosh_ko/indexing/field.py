"""The field type that ranks Korean best."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from whoosh.analysis import Token
from whoosh.analysis.analyzers import Analyzer
from whoosh.columns import Column
from whoosh.fields import TEXT
from whoosh.formats import Characters, Format, Positions

from ..analysis.chain import KoreanChain
from ..analysis.components import KoreanAnalyzer
from ..analysis.concept_model import ConceptModel
from ..korean.grams import FIRST_WORD_TERM, LETTER_STEP, find_grams, gram_terms, word_edges
from ..korean.text.words import Words
from ..resources.korean_model import ModelSource
from ..resources.user_dictionary import UserDictionarySource
from ..segments.packed_positions import PackedPositions
from ..support.public import public
from .concept_column import column_type, places_of

_FIRST_WORD = FIRST_WORD_TERM.encode()


class IndexedTerm(NamedTuple):
    """What `FieldType.index` yields."""

    term: bytes
    length: int  # what it adds to the field's length
    weight: float
    positions: bytes  # as the field's format encodes them


def field_length(word_count: int, *, has_terms: bool) -> int:
    """Only words count. A text of nothing but grams has length 1, because Whoosh cannot score a length of 0."""
    return max(word_count, 1) if has_terms else word_count


class _Unreadable(bytes):
    """A gram or concept term on its way out of `index`, which Whoosh's `key_terms` calls too."""


@public
class KoreanText(TEXT):
    """`TEXT` with Korean analysis and syllable bigrams, which `KoreanParser` uses. It takes `TEXT`'s options."""

    format: Format
    column_type: Column | None

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        *options: Any,
        user_dictionary: UserDictionarySource | None = None,
        model: ModelSource | None = None,
        **named_options: Any,
    ) -> None:
        if analyzer is None:
            analyzer = KoreanAnalyzer(user_dictionary=user_dictionary, model=model)
        elif user_dictionary is not None or model is not None:
            raise TypeError("give `user_dictionary` and `model` to the analyzer, or give no analyzer")
        elif KoreanChain.of(analyzer) is None:
            raise TypeError("KoreanText needs an analyzer that starts with KoreanTokenizer()")
        super().__init__(analyzer, *options, **named_options)
        if self.concepts:
            if self.column_type:
                raise TypeError("a KoreanText field cannot both have concepts and be sortable")
            self.column_type = column_type(self.concepts.space)
        # Whoosh reuses the last posting's value in a spelling field, and reads four bytes of it.
        if type(self.format) is Positions and not self.separate_spelling():
            self.format = PackedPositions(field_boost=self.format.field_boost)

    @property
    def concepts(self) -> ConceptModel | None:
        """The model of the analyzer's `ConceptFilter`, if it has one."""
        return KoreanChain(self.analyzer).concepts

    def to_column_value(self, value: Any) -> Any:
        """Internal: with concepts, the column holds each document's vector."""
        chain = KoreanChain(self.analyzer)
        if not chain.concepts:
            return super().to_column_value(value)
        terms = next(chain.term_lists([value])) if isinstance(value, str) else value
        terms = terms if isinstance(terms, list | tuple) else ()
        text = value if isinstance(value, str) else " ".join(terms)
        return places_of(chain.concepts.space, [text], [terms])[0].column_value

    def renew_concepts(self) -> None:
        """Internal: moves outdated concepts to the installed space, before all of the field is indexed again."""
        if (concepts := self.concepts) and concepts.is_outdated:
            KoreanChain(self.analyzer).set_concepts(renewed := concepts.renewed())
            self.column_type = column_type(renewed.space)

    def from_column_value(self, value: Any) -> Any:
        """Internal: Whoosh offers the column in place of a value that is not stored, but a vector is no text."""
        return None if self.concepts else super().from_column_value(value)

    def from_bytes(self, term: bytes) -> str:
        """Internal: hides grams from `key_terms`."""
        # No index has the empty term, so it never becomes a key term.
        return "" if isinstance(term, _Unreadable) else super().from_bytes(term)

    def index(self, value: Any, **options: Any) -> Iterator[IndexedTerm]:
        """Internal: the analyzer's terms and the grams."""
        if not isinstance(value, str):
            yield from super().index(value, **options)
            return
        chain = KoreanChain(self.analyzer)
        grams: dict[bytes, list[int]] = defaultdict(list)
        word_count = next_position = 0

        def note(words: Words) -> Words:
            nonlocal word_count, next_position
            codes, positions = find_grams(words.letters.text, word_edges(words))
            for term, position in zip(gram_terms(codes), positions.tolist(), strict=True):
                grams[term].append(next_position + position)
            next_position += len(words.sounds) * LETTER_STEP
            word_count += len(words.terms)
            return words

        def analyse(text: str, **options: Any) -> Iterator[Token]:
            return chain.tokens(text, note, has_grams=True, **options)

        terms = self.format.word_values(value, analyse, **{"mode": "index", **options})
        postings = [(term.encode(), weight, encoded) for term, _, weight, encoded in terms]
        boost = self.format.field_boost
        postings += [(term, len(places) * boost, self._encode(places)) for term, places in grams.items()]
        # Whoosh adds these up, so the first term carries the whole length.
        length = field_length(word_count, has_terms=bool(postings))
        for term, weight, encoded in postings:
            yield IndexedTerm(term if term >= _FIRST_WORD else _Unreadable(term), length, weight, encoded)
            length = 0

    def _encode(self, positions: list[int]) -> bytes:
        if isinstance(self.format, Characters):
            return self.format.encode([(position, 0, 0) for position in positions])
        if isinstance(self.format, Positions):
            return self.format.encode(positions)
        return len(positions).to_bytes(4, "big")
