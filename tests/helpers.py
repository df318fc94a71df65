import json
import os
from pathlib import Path

import pytest
from hypothesis import strategies as st
from whoosh.fields import Schema
from whoosh.filedb.filestore import RamStorage
from whoosh.highlight import Formatter

from whoosh_ko import KoreanAnalyzer, KoreanParser, KoreanText
from whoosh_ko.demo.showcase import MEANINGS, SAMPLE

SENTENCES = [json.loads(line)["text"] for line in SAMPLE.read_text("utf-8").splitlines()]
SUBJECTS = {
    record["id"]: f"{record['title']}\n\n{record['text']}"
    for record in map(json.loads, MEANINGS.read_bytes().splitlines())
}
WORDS = sorted({word.strip(".") for sentence in SENTENCES for word in sentence.split()})
_AWKWARD = [
    *" \n\t\0\r.,+#@·'\"(?",
    *[
        "\u200b",
        "\xad",
        "\u0301",
        "\u1112\u1161\u11ab",
        "\u11ab",
        "\ud800",
        "\u3000",
        "\n\n",
        "²",
        "İ",
        "ß",
        "ﷺ",
    ],
    *[
        "㎏",
        "ＡＢ",
        "歷史",
        "率",
        "𠀀",
        "😀",
        "ㅋㅋ",
        "C++",
        "s24",
        "15,000",
        "3.14",
        "오만",
        "2천",
        "억",
        "원",
        "http://a.kr/",
    ],
]
# Korean words run together with everything that normalisation or tokenising might trip over.
texts = st.lists(
    st.one_of(st.sampled_from(WORDS), st.sampled_from(_AWKWARD), st.just(" "), st.characters()), max_size=25
).map("".join)
storable_texts = texts.map(lambda text: text.encode(errors="replace").decode())
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, limits and links")


def write_records(records, name="records.jsonl", encoding="utf-8"):
    Path(name).write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding)
    return name


def hits(run, query, *options):
    return [json.loads(line) for line in run("search", "ix", query, "--json", *options).stdout.splitlines()]


def titles(run, query):
    return "".join(sorted(hit["title"] for hit in hits(run, query, "-n", 99)))


def assert_fails(result, message):
    assert result.exit_code == 1
    [line] = result.stderr.strip().splitlines()
    assert message in line


def tokens(text, analyzer=None, **options):
    stream = (analyzer or KoreanAnalyzer())(text, **{"positions": True, "chars": True, "mode": "index", **options})
    return [(token.text, token.pos, token.startchar, token.endchar) for token in stream]


def terms(text, analyzer=None, **options):
    return [term for term, *_ in tokens(text, analyzer, **options)]


def index_of(documents, field=None):
    index = RamStorage().create_index(Schema(body=field or KoreanText(stored=True)))
    with index.writer() as writer:
        for text in documents:
            writer.add_document(body=text)
    return index


def found(index, query, parser=KoreanParser, **options):
    """The matching documents, the best first."""
    with index.searcher() as searcher:
        return [
            hit["body"] for hit in searcher.search(parser("body", index.schema, **options).parse(query), limit=None)
        ]


def highlighted(index, query, parser=KoreanParser, highlighter=None, **options):
    with index.searcher() as searcher:
        results = searcher.search(parser("body", index.schema).parse(query), **options)
        results.highlighter = highlighter or results.highlighter
        results.formatter = _Brackets()
        return results[0].highlights("body")


class _Brackets(Formatter):
    def format_token(self, text, token, replace=False):
        return f"[{text[token.startchar : token.endchar]}]"
