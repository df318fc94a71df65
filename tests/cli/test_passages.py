"""The best passage of a long document is found without analysing all of it."""

import random
import unicodedata
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import SENTENCES, highlighted, hits, index_of
from hypothesis import given
from hypothesis import strategies as st

from whoosh_ko import KoreanHighlighter
from whoosh_ko.demo.cli import main
from whoosh_ko.demo.page.app import create_app
from whoosh_ko.store import passages

pytestmark = pytest.mark.slow
NEEDLES = {
    "뿌슝빠": "뿌 슝 빠를 보았다.",
    "zebra": "A ZEBRA came.",
    "앵무": "鸚鵡를 길렀다.",
    "젓다": "반죽을 저었다.",
    "80000원": "팔만 원을 냈다.",
    "고사리": unicodedata.normalize("NFD", "고사리를 데쳤다."),
    "ㄲㄲㄹ": "꾀꼬리가 울었다.",
    "현미*": "현미경을 샀다.",
    "학교 수영장": "학교 수영장이 열렸다.",
}


@pytest.fixture(scope="module")
def text():
    """Its halves differ in how many words a page has, so that a word's number does not give its place."""
    chance = random.Random(0)
    paragraphs = [f"{chance.choice(SENTENCES)} {number}번" for number in range(6000)]
    paragraphs += [f"{'-' * 90} 제{number}호" for number in range(6000, 9000)]
    for needle in NEEDLES.values():
        paragraphs.insert(chance.randrange(2000, 9000), needle)
    return "\n\n".join(paragraphs)


@pytest.fixture(scope="module")
def client(text, tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    Path(folder, "long.txt").write_text(text, "utf-8")
    CliRunner().invoke(main, ["index", str(folder / "ix"), str(folder / "long.txt")])
    return create_app(folder / "ix").test_client()


@pytest.fixture
def analysed(monkeypatch):
    """The lengths of the texts that are searched for matches."""
    lengths, matches = [], KoreanHighlighter.matches

    def counting(self, hit, fieldname, text):
        lengths.append(len(text))
        return matches(self, hit, fieldname, text)

    monkeypatch.setattr(KoreanHighlighter, "matches", counting)
    return lengths


@pytest.mark.parametrize("query", NEEDLES)
def test_the_one_matching_paragraph_is_found(client, analysed, text, query):
    [hit] = client.get("/api/search", query_string={"q": query}).json["hits"]
    assert hit["paragraph"] == NEEDLES[query] and hit["highlights"] and sum(analysed) < len(text) / 10


@pytest.mark.parametrize("query", ["NOT 쀼루퐁", "long", "*"])
def test_without_a_match_in_the_text_its_opening_is_shown(client, analysed, text, query):
    [hit] = client.get("/api/search", query_string={"q": query}).json["hits"]
    assert hit["start"] == 0 and sum(analysed) < len(text) / 10


def test_the_librarys_highlighter_does_the_same(text, analysed):
    assert "반죽을 [저었다]." in highlighted(index_of([text]), "젓다", highlighter=KoreanHighlighter())
    assert sum(analysed) < len(text) / 10


@given(st.lists(st.sampled_from(["가나다", "라" * 40, " ", "\n", "\n\n", "\n \n"]), max_size=40).map("".join))
def test_the_parts_hold_every_letter_once(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "PART_LENGTH", 50)
        patch.setattr(passages, "_LONGEST_PARAGRAPH", 10)
        parts = [list(passages.paragraph_spans(text, part)) for part in range(passages.part_count(text))]
        assert all(passages.part_at(text, start) == part for part, spans in enumerate(parts) for start, _ in spans)
    assert "".join("".join(text[start:end] for spans in parts for start, end in spans).split()) == "".join(text.split())


def test_the_snippet_has_the_rarest_word_and_the_whole_phrase(run):
    consent = "창업 신청서를 낸 사람은 창업 지원을 위한 대상 정보의 이용에 동의한다."
    for name, count in {"short": 5, "long": 900}.items():
        clauses = [
            *[consent] * count,
            "세금을 체납하면 받지 못한다.",
            "올해의 지원 대상은 청년이다.",
            *[consent] * count,
        ]
        Path(f"{name}.txt").write_text("\n\n".join(clauses), "utf-8")
    run("index", "ix", ".")
    assert [hit["snippet"] for hit in hits(run, "창업 신청서 체납")] == ["세금을 체납하면 받지 못한다."] * 2
    assert [hit["snippet"] for hit in hits(run, '"지원 대상"')] == ["올해의 지원 대상은 청년이다."] * 2


def test_a_fragment_is_marked_like_its_word_only_where_the_word_is_not_whole(run):
    Path("a.txt").write_text("정보 검색은 정보를 찾는다.", "utf-8")
    Path("b.txt").write_text("검색으로 얻은 정보", "utf-8")
    run("index", "ix", ".")
    marks = [(hit["highlights"], hit["fragments"]) for hit in hits(run, "정보검색")]
    assert marks == [([[0, 5]], [[7, 9]]), ([[0, 2], [8, 10]], [])]


def test_a_hit_without_a_match_in_its_text_shows_its_first_real_paragraph(run):
    purpose = "제1조(목적) 이 규정은 공무로 여행하는 직원에게 주는 여비에 관하여 필요한 사항을 정한다."
    Path("별표.txt").write_text(f"[시행 2024. 1. 1.]\n\n제1장 총칙\n\n{purpose}", "utf-8")
    run("index", "ix", ".")
    assert [hit["snippet"] for hit in hits(run, "별표")] == [purpose]
