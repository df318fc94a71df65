"""The file form of a fitted model: a NumPy archive of arrays, one of which is JSON. It holds no pickle."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from .errors import InputError


def write_archive(
    kind: str, version: int, facts: Mapping[str, Any], arrays: Mapping[str, Any], *, is_compressed: bool = False
) -> bytes:
    header = json.dumps({"kind": kind, "format": version, **facts}, ensure_ascii=False)
    file = io.BytesIO()
    save = np.savez_compressed if is_compressed else np.savez
    save(file, header=np.frombuffer(header.encode(errors="surrogatepass"), np.uint8), **arrays)
    return file.getvalue()


def read_archive(data: bytes, kind: str, version: int) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        arrays = dict(np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False))
        facts = json.loads(arrays.pop("header").tobytes())
        found_kind, found_version = facts.pop("kind"), facts.pop("format")
    except Exception:  # zipfile and NumPy raise errors of many types.
        raise InputError(f"damaged, or not a {kind}") from None
    if found_kind != kind:
        raise InputError(f"a {found_kind}, not a {kind}")
    if found_version not in range(1, version + 1):
        raise InputError(f"a {kind} of format {found_version}, which needs a later whoosh-ko")
    return facts, arrays
