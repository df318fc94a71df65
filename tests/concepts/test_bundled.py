"""The bundled space, a user's own encoder, similar documents and senses."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import SENTENCES, SUBJECTS, found, hits, index_of, write_records
from whoosh import index
from whoosh.fields import Schema
from whoosh.qparser import OrGroup

from whoosh_ko import (
    BulkWriter,
    ConceptFilter,
    ConceptModel,
    Concepts,
    InputError,
    KoreanAnalyzer,
    KoreanSearch,
    KoreanText,
    ModelMismatchError,
    rebuild,
)
from whoosh_ko.concepts import encoders
from whoosh_ko.concepts.bundled import homographs
from whoosh_ko.dictionaries import BUNDLED_CONCEPTS

FIJI = [SUBJECTS[f"m{number}"] for number in range(1, 9)]
SEBUM = [SUBJECTS[f"m{number}"] for number in range(11, 19)]
SHOP = ["승용차 타이어를 갈았다", "김치찌개를 끓였다", "감기약을 먹고 잤다"]


def field_with(model, **options):
    return KoreanText(KoreanAnalyzer() | ConceptFilter(model), **{"stored": True, **options})


def related(ix, text):
    return [hit["body"] for hit in Concepts(ix.searcher(), "body").related(text)]


def test_it_knows_synonyms_and_guesses_a_new_word_from_its_syllables():
    model = ConceptModel.bundled()
    car = model.vector("자동차")
    assert car @ model.vector("승용차") > 0.4 > 0.2 > car @ model.vector("된장")
    assert model.vector(["고추장찌개국밥"]) @ model.vector("된장") > 0.3 > model.vector(["고추장찌개국밥"]) @ car
    assert "신차" in dict(model.related_terms("자동차", 30))


def test_it_is_small_and_an_index_only_names_it(tmp_path):
    assert sum(path.stat().st_size for path in BUNDLED_CONCEPTS.iterdir()) <= 12_000_000
    assert len(pickle.dumps(field_with(ConceptModel.bundled()))) < 5000
    ConceptModel.bundled(SHOP).save(tmp_path / "a")
    assert ConceptModel.load(tmp_path / "a").method == "bundled"


@pytest.mark.slow
def test_ten_documents_need_no_scipy_and_a_search_without_concepts_loads_none(run):
    write_records([{"text": text} for text in [*SHOP, *FIJI[:7]]])
    script = (
        "import sys; sys.modules['scipy'] = sys.modules['sklearn'] = None; from whoosh_ko.demo.cli import main; "
        "from whoosh_ko.concepts import adapting, bundled; adapting.FEWEST_TERMS_FOR_LSA = 0; "
        "run = lambda line: main(line.split(), standalone_mode=False); run('index plain records.jsonl'); "
        "run('search plain car'); assert not bundled.bundled_space.cache_info().currsize; "
        "run('index ix records.jsonl --concepts')"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert [(hit["snippet"], hit["related"]) for hit in hits(run, "자동차")] == [(SHOP[0], True)]


def test_lsa_joins_in_once_the_corpus_has_grown(run, monkeypatch):
    monkeypatch.setattr("whoosh_ko.concepts.adapting.FEWEST_TERMS_FOR_LSA", 1000)
    assert "on the bundled space." in run("index", "ix", write_records([{"text": SHOP[0]}]), "--concepts").stdout
    write_records([{"text": text} for text in [*SUBJECTS.values(), *SENTENCES * 2]])
    assert "on the bundled space and " in run("index", "ix").stdout
    assert "Fitted" not in run("index", "ix").stdout


@pytest.fixture
def next_space(monkeypatch):
    def install():
        for module in ("analysis.concept_model", "concepts.adapting"):
            monkeypatch.setattr(f"whoosh_ko.{module}.space_fingerprint", lambda: "another")

    return install


def test_an_index_outlives_its_space(tmp_path, next_space):
    ix = index.create_in(tmp_path, Schema(body=field_with(ConceptModel.bundled(SHOP))))
    with BulkWriter(ix) as writer:
        writer.add_document(body=SHOP[0])
    next_space()
    with BulkWriter(ix) as writer:
        writer.add_document(body=SHOP[1])
    assert (found(ix, "타이어"), found(ix, "김치찌개"), related(ix, "자동차")) == ([SHOP[0]], [SHOP[1]], [])
    rebuild(ix)
    assert (related(ix, "자동차"), related(ix, "된장")) == ([SHOP[0]], [SHOP[1]])


def test_an_index_folder_moves_to_the_next_space(run, next_space):
    run("index", "ix", write_records([{"text": text} for text in SHOP]), "--concepts")
    next_space()
    assert len(hits(run, "타이어")) == 1 and "earlier release" in run("status", "ix").stdout
    assert "Rebuilt 3 documents" in run("index", "ix").stdout and hits(run, "자동차")


def by_script(texts):
    """A stand-in that knows that cats are 고양이, in any language."""
    return [[1, 9 * ("고양이" in text or "cat" in text), 9 * ("강아지" in text)] for text in texts]


def test_an_encoder_ranks_and_relates(tmp_path, monkeypatch):
    texts = ["강아지 사료", "고양이 사료"]
    ix = index.create_in(tmp_path, Schema(body=field_with(ConceptModel.from_encoder(lambda some: by_script(some)))))
    with BulkWriter(ix) as writer:
        for text in texts:
            writer.add_document(body=text)
    assert found(ix, "cat 사료", group=OrGroup) == texts[::-1] and related(ix, "cat") == texts[1:]
    monkeypatch.setattr(encoders, "_wrapped", [])
    with pytest.warns(UserWarning, match="need their encoder"):
        assert found(ix, "cat 사료", group=OrGroup) == texts
    with pytest.raises(ModelMismatchError, match="from_encoder"), BulkWriter(ix) as writer:
        writer.add_document(body="고양이 모래")
    ConceptModel.from_encoder(by_script)
    with ix.writer() as writer:
        writer.add_document(body="고양이 모래")
    assert len(related(ix, "cat")) == 2


@pytest.mark.parametrize("encode", [lambda texts: [1.0, 2.0], lambda texts: [[np.nan]], lambda texts: [[0.0]]])
def test_a_function_that_gives_no_vectors_is_refused(encode):
    with pytest.raises(InputError, match="encoder"):
        ConceptModel.from_encoder(encode)


def test_similar_documents_share_a_subject_and_not_only_boilerplate():
    lines = (Path(__file__).parents[1] / "released/office.txt").read_text("utf-8").splitlines()
    forms = " ".join(lines[:12]), " ".join(lines[12:24])
    subjects = [FIJI[0], FIJI[1], SEBUM[0], SEBUM[1]]
    texts = [f"{forms[number % 2]} {text}" for number, text in enumerate([*subjects, *SENTENCES[:20]])]
    concepts = Concepts(index_of(texts, field_with(ConceptModel.bundled())).searcher(), "body")
    assert [concepts.more_like(number)[0].docnum for number in range(4)] == [1, 0, 3, 2]


def test_a_word_with_one_meaning_is_not_split_by_its_subjects():
    model = ConceptModel.bundled()
    assert len(model.senses("피지", FIJI + SEBUM)) == 2
    assert len(model.senses("예산", [text.replace("피지", "예산") for text in FIJI + SEBUM])) == 1


def sentences(word, *patterns):
    return [pattern.format(word) for pattern in patterns]


ON_FARMS = (
    "배추와 양파의 {} 문제로 농가가 걱정한다",
    "가뭄 뒤에 과일과 채소의 {} 자료를 모았다",
    "쌀 수확기를 앞두고 농협이 {} 대책을 냈다",
    "사과 농가와 도매시장에서 {} 조사를 했다",
)
ON_HOUSES = (
    "수도권 아파트의 {} 문제로 세입자가 걱정한다",
    "재건축 단지와 주택의 {} 자료를 모았다",
    "전세 계약을 앞두고 부동산 {} 대책을 냈다",
    "오피스텔 분양 현장에서 {} 조사를 했다",
)


@pytest.mark.parametrize("word", ["가격", "불법", "공원", "지원"])
def test_a_homograph_in_one_sense_is_not_split_by_its_subjects(word):
    assert word in homographs()
    assert len(ConceptModel.bundled().senses(word, sentences(word, *ON_FARMS, *ON_HOUSES))) == 1


def test_a_homograph_is_split_along_its_entries():
    costs = "출장 {}는 예산에서 지급한다", "행사에 든 {}를 영수증으로 정산했다", "여비와 수당 같은 {}를 줄인다"
    guards = (
        "경찰이 청사 {}를 강화했다",
        "야간 {}는 보안 요원이 순찰하며 맡는다",
        "군인들이 국경 {}를 서며 침입을 막는다",
    )
    senses = ConceptModel.bundled().senses("경비", sentences("경비", *costs, *guards))
    assert [sense.members for sense in senses] == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize("is_stored", [True, False])
def test_senses_are_named_by_nouns_of_their_own_texts(is_stored):
    ix = index_of(FIJI + SEBUM, field_with(ConceptModel.bundled(), stored=is_stored))
    senses = sorted(Concepts(ix.searcher(), "body").senses("피지"), key=lambda sense: min(sense.members))
    for sense, texts in zip(senses, (FIJI, SEBUM), strict=True):
        assert len(sense.members) == 8 and all(word in " ".join(texts) for word in sense.words) and sense.words


def test_a_sense_comes_from_the_words_nearby_and_not_from_the_rest_of_the_document():
    rests = " ".join(SENTENCES[:20]), " ".join(SENTENCES[20:40])
    texts = [f"{text}\n\n{rests[number % 2]}" for number, text in enumerate(FIJI + SEBUM)]
    box = KoreanSearch(index_of(texts, field_with(ConceptModel.bundled())).searcher(), "body")
    pairs = {(one.hit.docnum < 8, one.sense) for one in box.search("피지", 16).found}
    assert len(pairs) == len({sense for _, sense in pairs}) == 2
