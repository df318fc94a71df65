"""The demo: the same queries on the sample corpus, with stock Whoosh and with whoosh-ko."""

from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text
from whoosh.fields import TEXT
from whoosh.qparser import QueryParser

from whoosh_ko import KoreanText

from .harness import searcher_over
from .searching import search
from .sources import read_documents
from .store import BODY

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
    with searcher_over(documents, KoreanText(stored=True)) as ours, searcher_over(documents, TEXT()) as stock:
        console.print(f"Indexed {len(documents)} sample documents with stock Whoosh and with whoosh-ko.\n")
        for query, point in QUERIES.items():
            stock_hits = stock.search(QueryParser(BODY, stock.schema).parse(query), limit=None)
            our_hits = search(ours, query, len(documents)).hits
            snippets = [
                Text.assemble((f"{hit.title}: ", "cyan"), hit.marked_snippet(brackets=not console.color_system))
                for hit in our_hits
            ]
            table = Table(title=f"{query}: {point}", title_justify="left", title_style="bold", expand=True)
            table.add_column(f"stock Whoosh: {len(stock_hits)}", ratio=1)
            table.add_column(f"whoosh-ko: {len(our_hits)}", ratio=3, overflow="fold")
            table.add_row("\n".join(hit["title"] for hit in stock_hits), Text("\n").join(snippets))
            console.print(table)
