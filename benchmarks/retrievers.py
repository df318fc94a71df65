"""Retrieval for RAG, beside Kiwi with rank_bm25 and with bm25s.

python benchmarks/retrievers.py DATA
"""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import bm25s
import numpy as np
from peers import CONTENT_TAGS, kiwi
from rank_bm25 import BM25Okapi
from report import print_table

from whoosh_ko import terms, terms_of_each
from whoosh_ko.demo.evaluate.datasets import read_dataset
from whoosh_ko.demo.evaluate.metrics import CUT_OFF, measure
from whoosh_ko.langchain import KoreanRetriever

# Takes a question, and gives the numbers of the best texts.
Ask = Callable[[str], Sequence[int]]
Analyse = Callable[[list[str]], list[list[str]]]


def kiwi_terms(texts: list[str]) -> list[list[str]]:
    return [
        [word.form.lower() for word in words if word.tag.partition("-")[0] in CONTENT_TAGS]
        for words in map(kiwi().tokenize, texts)
    ]


def with_our_retriever(texts: list[str]) -> Ask:
    retriever = KoreanRetriever.from_texts(texts, ids=map(str, range(len(texts))), k=CUT_OFF)
    return lambda question: [int(document.id) for document in retriever.invoke(question)]


def with_bm25s(analyse: Analyse, texts: list[str]) -> Ask:
    model = bm25s.BM25()
    model.index(analyse(texts), show_progress=False)
    return lambda question: model.retrieve(analyse([question]), k=CUT_OFF, show_progress=False).documents[0].tolist()


def with_rank_bm25(analyse: Analyse, texts: list[str]) -> Ask:
    model = BM25Okapi(analyse(texts))
    return lambda question: np.argsort(-model.get_scores(analyse([question])[0]))[:CUT_OFF].tolist()


ENGINES = {
    "`KoreanRetriever` for LangChain": with_our_retriever,
    "`terms_of_each` and bm25s": partial(with_bm25s, terms_of_each),
    "Kiwi and bm25s": partial(with_bm25s, kiwi_terms),
    "Kiwi and rank_bm25": partial(with_rank_bm25, kiwi_terms),
}


def rows(data: Path) -> Iterator[list[str]]:
    terms("정보 검색")
    kiwi_terms(["정보 검색"])
    for name in ("korquad", "koblex"):
        dataset = read_dataset(data / "retrieval" / name).sampled(1500)
        for label, build in ENGINES.items():
            start = time.perf_counter()
            ask = build([document.whole_text for document in dataset.documents])
            built = time.perf_counter()
            rankings = {query: ask(text) for query, text in dataset.queries.items()}
            milliseconds = 1000 * (time.perf_counter() - built) / len(rankings)
            ndcg = fmean(
                measure([dataset.documents[number].id for number in numbers], dataset.grades[query]).ndcg
                for query, numbers in rankings.items()
            )
            yield [name, label, f"{ndcg:.3f}", f"{built - start:.2f}", f"{milliseconds:.2f}"]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print_table(["Set", "Retriever", "nDCG@10", "Indexing, s", "A question, ms"], rows(Path(sys.argv[1])))
