"""Korean search for Whoosh."""

from .analysis import CompoundFilter, KoreanAnalyzer, KoreanTokenizer, ParticleFilter, SpacingFilter
from .bulk.writer import BulkWriter
from .errors import InputError, ModelMismatchError
from .fields import KoreanText
from .formats import PackedPositions as PackedPositions  # Indexes name it.
from .highlighting import KoreanHighlighter
from .korean.respace import space
from .search.parser import KoreanParser
from .user_dictionary import UserDictionary

__all__ = [
    "BulkWriter",
    "CompoundFilter",
    "InputError",
    "KoreanAnalyzer",
    "KoreanHighlighter",
    "KoreanParser",
    "KoreanText",
    "KoreanTokenizer",
    "ModelMismatchError",
    "ParticleFilter",
    "SpacingFilter",
    "UserDictionary",
    "space",
]
