"""Korean search for Whoosh."""

from .analysis.components import CompoundFilter, KoreanAnalyzer, KoreanTokenizer, ParticleFilter, SpacingFilter
from .analysis.concept_filter import ConceptFilter
from .analysis.concept_model import ConceptModel
from .analysis.plain_terms import Word, terms, terms_of_each, words
from .concepts.senses import Sense
from .concepts.storage import Topic
from .indexing.bulk_writer import BulkWriter
from .indexing.field import KoreanText
from .indexing.rebuild import rebuild
from .learning.learn import Learned, learn
from .learning.mining import NewWord
from .resources.korean_model import KoreanModel, space
from .resources.user_dictionary import UserDictionary
from .search.highlighting import KoreanHighlighter
from .search.parser import KoreanParser
from .search.queries import Explanation
from .search.related import Concepts
from .searchbox import stock_calls
from .searchbox.answers import Answer, Found, KoreanSearch
from .searchbox.keyboard import switch_keyboard
from .segments.codec import ArraySegment as ArraySegment  # Indexes name it.
from .segments.packed_positions import PackedPositions as PackedPositions  # Indexes name it.
from .support.compiled import is_compiled
from .support.errors import DamagedIndexError, InputError, MissingExtraError, ModelMismatchError

__all__ = [
    "Answer",
    "BulkWriter",
    "CompoundFilter",
    "ConceptFilter",
    "ConceptModel",
    "Concepts",
    "DamagedIndexError",
    "Explanation",
    "Found",
    "InputError",
    "KoreanAnalyzer",
    "KoreanHighlighter",
    "KoreanModel",
    "KoreanParser",
    "KoreanSearch",
    "KoreanText",
    "KoreanTokenizer",
    "Learned",
    "MissingExtraError",
    "ModelMismatchError",
    "NewWord",
    "ParticleFilter",
    "Sense",
    "SpacingFilter",
    "Topic",
    "UserDictionary",
    "Word",
    "is_compiled",
    "learn",
    "rebuild",
    "space",
    "switch_keyboard",
    "terms",
    "terms_of_each",
    "words",
]

stock_calls.install()
