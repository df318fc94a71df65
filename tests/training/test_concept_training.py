"""Trains a tiny concept space, from the corpus to the files that the package loads."""

import lzma

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import SUBJECTS

from whoosh_ko import ConceptModel
from whoosh_ko.concepts import bundled
from whoosh_ko.dictionaries.training.concepts.__main__ import main
from whoosh_ko.dictionaries.training.concepts.definitions import Definition, Entry, definitions_by_word

pytestmark = pytest.mark.slow


def test_it_learns_subjects_and_homographs_and_not_the_lines_that_are_held_out(tmp_path, monkeypatch, request):
    (tmp_path / "sample.txt").write_text("\n\n".join([*SUBJECTS.values(), "자동차에 망원경을 실었다."]), "utf-8")
    (tmp_path / "krdict-definitions.txt").write_text("몸의 겉을 싼 살갗.\n바다에 있는 섬나라.\n피부의 기름.", "utf-8")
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
    assert "망원경" not in bundled.bundled_space().rows and list(bundled.homographs()) == ["피지"]
    island, sebum = bundled.homographs()["피지"]
    assert sebum @ model.vector("피부") > island @ model.vector("피부")
    assert island @ model.vector("바다") > sebum @ model.vector("바다")


def test_definitions_find_their_headwords_though_one_has_two_and_another_none():
    words, axes = ["가게", "가격", "가구", "가뭄", "가방"], np.eye(5)
    entries = [Entry(word, False, axis, 0 * axis) for word, axis in zip(words, axes, strict=True)]
    definitions = [Definition([str(number)], False, axes[axis]) for number, axis in enumerate([0, 1, 1, 3, 4])]
    found = {word: [one.terms[0] for one in own] for word, own in definitions_by_word(entries, definitions).items()}
    assert found == {"가게": ["0"], "가격": ["1", "2"], "가뭄": ["3"], "가방": ["4"]}
