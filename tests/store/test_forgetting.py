"""Nothing of a deleted file shows in any output, or stays on disk."""

import time
from pathlib import Path

import pytest
from helpers import SUBJECTS, assert_fails, hits, index_of
from whoosh import index

from whoosh_ko import ConceptFilter, ConceptModel, Concepts, KoreanAnalyzer, KoreanText

pytestmark = pytest.mark.slow
USES = ["{}를 새로 샀다.", "{}가 고장 났다.", "{}의 가격이 올랐다.", "어제 {}에서 받았다.", "{}로 바꾸었다."]
SECRETS = ["나가자고", "zebrafish"]


@pytest.fixture(params=["bundled", "lsa"])
def office(run, request, monkeypatch):
    monkeypatch.setattr("whoosh_ko.concepts.adapting.FEWEST_TERMS_FOR_LSA", 0)
    Path("docs").mkdir()
    for name, text in SUBJECTS.items():
        Path(f"docs/{name}.txt").write_text(f"{text}\n{USES[len(text) % 5].format('모아하다')}", "utf-8")
    for number, use in enumerate(USES * 2):
        Path(f"docs/secret{number}.txt").write_text(f"자동차 zebrafish {use.format('나가자고')} {number}", "utf-8")
    run("index", "ix", "docs", "--learn", "--concept-method", request.param)


def traces():
    """The secrets that the folder's bytes or its models hold."""
    body = index.open_dir("ix").schema["body"]
    models = [body.analyzer[-2].model, body.concepts.content.chain._ours[-1].model]
    words = body.concepts.own_terms
    words.update(word for model in models for word in model.words.entries())
    data = b"".join(path.read_bytes() for path in Path("ix").iterdir())
    return {secret for secret in SECRETS if secret in words}, {secret for secret in SECRETS if secret.encode() in data}


def delete_secrets():
    for path in Path("docs").glob("secret*"):
        path.unlink()


def outputs(run):
    commands = [
        ("concepts",),
        ("concepts", "자동차"),
        ("complete", "ze"),
        ("complete", "나가"),
        ("search", "zebrafist"),
    ]
    return "".join(run(command, "ix", *rest).stdout for command, *rest in commands)


def test_deleted_words_leave_the_outputs_and_the_disk_in_the_same_run(run, office):
    assert traces() == (set(SECRETS), set(SECRETS)) and all(secret in outputs(run) for secret in SECRETS)
    delete_secrets()
    run("index", "ix")
    assert traces() == (set(), set()) and not any(secret in outputs(run) for secret in SECRETS)
    assert_fails(run("concepts", "ix", "zebrafish"), "do not know")
    assert "모아하다" in index.open_dir("ix").schema["body"].analyzer[-2].model.words.entries()
    assert any(hit["related"] for hit in hits(run, "승용차", "-n", 30))
    assert "Rebuilt" not in run("index", "ix", "docs", "--learn", "--concepts").stdout


@pytest.mark.parametrize("is_pruned", [False, True])
def test_a_large_segment_is_purged_by_the_next_nights_run(run, office, monkeypatch, is_pruned):
    monkeypatch.setattr("whoosh_ko.store.forgetting.SMALL_SEGMENT", 0)
    delete_secrets()
    for _ in range(2):
        run("index", "ix")
        assert traces() == (set(), set(SECRETS)) and not any(secret in outputs(run) for secret in SECRETS)
    assert "Deleted text is still on disk" in run("status", "ix").stdout
    if not is_pruned:
        monkeypatch.setattr("time.time", lambda now=time.time: now() + 23 * 3600)
    run("index", "ix", *["--prune"][:is_pruned])
    assert traces() == (set(), set()) and "Deleted text" not in run("status", "ix").stdout


def test_a_model_that_the_user_gave_stays_as_it_is(run, office):
    run("learn", "docs", "--out", "model")
    run("index", "ix", "--model", "model")
    delete_secrets()
    run("index", "ix")
    assert "Rebuilt" not in run("index", "ix", "--model", "model").stdout


def test_concepts_survive_the_deletion_of_every_word(run, office):
    Path("other.txt").write_text("쀼루퐁", "utf-8")
    run("index", "ix", "other.txt", "--prune")
    assert len(hits(run, "쀼루퐁")) == 1 and run("concepts", "ix").stdout == ""


def test_the_library_names_senses_and_topics_only_by_words_that_documents_have():
    texts = list(SUBJECTS.values())
    ix = index_of(texts, KoreanText(KoreanAnalyzer() | ConceptFilter(ConceptModel.fit(texts)), stored=True))

    def shown():
        concepts = Concepts(ix.searcher(), "body")
        pairs = [*concepts.related_terms("피지", 99), *(pair for topic in concepts.topics() for pair in topic.words)]
        return {word for word, _ in pairs}, {word for sense in concepts.senses("피지") for word in sense.words}

    assert all("바다" in words for words in shown())
    ix.delete_by_term("body", "바다")
    assert all(words and "바다" not in words for words in shown())
