import hashlib
import shutil

import pytest

from whoosh_ko import InputError, KoreanModel, space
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


@pytest.fixture
def copied_model(tmp_path):
    return shutil.copytree(BUNDLED_MODEL, tmp_path / "model")


@pytest.mark.parametrize("name", ["compounds.daac", "nouns.marisa", "hidden_weights.npy", "fingerprint.txt"])
def test_a_damaged_model_file_is_refused(copied_model, name):
    content = bytearray((copied_model / name).read_bytes())
    content[len(content) // 2] ^= 0xFF
    (copied_model / name).write_bytes(content)
    with pytest.raises(InputError, match="model: a file is damaged"):
        KoreanModel.load(copied_model)


def test_a_missing_model_file_is_named(copied_model):
    (copied_model / "verbs.marisa").unlink()
    with pytest.raises(InputError, match=r"verbs\.marisa is missing"):
        KoreanModel.load(copied_model)


def test_a_stray_file_beside_a_model_is_no_damage(copied_model):
    (copied_model / ".DS_Store").write_bytes(b"icons")
    assert space("먹는데이가아파요", model=copied_model) == "먹는데 이가 아파요"
