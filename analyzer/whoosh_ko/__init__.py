"""Korean search for Whoosh."""

from .analysis.components import CompoundFilter, KoreanAnalyzer, KoreanTokenizer, ParticleFilter, SpacingFilter
from .analysis.concept_filter import ConceptFilter
from .analysis.concept_model import ConceptModel
from .indexing.bulk_writer import BulkWriter
from .indexing.field import KoreanText
from .indexing.packed_positions import PackedPositions as PackedPositions  # Indexes name it.
from .indexing.rebuild import rebuild
from .learning.learn import learn
from .resources.korean_model import KoreanModel, space
from .resources.user_dictionary import UserDictionary
from .search.highlighting import KoreanHighlighter
from .search.parser import KoreanParser
from .search.related import Concepts
from .searchbox.answers import KoreanSearch
from .searchbox.keyboard import switch_keyboard
from .support.errors import DamagedIndexError, InputError, MissingExtraError, ModelMismatchError

__all__ = [
    "BulkWriter",
    "CompoundFilter",
    "ConceptFilter",
    "ConceptModel",
    "Concepts",
    "DamagedIndexError",
    "InputError",
    "KoreanAnalyzer",
    "KoreanHighlighter",
    "KoreanModel",
    "KoreanParser",
    "KoreanSearch",
    "KoreanText",
    "KoreanTokenizer",
    "MissingExtraError",
    "ModelMismatchError",
    "ParticleFilter",
    "SpacingFilter",
    "UserDictionary",
    "learn",
    "rebuild",
    "space",
    "switch_keyboard",
]
