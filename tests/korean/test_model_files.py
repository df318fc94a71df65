import hashlib

import pytest

from whoosh_ko.dictionaries import BUNDLED_MODEL
from whoosh_ko.korean.loaded_model import bundled_fingerprint, bundled_model


def test_the_fingerprint_is_the_hash_of_the_files():
    files = [path for path in sorted(BUNDLED_MODEL.iterdir()) if path.name != "fingerprint.txt"]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
    assert bundled_fingerprint().endswith(digest[:16])


@pytest.mark.parametrize("number", [0, 50_000, 129_999])
def test_the_automaton_holds_the_compound_list(number):
    word = (BUNDLED_MODEL / "compounds.txt").read_text("utf-8").split()[number]
    assert (0, len(word), number) in bundled_model().compounds.find_overlapping(word)
