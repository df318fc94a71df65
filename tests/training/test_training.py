"""Trains a tiny model on the sample corpus, from the teacher's labels to the files that the analyzer loads."""

import gc
import os
from importlib.util import find_spec

import pytest
from click.testing import CliRunner
from helpers import SENTENCES, SUBJECTS, terms

from whoosh_ko import KoreanAnalyzer, space

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not find_spec("kiwipiepy") and not os.environ.get("TESTS_TRAINING"), reason="needs `train`"),
]
LINES = [line for text in [*SENTENCES, *SUBJECTS.values()] for line in text.splitlines() if line.count(" ") > 3]


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    from whoosh_ko.dictionaries.training import __main__ as training

    folder, letters = tmp_path_factory.mktemp("training"), "".join(LINES).replace(" ", "")
    (folder / "corpus").mkdir()
    (folder / "corpus/sample.txt").write_text("\n".join(LINES), "utf-8")
    (folder / "corpus/noisy-sample.txt").write_text("\n".join(line.replace(" ", "") for line in LINES[:20]), "utf-8")
    entries = [entry for entry in training.read_entries() if entry.surface in letters or entry.surface == "歷史"]

    def run(corpus, out):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(training, "read_entries", lambda: entries)
            patch.setattr("whoosh_ko.dictionaries.training.fit.TABLE_ROWS", 1 << 18)
            patch.setattr("whoosh_ko.dictionaries.training.tag_limits._LEAST_COUNT", 1)
            arguments = [folder / corpus, folder / out, "--cache", folder / "cache", "--epochs", 150]
            result = CliRunner().invoke(training.main, list(map(str, arguments)), catch_exceptions=False)
        gc.enable()
        return result, folder / out

    return run


@pytest.fixture(scope="module")
def model(train):
    result, folder = train("corpus", "model")
    assert result.exit_code == 0
    return folder


def test_it_learns_the_spacing_of_its_text(model):
    right = [space(line.replace(" ", ""), model=model) == line for line in LINES]
    assert sum(right) > 0.7 * len(LINES)


def test_it_learns_words_lemmas_compounds_and_hanja(model):
    analyzer = KoreanAnalyzer(model=model)
    assert terms("자전거를 타고 강변을 달린다", analyzer) == ["자전거", "타다", "강변", "달리다"]
    assert terms("정보 검색은 많은 문서", analyzer)[:3] == ["정보검색", "정보", "검색"]
    assert "역사" in terms("歷史", analyzer)


def test_training_is_repeatable(train, model):
    _, again = train("corpus", "again")
    assert (again / "fingerprint.txt").read_text("ascii") == (model / "fingerprint.txt").read_text("ascii")


def test_a_corpus_without_text_is_refused(train):
    result, _ = train(".", "nothing")
    assert result.exit_code == 1 and "holds no .txt" in result.output
