"""Names a folder of trained files by their hash. A damaged trie or automaton could crash the code that reads it."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from .errors import InputError

FINGERPRINT_FILE = "fingerprint.txt"
_PIECE = 1 << 18


def folder_fingerprint(folder: Path) -> str:
    return (folder / FINGERPRINT_FILE).read_text("ascii", "replace").strip()


def write_fingerprint(folder: Path) -> None:
    (folder / FINGERPRINT_FILE).write_bytes(f"{_hash_of(_other_files(folder))}\n".encode())


def check_fingerprint(folder: Path, names: Iterable[str]) -> None:
    """`names` are the files that belong there. Others may have come since, as a file manager leaves them."""
    own = [folder / name for name in names]
    if missing := [path.name for path in [*own, folder / FINGERPRINT_FILE] if not path.is_file()]:
        raise InputError(f"{folder}: {missing[0]} is missing; restore the folder, or install whoosh-ko again")
    if not any(_hash_of(files) == folder_fingerprint(folder) for files in (own, _other_files(folder))):
        raise InputError(f"{folder}: a file is damaged; restore the folder, or install whoosh-ko again")


def _other_files(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.name != FINGERPRINT_FILE and path.is_file()]


def _hash_of(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(files):
        with path.open("rb") as file:
            while piece := file.read(_PIECE):
                digest.update(piece)
    return digest.hexdigest()[:16]
