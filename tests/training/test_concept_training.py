"""Trains a tiny concept space, from the corpus to the files that the package loads."""

import lzma

import pytest
from click.testing import CliRunner
from helpers import SUBJECTS

from whoosh_ko import ConceptModel
from whoosh_ko.concepts import bundled
from whoosh_ko.dictionaries.training.concepts.__main__ import main

pytestmark = pytest.mark.slow


def test_it_learns_subjects_and_homographs_and_not_the_lines_that_are_held_out(tmp_path, monkeypatch, request):
    (tmp_path / "sample.txt").write_text("\n\n".join([*SUBJECTS.values(), "자동차에 망원경을 실었다."]), "utf-8")
    (tmp_path / "held-out").write_text("자동차에 망원경을 실었다", "utf-8")
    entries = "word\tpos\torigin\n피지\t명사\tFiji\n피지\t명사\t皮脂\n피부\t명사\t皮膚"
    (tmp_path / "krdict.tsv.xz").write_bytes(lzma.compress(entries.encode()))
    arguments = [tmp_path, tmp_path, tmp_path / "out", "--without", tmp_path / "held-out", "--steps", 100]
    assert CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).exit_code == 0
    monkeypatch.setattr(bundled, "BUNDLED_CONCEPTS", tmp_path / "out")
    for loader in (bundled.bundled_space, bundled.homographs, bundled.space_fingerprint):
        loader.cache_clear()
        request.addfinalizer(loader.cache_clear)
    model = ConceptModel.bundled()
    assert model.vector("엔진") @ model.vector("자동차") > model.vector("엔진") @ model.vector("피부")
    assert "망원경" not in bundled.bundled_space().rows and bundled.homographs().origins == {"피지": ["", "皮脂"]}
