"""The best passage of a long document is found without analysing all of it."""

import random
import unicodedata
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import SENTENCES, highlighted, index_of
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
