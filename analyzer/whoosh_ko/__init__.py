"""Korean search for Whoosh."""

from .analysis import CompoundFilter, KoreanAnalyzer, KoreanTokenizer, ParticleFilter, SpacingFilter
from .bulk.writer import BulkWriter
from .concepts.filter import ConceptFilter
from .concepts.model import ConceptModel
from .concepts.search import Concepts
from .errors import DamagedIndexError, InputError, MissingExtraError, ModelMismatchError
from .fields import KoreanText
from .formats import PackedPositions as PackedPositions  # Indexes name it.
from .highlighting import KoreanHighlighter
from .korean_model import KoreanModel, space
from .learning.learn import learn
from .rebuilding import rebuild
from .search.answers import KoreanSearch
from .search.parser import KoreanParser
from .suggest.keyboard import switch_keyboard
from .user_dictionary import UserDictionary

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
