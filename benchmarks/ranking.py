"""Ranking and matching inside Whoosh, beside MeCab-ko, Nori and Kiwi.

python benchmarks/ranking.py DATA [ours] [peers] [stock_parser] [own_words] [respaced]
"""

import random
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

from peers import KiwiTokenizer, MecabTokenizer, NoriTokenizer
from report import print_table
from whoosh.fields import TEXT, Schema
from whoosh.qparser import OrGroup, QueryParser
from whoosh.query import And, Or, Query, Term

from whoosh_ko import KoreanAnalyzer, KoreanParser, KoreanText
from whoosh_ko.demo.evaluate.datasets import read_dataset
from whoosh_ko.demo.evaluate.harness import Engine, evaluate, korean_engine, without_syntax
from whoosh_ko.search.queries import KoreanQuery
from whoosh_ko.store import searcher_over
from whoosh_ko.store.schema import BODY

Rows = Iterator[list[str]]
SETS = ["korquad", "koblex", "klue-sts", "klue-nli", "parakqc"]
MOST_QUERIES = 1500
OWN_WORD_QUERIES = 1000


# `KoreanQuery` gives the peers Whoosh's scores without the hits that its pruning loses.
def analysed_whole(schema: Schema, group: type = Or) -> Callable[[str], Query]:
    return lambda text: KoreanQuery(group([Term(BODY, term) for term in sorted(set(schema[BODY].process_text(text)))]))


def word_by_word(schema: Schema) -> Callable[[str], Query]:
    parser = QueryParser(BODY, schema, group=OrGroup)
    return lambda text: KoreanQuery(parser.parse(text))


def ndcg_rows(data: Path, *engines: Engine) -> Rows:
    clean = [read_dataset(data / "retrieval" / name).sampled(MOST_QUERIES) for name in SETS]
    for label, sets in [("", clean), (", noisy", [dataset.with_noisy_spacing() for dataset in clean])]:
        for engine in engines:
            yield row(f"nDCG@10{label}: {engine.name}", [evaluate(engine, dataset).means.ndcg for dataset in sets])


def row(label: str, values: list[float]) -> list[str]:
    return [label, *(f"{value:.3f}" for value in [*values, fmean(values)])]


def ours(data: Path) -> Rows:
    return ndcg_rows(data, korean_engine())


def peers(data: Path) -> Rows:
    tokenizers = {"MeCab-ko": MecabTokenizer(), "Nori": NoriTokenizer(), "Kiwi": KiwiTokenizer()}
    return ndcg_rows(data, *(Engine(name, TEXT(tokenizer), analysed_whole) for name, tokenizer in tokenizers.items()))


def stock_parser(data: Path) -> Rows:
    analyzers = {"`KoreanAnalyzer`": KoreanAnalyzer(), "MeCab-ko": MecabTokenizer()}
    engines = (Engine(f"{name}, stock parser", TEXT(analyzer), word_by_word) for name, analyzer in analyzers.items())
    return ndcg_rows(data, *engines)


def copied_words(texts: list[str]) -> Iterator[tuple[int, str]]:
    chance = random.Random(0)
    while True:
        number = chance.randrange(len(texts))
        words = texts[number].split()
        start = chance.randrange(len(words))
        copied = " ".join(words[start : start + chance.randint(1, 3)])
        if re.fullmatch("[가-힣 ]+", copied):
            yield number, copied


def own_words(data: Path) -> Rows:
    for engine in (
        Engine("whoosh-ko", KoreanText(), lambda schema: KoreanParser(BODY, schema).parse),
        Engine("MeCab-ko", TEXT(MecabTokenizer()), partial(analysed_whole, group=And)),
    ):
        shares: dict[str, list[float]] = {" ": [], "": []}
        for name in SETS:
            documents = read_dataset(data / "retrieval" / name).documents
            copies = copied_words([document.text for document in documents])
            queries = [next(copies) for _ in range(OWN_WORD_QUERIES)]
            with searcher_over(documents, engine.field) as searcher:
                parse = engine.make_parse(searcher.schema)
                for space, found in shares.items():
                    hits = (
                        number in searcher.docs_for_query(parse(text.replace(" ", space))) for number, text in queries
                    )
                    found.append(fmean(hits))
        yield row(f"Own words: {engine.name}", shares[" "])
        yield row(f"Own words, spaces removed: {engine.name}", shares[""])


def respaced(data: Path) -> Rows:
    shares = []
    for name in SETS:
        dataset = read_dataset(data / "retrieval" / name).sampled(MOST_QUERIES)
        with searcher_over(dataset.documents, KoreanText()) as searcher:
            parse = KoreanParser(BODY, searcher.schema, group=OrGroup).parse
            tops = [
                [[hit.docnum for hit in searcher.search(parse(text.replace(" ", space)))] for space in (" ", "")]
                for text in map(without_syntax, dataset.queries.values())
            ]
        shares.append(fmean(spaced == unspaced for spaced, unspaced in tops))
    yield row("Same top 10 with the query's spaces removed: whoosh-ko", shares)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (ours, peers, stock_parser, own_words, respaced)}
    print_table(["", *SETS, "mean"], (row for name in sys.argv[2:] or parts for row in parts[name](Path(sys.argv[1]))))
