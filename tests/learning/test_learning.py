import os
import pickle
import random
import shutil
import subprocess
import sys
from itertools import count, islice, pairwise, product
from pathlib import Path

import numpy as np
import pytest
from helpers import SENTENCES, SUBJECTS, assert_fails, found, hits, index_of, terms, texts, tokens, write_records
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from whoosh_ko import ConceptModel, InputError, KoreanAnalyzer, KoreanModel, KoreanText, learn, space
from whoosh_ko.demo.evaluate.datasets import noisy
from whoosh_ko.dictionaries import BUNDLED_MODEL
from whoosh_ko.korean.loaded_model import bundled_model
from whoosh_ko.korean.spacing.lattice import best_spaces, space_chances
from whoosh_ko.learning.spacing_em import SpacingEM
from whoosh_ko.learning.spacing_text import read_spacing_text

NAMES = ["모아하다", "쀼루퐁", "나가자고"]
USES = [
    "{}를 새로 샀다.",
    "{}가 고장 났다.",
    "{}의 가격이 올랐다.",
    "어제 {}에서 받았다.",
    "{}와 견주어 본다.",
    "{}로 바꾸었다.",
]
CLOSED_USES = ["{}을 새로 샀다.", "{}이 고장 났다.", "{}의 가격이 올랐다.", "어제 {}에서 받았다.", "{}과 견주어 본다."]
PAIRS = ["우산 금고를 열었다.", "우산금고가 크다.", "새 우산 금고에 넣었다."]


def site_texts(count=1500):
    """A site with its own names, and a compound that it writes both ways."""
    chance = random.Random(0)
    own = [use.format(name) for name in NAMES for use in (CLOSED_USES if name == "쀼루퐁" else USES)] + PAIRS
    clean = [text for text in SENTENCES if text.endswith(".")]
    return [f"{chance.choice(clean)} {chance.choice(own)} {chance.choice(own)}" for _ in range(count)]


@pytest.fixture(scope="module")
def learned():
    return learn(site_texts())


@given(st.integers(3, 7).flatmap(lambda gaps: arrays(float, (gaps, 9), elements=st.floats(-6, 6))))
def test_forward_backward_agrees_with_brute_force_and_the_decoder(scores):
    pairs, gaps = scores[2:, :8].round(), scores[:, 8]
    paths = np.array(list(product((0, 1), repeat=len(gaps))))
    patterns = paths[:, :-2] + 2 * paths[:, 1:-1] + 4 * paths[:, 2:]
    weights = np.exp(paths @ gaps + pairs[np.arange(len(pairs)), patterns].sum(axis=1))
    chances, total = space_chances(pairs, gaps)
    assert chances == pytest.approx(weights @ paths / weights.sum()) and total == pytest.approx(np.log(weights.sum()))
    assert weights[paths.tolist().index(best_spaces(pairs.astype(int).tolist(), gaps.tolist()))] == pytest.approx(
        weights.max()
    )


@pytest.mark.parametrize(("spoil", "rates"), [(noisy, [0.5, 0.15]), (lambda text, _: text, [0, 0])])
def test_em_never_falls_and_finds_the_writers_error_rates(spoil, rates):
    chance, spacer = random.Random(0), bundled_model().spacer
    text = read_spacing_text([spoil(text, chance) for text in site_texts(400)], spacer)
    rounds = list(islice(SpacingEM(text, len(spacer.network.embeddings)).rounds(), 12))
    assert len(rounds) > 3 and all(before < after for (_, before), (_, after) in pairwise(rounds))
    assert rounds[-1][0].rates[np.bincount(text.writers).argmax(), :2] == pytest.approx(rates, abs=0.12)


def test_spacing_is_learned_from_badly_spaced_text():
    chance = random.Random(0)
    result = learn(noisy(text, chance) for text in site_texts())
    lines = [use.format(name) for name in ("모아하다", "나가자고") for use in USES]
    right = [sum(space(line.replace(" ", ""), model=model) == line for line in lines) for model in (None, result.model)]
    assert len(lines) - right[1] <= (len(lines) - right[0]) / 2 and result.examples


def test_new_words_and_compounds_are_mined_and_nothing_else_is(learned):
    assert {entry.word for entry in learned.words[:3]} == set(NAMES)
    assert ("우산", "금고") in [entry.parts for entry in learned.compounds]
    assert not [entry.word for entry in learned.words if entry.word.endswith(("를", "에서", "의"))]


def test_grammar_that_takes_particles_is_no_new_word():
    lookalikes = ["그녀", "좋은영화", "보여주기", "두가지"]
    result = learn([use.format(word) for word in lookalikes for use in USES] * 10)
    assert {entry.word for entry in result.words} == set()


def test_learned_words_stay_whole_in_documents_and_queries(learned):
    assert "모아하다" not in terms("모아하다를 깔았다")
    analyzer = KoreanAnalyzer(model=learned.model)
    assert terms("모아하다를 깔았다", analyzer) == terms("모아 하다를 깔았다", analyzer) == ["모아하다", "깔다"]
    assert "우산금고" in terms("우산 금고", analyzer)
    documents = ["모아하다에서 샀다", "돈을 모아 왔다"]
    assert found(index_of(documents, KoreanText(stored=True, model=learned.model)), "모아하다") == documents[:1]


@given(texts, st.sampled_from(NAMES))
def test_offsets_and_letters_survive_a_learned_model(learned, text, name):
    text = name + text + name
    assert all(0 <= start < end <= len(text) for *_, start, end in tokens(text, KoreanAnalyzer(model=learned.model)))
    assert "".join(space(text, model=learned.model).split()) == "".join(text.split())


@pytest.mark.parametrize("few", [[], [""], ["짧은 글"], ["only english text here. " * 2000]])
def test_with_nothing_to_learn_nothing_changes(few):
    result = learn(few)
    assert result.is_empty and result.notes
    assert [terms(text, KoreanAnalyzer(model=result.model)) for text in SENTENCES] == list(map(terms, SENTENCES))


def test_spacing_that_does_not_carry_over_to_held_back_text_is_dropped():
    chance = random.Random(0)
    lines = ("".join(chr(chance.randrange(44032, 55204)) for _ in range(40)) for _ in range(2000))
    result = learn(noisy(line, chance) for line in lines)
    assert result.is_empty and "no better on held-back text" in result.notes[0]


def test_the_saved_folder_can_be_edited_and_is_never_overwritten_then(learned, tmp_path):
    for _ in range(2):
        learned.save(tmp_path)
    assert terms("모아하다를", KoreanAnalyzer(model=tmp_path)) == ["모아하다"]
    words = tmp_path / "words.txt"
    assert "\n우산금고 우산 금고  # " in words.read_text("utf-8")
    words.write_text(words.read_text("utf-8").replace("\n모아하다", "\n# ") + "쀼루퐁, 장난감\n", "utf-8")
    analyzer = pickle.loads(pickle.dumps(KoreanAnalyzer(model=tmp_path)))
    assert "모아하다" not in terms("모아하다를", analyzer) and "장난감" in terms("쀼루퐁을", analyzer)
    with pytest.raises(InputError, match="has been edited"):
        learned.save(tmp_path)


def test_a_users_dictionary_overrules_what_was_learned(learned):
    analyzer = KoreanAnalyzer(model=learned.model, user_dictionary=["모아하다 => 가게"])
    assert terms("모아하다를", analyzer) == ["가게"]


def test_concepts_keep_the_model_that_they_were_fitted_with(learned):
    concepts = ConceptModel.fit([*SUBJECTS.values(), *site_texts(50)], model=learned.model)
    assert concepts.vector("모아 하다를") @ concepts.vector(["모아하다"]) == pytest.approx(1)


def test_a_whole_model_can_be_the_base_in_later_releases_too(tmp_path, request):
    shutil.copytree(BUNDLED_MODEL, tmp_path / "base")
    learn(site_texts(100), model=tmp_path / "base").save(tmp_path / "out")
    request.getfixturevalue("next_release")
    assert terms("모아하다를", KoreanAnalyzer(model=tmp_path / "out")) == ["모아하다"]


def test_a_whole_model_that_has_changed_is_named(tmp_path):
    shutil.copytree(BUNDLED_MODEL, tmp_path / "base")
    learn(site_texts(100), model=tmp_path / "base").save(tmp_path / "out")
    (tmp_path / "base/fingerprint.txt").write_text("another", "ascii")
    saved = (tmp_path / "out").rename(tmp_path / "elsewhere")
    code = f"import whoosh_ko; whoosh_ko.space('학교', model={str(saved)!r})"
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "ModelMismatchError" in errors and "has gone or changed" in errors


def test_what_is_no_model_is_named(learned, tmp_path):
    with pytest.raises(InputError, match="not a model"):
        KoreanModel.load(tmp_path)
    learned.save(tmp_path)
    (tmp_path / "spacing.bin").write_bytes(b"x")
    with pytest.raises(InputError, match=r"spacing\.bin is damaged"):
        KoreanModel.load(tmp_path)


def test_learn_then_index_with_a_copy_of_the_model(run):
    source = write_records([{"text": text} for text in [*site_texts(200), "돈을 모아 왔다"]])
    shown = run("learn", source, "--out", "model").stdout
    assert "New words" in shown and "모아하다" in shown
    assert run("analyze", "--model", "model", "모아하다를").stdout.split()[-1] == "모아하다"
    assert run("space", "--model", "model", stdin="모아하다를샀다").stdout == "모아하다를 샀다"
    run("index", "ix", source, "--model", "model")
    shutil.rmtree("model")
    assert "돈을 모아 왔다" not in [hit["paragraph"] for hit in hits(run, "모아하다", "-n", 999)]


def test_index_learns_once_and_again_on_a_rebuild(run):
    source = write_records([{"text": text} for text in site_texts(200)])
    shown = [run("index", "ix", source, "--learn", *more).stdout for more in ([], [], ["--rebuild"])]
    assert ["New words" in output for output in shown] == [True, False, True]


def test_learning_nothing_leaves_an_earlier_model_alone(run, learned):
    learned.save("good")
    before = {path: path.read_bytes() for path in Path("good").iterdir()}
    Path("tiny.txt").write_text("짧은 글", "utf-8")
    assert "good stays as it was" in run("learn", "tiny.txt", "--out", "good").stdout
    assert {path: path.read_bytes() for path in Path("good").iterdir()} == before


@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("has_old_model", [False, True])
@pytest.mark.parametrize("step", range(5))
def test_a_save_that_stops_at_any_step_leaves_one_whole_model(
    learned, tmp_path, monkeypatch, step, has_old_model, is_killed
):
    folder, other = tmp_path / "model", learn([use.format("젤라뇨") for use in USES] * 20)
    if has_old_model:
        other.save(folder)
    steps = count()

    def failing(function):
        def call(*arguments):
            if next(steps) == step:
                shutil.copytree(folder, tmp_path / "killed")
                raise OSError(28, "No space left on device")
            return function(*arguments)

        return call

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("os.fsync", failing(os.fsync))
        patch.setattr(Path, "replace", failing(Path.replace))
        learned.save(folder)
    left = tmp_path / "killed" if is_killed else folder
    if has_old_model or (left / "spacing.bin").exists():
        assert KoreanModel.load(left) in (other.model, learned.model)
    learned.save(left)
    assert KoreanModel.load(left) == learned.model
    assert sorted(path.name for path in left.iterdir()) == ["spacing.bin", "words.txt"]


def test_learn_never_writes_into_another_folder(run):
    Path("notes").mkdir()
    Path("notes/words.txt").write_text("내 것", "utf-8")
    assert_fails(run("learn", "notes", "--out", "notes"), "is not a learned model")
