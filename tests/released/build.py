"""Builds what a user of a release has on disk, and records the queries that find documents in it.

Run it with that release installed, with the extra `concepts`:

    python tests/released/build.py tests/released/0.1.0

It writes `0.1.0.tar.xz` and `0.1.0.jsonl`. It calls only documented names, so it serves for any release.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tarfile
import unicodedata
from pathlib import Path

from whoosh import fields, index
from whoosh.qparser import QueryParser

from whoosh_ko import BulkWriter, ConceptModel, KoreanAnalyzer, KoreanParser, KoreanText, learn
from whoosh_ko.demo.showcase import sample_texts

# An index folder keeps its files' absolute paths, so the tests unpack the sources to this same place.
WORKSHOP = Path("/tmp/whoosh-ko-released")
TEXTS = [*Path(__file__).with_name("office.txt").read_text("utf-8").splitlines(), *sample_texts()]
OFFICE_TEXTS = 48
USES = ["{}를 새로 샀다.", "{}가 고장 났다.", "{}의 가격이 올랐다.", "어제 {}에서 받았다.", "{}로 바꾸었다."]
# Queries that are not spelled as their documents are, each with a piece of the document that it must find.
RESPELLED = {
    "5만 원": "50,000원",
    "120000000원": "1억 2천만",
    "150,000원": "십오만 원",
    "5000만원": "오천만 원",
    "4800원": "4,800원",
    "헌법": "憲法",
    "경제 성장률": "經濟",
    "s24울트라": "S24",
    "개인정보 처리방침": "개인정보보호법",
    "재택 근무": "재택근무",
    "고치다": "고쳤다",
    "짓다": "지었다",
    "보내다": "보냈다",
    "걷다": "길을 걸었",
    "정보검색": "정보 검색은",
    "화재 보험": "화재보험",
    "3월5일": "3월 5일",
    "대피훈련": "대피 훈련",
}


def copied_queries(text, chance, count):
    """Yields the kind and the text of queries that are copied from a document."""
    written = [word.strip(".,:?!") for word in text.split()]
    tokens = KoreanAnalyzer()(text, positions=True, chars=True, mode="index")
    as_written = {token.text for token in tokens if text[token.startchar : token.endchar] == token.text}
    nouns = sorted(term for term in as_written if re.fullmatch("[가-힣]{2,}", term))
    yield from (("word", noun) for noun in chance.sample(nouns, min(count, len(nouns))))
    yield "written word", chance.choice([word for word in written if re.fullmatch("[가-힣]{2,}", word)] or written)
    start = chance.randrange(max(len(written) - 1, 1))
    pair = " ".join(written[start : start + 2])
    yield ("phrase", f'"{pair}"') if chance.random() < 0.6 else ("two words", pair)
    dates = re.findall(r"\d+월 \d+일|\d{4}년|\d{4}\. \d+\. \d+\.|\d{4}-\d\d-\d\d", text)
    yield from (("date", date) for date in dates)
    numbers = re.findall(r"(?<!\S)제?\d[\d,.-]*(?:만 원|호선|시간|분기|[원조층세명매병회번대주%]|[A-Za-z]+|\d)", text)
    yield from (("number", number) for number in numbers)
    yield from (("Latin name", name) for name in re.findall(r"(?<!\S)[A-Za-z][A-Za-z0-9+.@-]*", text))


def wanted_documents():
    """By kind and query, the documents that it was made from."""
    chance, wanted = random.Random(0), {}
    for number, text in enumerate(TEXTS):
        if number < OFFICE_TEXTS or number % 2:
            for query in copied_queries(unicodedata.normalize("NFC", text), chance, 2 if number < OFFICE_TEXTS else 1):
                wanted.setdefault(query, set()).add(number)
    for query, piece in RESPELLED.items():
        wanted["respelled", query] = {number for number, text in enumerate(TEXTS) if piece in text}
    return wanted


def save_models():
    chance = random.Random(0)
    uses = [use.format(name) for use in USES for name in ("모아하다", "나가자고")]
    lines = (" ".join([chance.choice(TEXTS[:OFFICE_TEXTS]), *chance.choices(uses, k=2)]) for _ in range(1500))
    # Badly spaced text gives the model corrections to spacing as well as words.
    learned = learn(re.sub(" ", lambda _: chance.choice(["", " "]), line) for line in lines)
    assert any(line.startswith("Spacing") for line in learned.summary()) and learned.words
    learned.save(WORKSHOP / "learned-model")
    (WORKSHOP / "words.txt").write_text("휴대폰, 핸드폰\n해운대구 해운대 구\n맛폰 => 휴대폰\n", "utf-8")
    options = {"user_dictionary": WORKSHOP / "words.txt", "model": WORKSHOP / "learned-model", "dimensions": 24}
    ConceptModel.fit(TEXTS, **options).save(WORKSHOP / "lsa.npz")
    ConceptModel.fit(TEXTS, method="plsa").save(WORKSHOP / "plsa.npz")


def build_library_index():
    """One segment from each writer, and a deleted document. Only the id is stored."""
    (WORKSHOP / "library").mkdir()
    schema = fields.Schema(
        id=fields.ID(stored=True, unique=True), korean=KoreanText(), plain=fields.TEXT(analyzer=KoreanAnalyzer())
    )
    ix = index.create_in(WORKSHOP / "library", schema)
    for half, make_writer in enumerate([BulkWriter, index.FileIndex.writer]):
        with make_writer(ix) as writer:
            writer.add_document(id=f"deleted-{half}", korean="지운 글", plain="지운 글")
            for number in range(half, len(TEXTS), 2):
                writer.add_document(id=str(number), korean=TEXTS[number], plain=TEXTS[number])
    with ix.writer() as writer:
        for half in range(2):
            writer.delete_by_term("id", f"deleted-{half}")
    return ix


def build_index_folder():
    """A folder of files, a table with a column that is left out, and a file that a second run has dropped."""

    def command(*arguments):
        subprocess.run([Path(sys.executable).with_name("whoosh-ko"), *arguments], cwd=WORKSHOP, check=True)

    (WORKSHOP / "docs/office").mkdir(parents=True)
    for number, text in enumerate(TEXTS[:OFFICE_TEXTS]):
        (WORKSHOP / f"docs/office/{number}.txt").write_text(text, "utf-8")
    records = ({"id": number, "text": text} for number, text in enumerate(TEXTS) if number >= OFFICE_TEXTS)
    (WORKSHOP / "docs/sample.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records), "ascii")
    (WORKSHOP / "docs/dropped.txt").write_text("구조조정 명단 zebrafish", "utf-8")
    (WORKSHOP / "staff.csv").write_text("id,소개,메모\ns1,등산을 좋아하는 개발자,징계\n", "utf-8")
    command("index", "folder", "docs", "--user-dictionary", "words.txt", "--model", "learned-model", "--concepts")
    command("index", "folder", "staff.csv", "--text-column", "소개")
    (WORKSHOP / "docs/dropped.txt").unlink()
    command("index", "folder", "docs")


def recorded_queries(ix):
    """Each query with the documents that it was made from and finds, by field."""
    parsers = {"korean": KoreanParser("korean", ix.schema), "plain": QueryParser("plain", ix.schema)}
    with ix.searcher() as searcher:
        for (kind, query), wanted in sorted(wanted_documents().items()):
            found = {
                name: sorted(wanted & {int(hit["id"]) for hit in searcher.search(parser.parse(query), limit=None)})
                for name, parser in parsers.items()
            }
            if any(found.values()):
                yield {"kind": kind, "query": query, **found}


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def main(name):
    shutil.rmtree(WORKSHOP, ignore_errors=True)
    WORKSHOP.mkdir()
    save_models()
    build_index_folder()
    records = recorded_queries(build_library_index())
    Path(f"{name}.jsonl").write_text("".join(f"{json.dumps(one, ensure_ascii=False)}\n" for one in records), "utf-8")
    with tarfile.open(f"{name}.tar.xz", "w:xz") as archive:
        for path in sorted(WORKSHOP.iterdir()):
            archive.add(path, path.name, filter=anonymous)
    shutil.rmtree(WORKSHOP)


if __name__ == "__main__":
    main(sys.argv[1])
