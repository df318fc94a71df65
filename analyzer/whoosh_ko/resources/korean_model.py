"""A model other than the bundled one: what `learn` wrote, or a whole model that was trained elsewhere."""

import os
import zlib
from collections.abc import Container
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..korean import respace
from ..korean.loaded_model import LoadedModel, bundled_model
from ..korean.spacing.corrections import rescaled
from ..support.archive import read_archive, write_archive
from ..support.errors import InputError, ModelMismatchError
from ..support.fingerprints import FINGERPRINT_FILE, folder_fingerprint
from ..support.packed import Packed
from ..support.public import public
from .user_dictionary import UserDictionary

SPACING_FILE, WORDS_FILE = "spacing.bin", "words.txt"
_KIND, _FORMAT = "Korean model", 1


@public
class KoreanModel(Packed[LoadedModel]):
    """A model that `learn` wrote, or a whole model that was trained elsewhere. Pass it as `model=`.

    It keeps a copy of what was learned. A whole model is too large for that, and must stay in its folder.
    """

    @staticmethod
    def load(folder: str | os.PathLike[str]) -> KoreanModel:
        """Reads a model's folder. Anything else raises `InputError`."""
        path = Path(folder).resolve()
        names = SPACING_FILE, WORDS_FILE, FINGERPRINT_FILE
        files = [file for name in names if (file := path / name).is_file()]
        if not {SPACING_FILE, FINGERPRINT_FILE} & {file.name for file in files}:
            cause = "not a model; `whoosh-ko learn` writes one" if path.exists() else "no such folder"
            raise InputError(f"{folder}: {cause}")
        return _loaded(path, *((file.stat().st_mtime_ns, file.stat().st_size) for file in files))

    @staticmethod
    def of(source: ModelSource | None) -> KoreanModel | None:
        """Internal: loads a folder, and passes a model or None through."""
        return source if source is None or isinstance(source, KoreanModel) else KoreanModel.load(source)

    @classmethod
    def from_parts(cls, spacing: bytes, words: UserDictionary) -> KoreanModel:
        """Internal: makes a model of a spacing file's content and its words."""
        parts = {"spacing": spacing, "words": words.to_bytes()}
        arrays = {name: np.frombuffer(data, np.uint8) for name, data in parts.items()}
        return cls.from_bytes(write_archive(_KIND, _FORMAT, {}, arrays))

    @property
    def has_learned(self) -> bool:
        """Whether it differs from its base in spacing or words."""
        model = self.content
        return model.network is not model.base.network or model.learned_words is not None or bool(model.variants)

    @property
    def words(self) -> UserDictionary:
        """Internal: the learned words and compounds."""
        return self._parts()[1]

    def without_words(self, words: Container[str]) -> KoreanModel:
        """Internal: a copy without these learned words."""
        spacing, own = self._parts()
        return KoreanModel.from_parts(spacing, own.without_words(words))

    def _parts(self) -> tuple[bytes, UserDictionary]:
        _, parts = read_archive(self.to_bytes(), _KIND, _FORMAT)
        return parts["spacing"].tobytes(), UserDictionary.from_bytes(parts["words"].tobytes())

    def _decode(self) -> LoadedModel:
        spacing, words = self._parts()
        facts, arrays = unpack_spacing(spacing)
        base = _whole_model(*facts["base"]) if facts["base"] else bundled_model()
        rows, weights = arrays["rows"].cumsum(dtype=np.intp), arrays["weights"]
        rows, weights = rescaled(rows, weights, facts["table_rows"], len(base.network.embeddings))
        return base.with_learned(rows, weights, words.entries())


ModelSource = KoreanModel | str | os.PathLike[str]


def model_in(model: KoreanModel | None) -> LoadedModel:
    return model.content if model else bundled_model()


def space(text: str, *, model: ModelSource | None = None) -> str:
    """Inserts missing spaces and removes wrong ones. Nothing else changes, line breaks included.

    >>> space("먹는데이가아파요")
    '먹는데 이가 아파요'
    """
    return respace.corrected_spacing(text, model_in(KoreanModel.of(model)).spacer)


def pack_spacing(base: LoadedModel, rows: np.ndarray, weights: np.ndarray, words_fingerprint: str = "") -> bytes:
    """`words_fingerprint` tells later whether the word list beside it has been edited."""
    origin = None if base.folder == bundled_model().folder else [str(base.folder), folder_fingerprint(base.folder)]
    facts = {"base": origin, "table_rows": len(base.network.embeddings), "words": words_fingerprint}
    arrays = {"rows": np.diff(rows, prepend=0).astype(np.uint32), "weights": weights.astype(np.int8)}
    return zlib.compress(write_archive("learned spacing", _FORMAT, facts, arrays))


def unpack_spacing(data: bytes) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        return read_archive(zlib.decompress(data), "learned spacing", _FORMAT)
    except zlib.error:
        raise InputError(f"{SPACING_FILE} is damaged") from None


def waiting_words_file(folder: Path, words_fingerprint: str) -> Path:
    """Where new words wait until the spacing file that names them has taken the old one's place."""
    return folder / f"{WORDS_FILE}.{words_fingerprint[:16]}.part"


def words_file(folder: Path, words_fingerprint: str) -> Path:
    """The words that belong to the spacing file with this fingerprint, even if saving them was interrupted."""
    waiting = waiting_words_file(folder, words_fingerprint)
    return waiting if waiting.exists() else folder / WORDS_FILE


@lru_cache(maxsize=8)
def _loaded(folder: Path, *_stamps: object) -> KoreanModel:
    if not (folder / SPACING_FILE).is_file():
        whole = _whole_model(str(folder), folder_fingerprint(folder))
        return KoreanModel.from_parts(pack_spacing(whole, np.empty(0), np.empty(0)), UserDictionary([]))
    spacing = (folder / SPACING_FILE).read_bytes()
    try:
        facts, _ = unpack_spacing(spacing)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None
    words = words_file(folder, facts["words"])
    return KoreanModel.from_parts(spacing, UserDictionary(words if words.exists() else []))


@lru_cache(maxsize=4)
def _whole_model(folder: str, fingerprint: str) -> LoadedModel:
    # An analysis version may stand before the files' hash. It says nothing about the folder.
    files_hash = fingerprint.rpartition("-")[2]
    if not Path(folder, FINGERPRINT_FILE).is_file() or folder_fingerprint(Path(folder)) != files_hash:
        raise ModelMismatchError(f"{folder}: the model that was here has gone or changed; put it back, or rebuild")
    return LoadedModel(Path(folder))
