"""The demo: the same queries on the sample corpus, with stock Whoosh and with whoosh-ko."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.table import Table
from rich.text import Text
from whoosh.fields import TEXT
from whoosh.qparser import QueryParser

from whoosh_ko import KoreanSearch, KoreanText
from whoosh_ko.readers import Document, read_documents
from whoosh_ko.store import (
    BODY,
    IndexOptions,
    ListedHit,
    as_document,
    list_hits,
    make_field,
    searcher_over,
    update_index,
)

from . import listings, terminal

SAMPLE = Path(__file__).parent / "sample.jsonl"
# Concepts need several documents on each subject.
MEANINGS = Path(__file__).parent / "meanings.jsonl"
_RELATED_SHOWN = 4
QUERIES = {
    "정보검색": "a compound, however it is spaced",
    "비밀번호 변경": "documents with missing and misplaced spaces",
    "지갑을잃어버렸어요": "a query without spaces",
    "학교": "particles are dropped",
    "걷다": "길을 걸었다 is 걷다, 전화를 걸었다 is not",
    "보험": "a part of a compound",
    "자전": "but not the 자전 in 자전거",
    "50,000원": "an amount in any spelling",
    "역사": "Hanja by its reading",
    "ㄱㅊㅉㄱ": "initial consonants",
    "wjdqhrjator": "the wrong keyboard mode",
}
CONCEPT_QUERIES = {
    "승용차": "concepts find 자동차 too",
    "피지": "and tell Fiji from sebum",
}


def sample_texts() -> list[str]:
    return [document.whole_text for path in (SAMPLE, MEANINGS) for document in read_documents(path)]


def run_demo(console: Console) -> None:
    documents = list(read_documents(SAMPLE))
    console.print(f"Indexing {len(documents)} sample documents with stock Whoosh and with whoosh-ko.\n")
    _compare(console, documents, make_field([], IndexOptions()), QUERIES)
    documents += read_documents(MEANINGS)
    console.print(f"\nAdding concepts, on {len(documents)} documents.\n")
    _compare(console, documents, make_field(sample_texts(), IndexOptions(concepts=True)), CONCEPT_QUERIES)


@contextmanager
def sample_index() -> Iterator[Path]:
    with TemporaryDirectory(prefix="whoosh-ko-") as folder:
        update_index(folder, [SAMPLE, MEANINGS], options=IndexOptions(concepts=True))
        yield Path(folder)


def _compare(console: Console, documents: list[Document], field: KoreanText, queries: dict[str, str]) -> None:
    with searcher_over(documents, field) as ours, searcher_over(documents, TEXT(stored=True)) as stock:
        box = KoreanSearch(ours, BODY)
        for query, point in queries.items():
            stock_hits = stock.search(QueryParser(BODY, stock.schema).parse(query), limit=None)
            answer = box.search(query, len(documents))
            our_hits = list_hits(answer.found[: answer.total + _RELATED_SHOWN])
            table = Table(title=f"{query}: {point}", title_justify="left", title_style="bold", expand=True)
            table.add_column(f"stock Whoosh: {len(stock_hits)}", ratio=1)
            table.add_column(f"whoosh-ko: {len(our_hits)}", ratio=3, overflow="fold")
            titles = "\n".join(as_document(hit).title for hit in stock_hits)
            table.add_row(titles, Text("\n").join(_lines(our_hits, brackets=not console.color_system)))
            console.print(table)


def _lines(hits: list[ListedHit], *, brackets: bool) -> Iterator[Text]:
    for group, members in groupby(hits, listings.group_of):
        if group != listings.group_of(hits[0]) or hits[0].sense:
            yield Text(group, "bold magenta")
        for hit in members:
            yield Text.assemble(
                (f"{hit.title}: ", "cyan"), terminal.marked(hit.snippet, hit.highlights, brackets=brackets)
            )
