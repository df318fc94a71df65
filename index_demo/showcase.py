"""The demo: the same queries on the sample corpus, with stock Whoosh and with whoosh-ko."""

from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.table import Table
from rich.text import Text
from whoosh import index
from whoosh.fields import TEXT
from whoosh.qparser import QueryParser

from .searching import search
from .sources import read_documents
from .store import BODY, add_documents, make_schema

SAMPLE = Path(__file__).parent / "sample.jsonl"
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
}


def run_demo(console: Console) -> None:
    documents = list(read_documents(SAMPLE))
    with TemporaryDirectory() as folder:
        ours = index.create_in(folder, make_schema(), "ours")
        stock = index.create_in(folder, make_schema(TEXT()), "stock")
        add_documents(ours, documents)
        add_documents(stock, documents)
        console.print(
            f"Indexed {len(documents)} sample documents twice: with stock Whoosh and with whoosh-ko.\n"
        )
        with ours.searcher() as our_searcher, stock.searcher() as stock_searcher:
            for query, point in QUERIES.items():
                stock_hits = stock_searcher.search(QueryParser(BODY, stock.schema).parse(query), limit=None)
                our_hits = search(our_searcher, query, len(documents)).hits
                table = Table(
                    title=f"{query}: {point}", title_justify="left", title_style="bold", expand=True
                )
                table.add_column(f"stock Whoosh: {len(stock_hits)}", ratio=1)
                table.add_column(f"whoosh-ko: {len(our_hits)}", ratio=3, overflow="fold")
                brackets = not console.color_system
                snippets = (
                    Text.assemble((f"{hit.title}: ", "cyan"), hit.marked_snippet(brackets=brackets))
                    for hit in our_hits
                )
                table.add_row("\n".join(hit["title"] for hit in stock_hits), Text("\n").join(snippets))
                console.print(table)
