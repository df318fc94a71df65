"""A user's own function from texts to vectors.

An index cannot hold a function. It holds the vector of one sentence, by which the function is known again in any
process that has wrapped it.
"""

import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..support.errors import InputError, ModelMismatchError
from .space import unit

Encode = Callable[[list[str]], Any]
_PROBE = "도서관 앞 정류장에서 버스를 기다리며 은행 대출과 내일 날씨를 걱정했다."
# The same model gives slightly other numbers on other hardware.
_LEAST_LIKENESS = 0.999
_UNKNOWN = "these concepts need their encoder; call ConceptModel.from_encoder with it first, in this process"
_wrapped: list[tuple[np.ndarray, Encode]] = []


def register(encode: Encode) -> np.ndarray:
    """Returns the vector by which it is known."""
    [probe] = unit(_encoded(encode, [_PROBE]))
    if not probe.any():
        raise InputError("the encoder gives only zeros for a Korean sentence, so it could not be told from another")
    _wrapped[:] = [(probe, encode), *(pair for pair in _wrapped if not _is_alike(pair[0], probe))]
    return probe


class Encoder:
    def __init__(self, probe: np.ndarray) -> None:
        self._probe, self.dimensions = probe, len(probe)
        # A search box reads one query in several ways.
        self._of_query = lru_cache(maxsize=64)(lambda text: unit(self.totals([text], [])[0]))

    def totals(self, texts: Sequence[str], term_lists: Sequence[Sequence[str]]) -> np.ndarray:
        if (encode := self._function()) is None:
            raise ModelMismatchError(_UNKNOWN)
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        if filled := [place for place, text in enumerate(texts) if text.strip()]:
            vectors[filled] = _encoded(encode, [texts[place].strip() for place in filled])
        return vectors

    def gist(self, text: str, terms: Sequence[str]) -> np.ndarray:
        if self._function() is None:
            warnings.warn(f"searching by words alone, as {_UNKNOWN}", stacklevel=1)
            return np.zeros(self.dimensions, np.float32)
        return self._of_query(text)

    def word_vectors(self, words: Sequence[str]) -> None:
        return None

    def _function(self) -> Encode | None:
        return next((encode for probe, encode in _wrapped if _is_alike(probe, self._probe)), None)


def _is_alike(one: np.ndarray, other: np.ndarray) -> bool:
    return len(one) == len(other) and bool(one @ other >= _LEAST_LIKENESS)


def _encoded(encode: Encode, texts: list[str]) -> np.ndarray:
    vectors = np.asarray(encode(texts), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
        raise InputError(
            f"an encoder must give a vector of finite numbers for each text, not an array of {vectors.shape}"
        )
    return vectors
