"""Korean search for Whoosh."""

from .analysis import CompoundFilter, KoreanAnalyzer, KoreanTokenizer, ParticleFilter, SpacingFilter
from .errors import ModelMismatchError
from .highlighting import KoreanHighlighter
from .korean.respace import space

__all__ = [
    "CompoundFilter",
    "KoreanAnalyzer",
    "KoreanHighlighter",
    "KoreanTokenizer",
    "ModelMismatchError",
    "ParticleFilter",
    "SpacingFilter",
    "space",
]
