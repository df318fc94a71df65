import pickle
import random
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from helpers import SENTENCES, SUBJECTS

from whoosh_ko import ConceptModel, InputError

TEXTS = [*SUBJECTS.values(), *SENTENCES]
FIJI = [SUBJECTS[f"m{number}"] for number in range(1, 9)]
SEBUM = [SUBJECTS[f"m{number}"] for number in range(11, 19)]
COSMONAUTS = ["cosmonaut moon car", "astronaut moon", "cosmonaut", "car truck", "car", "truck"]


@pytest.fixture(scope="module")
def model():
    return ConceptModel.fit(TEXTS)


def test_plain_lsa_gives_the_textbook_values():
    values = ConceptModel.fit(COSMONAUTS, weighting="counts").singular_values
    assert values == pytest.approx([2.1625, 1.5944, 1.2753, 1.0, 0.3939], abs=1e-4)
    vectors = np.array(list(map(ConceptModel.fit(COSMONAUTS, weighting="counts", dimensions=2).vector, COSMONAUTS)))
    cosines = [0.7818, 0.9501, 0.9373, 0.4744, -0.1779, 0.1763, 0.7401, 0.1594, 0.4935, 0.9431]
    cosines += [0.1106, -0.5332, -0.2048, 0.9274, 0.7502]
    assert (vectors @ vectors.T)[np.tril_indices(6, -1)] == pytest.approx(cosines, abs=2e-4)


@pytest.mark.parametrize("method", ["lsa", "plsa"])
def test_each_of_ten_documents_is_nearest_to_one_of_its_own_sense(method):
    texts = FIJI[:5] + SEBUM[:5]
    vectors = np.array(list(map(ConceptModel.fit(texts, method=method).vector, texts)))
    assert ((vectors @ vectors.T - 9 * np.eye(10)).argmax(axis=1) // 5).tolist() == [0] * 5 + [1] * 5


def test_a_vector_has_unit_length_unless_no_word_is_known(model):
    assert np.linalg.norm(model.vector("자동차를고쳤다")) == pytest.approx(1)
    assert not model.vector("zzz").any() and not model.vector("").any()
    assert model.related_terms("zzz") == []


def test_synonyms_that_never_meet_are_neighbours(model):
    assert not any("승용차" in text and "자동차" in text for text in TEXTS)
    assert model.vector("승용차") @ model.vector("자동차") > 0.3 > 0 > model.vector("승용차") @ model.vector("피부")
    assert {"엔진", "자동차"} <= dict(model.related_terms("승용차", 40)).keys()


def test_the_senses_of_a_homonym_are_found_and_named(model):
    island, skin = model.senses("피지", FIJI + SEBUM)
    assert (island.members, skin.members) == (list(range(8)), list(range(8, 16)))
    assert "바다" in island.words and "피부" in skin.words


@pytest.mark.parametrize(
    ("word", "texts"),
    [("피지", FIJI), ("피지", SEBUM), ("엔진", [text for text in TEXTS if "엔진 " in text]), ("피지", ["zzz"])],
)
def test_one_sense_is_not_split(model, word, texts):
    assert [sense.members for sense in model.senses(word, texts)] == [list(range(len(texts)))]


def planted_topics(topics, texts):
    chance = random.Random(0)
    words = [[f"t{topic}w{word}" for word in range(12)] for topic in range(topics)]
    pairs = (chance.sample(words, 2) for _ in range(texts))
    return [chance.choices(main, k=24) + chance.choices(other, k=6) for main, other in pairs]


def test_the_number_of_senses_comes_from_the_data():
    texts = [[f"t{number % 6}w{word}" for word in random.Random(number).sample(range(12), 6)] for number in range(120)]
    model = ConceptModel.fit(texts)
    for count in (1, 2, 3):
        assert len(model.senses("word", [text for number, text in enumerate(texts) if number % 6 < count])) == count


@pytest.mark.parametrize("seed", range(3))
def test_plsa_recovers_planted_topics_and_its_likelihood_never_falls(seed):
    model = ConceptModel.fit(planted_topics(5, 200), method="plsa", topics=5, seed=seed)
    assert sorted(["".join({word[:2] for word, _ in words[:12]}) for _, words in model.topics]) == [
        f"t{topic}" for topic in range(5)
    ]
    assert all(0.9 < sum(chance for _, chance in words[:12]) <= 1.000001 for _, words in model.topics)
    assert len(model.log_likelihoods) > 3 and all(a <= b for a, b in pairwise(model.log_likelihoods))


@pytest.mark.parametrize("method", ["lsa", "plsa"])
def test_the_same_seed_gives_the_same_model(method):
    assert ConceptModel.fit(TEXTS, method=method) == ConceptModel.fit(iter(TEXTS), method=method)


@pytest.mark.parametrize("texts", [[], ["", " "] * 9, ["학교에 갔다", "학교에 왔다"], list("abcdefgh")])
def test_too_little_text_is_refused(texts):
    with pytest.raises(InputError, match="too little text"):
        ConceptModel.fit(texts)


@pytest.mark.parametrize("method", ["lsa", "plsa"])
def test_identical_texts_give_finite_vectors(method):
    assert np.isfinite(ConceptModel.fit(["학교에서 수학을 배운다"] * 9, method=method).vector("학교")).all()


def test_a_saved_model_keeps_its_dictionary_and_loads_without_scipy(tmp_path):
    model = ConceptModel.fit(TEXTS, user_dictionary=["차량 => 자동차"])
    model.save(path := tmp_path / "concepts")
    assert ConceptModel.load(path) == model == pickle.loads(pickle.dumps(model))
    assert all(array.dtype != object for array in np.load(path, allow_pickle=False).values())
    script = (
        "import sys; sys.modules['scipy'] = sys.modules['sklearn'] = None; from whoosh_ko import ConceptModel; "
        "model = ConceptModel.load(sys.argv[1]); "
        "print(round(float(model.vector('차량') @ model.vector('자동차')), 3)); "
        "ConceptModel.fit([])"
    )
    result = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert result.stdout == "1.0\n" and 'pip install ".[concepts]"' in result.stderr


@pytest.mark.parametrize("damage", [lambda data: data[:-50], lambda _: pickle.dumps([1]), lambda _: b""])
def test_a_damaged_file_is_named(model, tmp_path, damage):
    (tmp_path / "concepts").write_bytes(damage(model.to_bytes()))
    with pytest.raises(InputError, match="concepts: damaged, or not a concept model"):
        ConceptModel.load(tmp_path / "concepts")
