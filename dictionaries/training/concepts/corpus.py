"""Reads the training text into numbered terms."""

import lzma
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate, chain, islice, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from whoosh_ko.analysis.chain import KoreanChain
from whoosh_ko.analysis.components import KoreanAnalyzer
from whoosh_ko.concepts.word_pieces import pieces_of
from whoosh_ko.support.runs import edges_of
from whoosh_ko.support.term_numbers import Vocabulary

from .pairs import Lines

_SIGNS = re.compile(r"\W+")
_SENTENCE_ENDS = re.compile(r"(?<=[.?!]) ")
# A file with more lines a document than this is a list of sentences.
_LONGEST_DOCUMENT = 1000
_COMMONEST_SHARED = 0.02  # uses a line
_NUMBER = re.compile(r"[\d.,]+|\d{3}.*")


class Corpus(NamedTuple):
    terms: list[str]
    line_counts: np.ndarray  # of each term
    lines: Lines


class Inventory(NamedTuple):
    """What gets a row: the commonest words, and then the commonest pieces."""

    words: list[int]  # the numbers of their terms
    pieces: list[str]
    makeup: sparse.csr_array  # how much of each row each term has


class HeldOut:
    """Lines not to learn from, whatever their spaces and signs, also where one is a sentence of a longer line."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._letters = {_SIGNS.sub("", line) for line in lines} - {""}

    def covers(self, line: str) -> bool:
        return any(_SIGNS.sub("", part) in self._letters for part in [line, *_SENTENCE_ENDS.split(line)])


def read_documents(path: Path, held_out: HeldOut) -> list[list[str]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        return [[line for line in part.splitlines() if not held_out.covers(line)] for part in file.read().split("\n\n")]


def read_corpus(paths: list[Path], held_out: HeldOut) -> Corpus:
    with ProcessPoolExecutor() as pool:
        files = list(pool.map(_analysed, paths, repeat(held_out)))
    lines = [line.split("\t") for documents in files for document in documents for line in document]
    vocabulary = Vocabulary()
    terms = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(lines)), np.int32)
    line_counts = Counter(chain.from_iterable(map(set, lines)))
    sizes = [len(document) for documents in files for document in documents]
    file_edges = np.array([*accumulate((sum(map(len, documents)) for documents in files), initial=0)])
    numbered = Lines(terms, edges_of(np.array(list(map(len, lines)))), np.arange(len(sizes)).repeat(sizes), file_edges)
    return Corpus(list(vocabulary), np.array([line_counts[term] for term in vocabulary]), numbered)


def _analysed(path: Path, held_out: HeldOut) -> list[list[str]]:
    """Each document's lines, each as its terms with tabs between them."""
    documents = read_documents(path, held_out)
    term_lists = KoreanChain(KoreanAnalyzer()).term_lists(chain.from_iterable(documents))
    analysed = ([term for term in terms if not _NUMBER.fullmatch(term)] for terms in term_lists)
    groups = [list(filter(None, islice(analysed, len(document)))) for document in documents]
    if sum(map(len, groups)) > _LONGEST_DOCUMENT * len(groups):
        groups = [run for group in groups for run in _runs_sharing_a_word(group)]
    return [list(map("\t".join, group)) for group in groups]


def _runs_sharing_a_word(lines: list[list[str]]) -> Iterator[list[list[str]]]:
    """In a list of sentences, those belong together, as a dictionary's examples of one entry do."""
    counts = Counter(chain.from_iterable(lines))
    run: list[list[str]] = []
    for terms in lines:
        if run and all(counts[term] > _COMMONEST_SHARED * len(lines) for term in set(terms) & set(run[-1])):
            yield run
            run = []
        run.append(terms)
    yield run


def choose_inventory(corpus: Corpus, word_count: int, piece_count: int) -> Inventory:
    words = (-corpus.line_counts).argsort(kind="stable")[:word_count].tolist()
    own_rows = {term: row for row, term in enumerate(words)}
    # Pieces serve the words without a row of their own, the more the more of those have them.
    worths: Counter[str] = Counter()
    for number, (term, count) in enumerate(zip(corpus.terms, corpus.line_counts.tolist(), strict=True)):
        for piece in pieces_of(term):
            worths[piece] += 1 if number in own_rows else count
    piece_rows = {piece: row for row, (piece, _) in enumerate(worths.most_common(piece_count), len(words))}
    entries = []
    for number, term in enumerate(corpus.terms):
        rows = [piece_rows[piece] for piece in pieces_of(term) if piece in piece_rows]
        entries += [(len(rows) ** -0.5, number, row) for row in rows]
        entries += [(1, number, own_rows[number])] if number in own_rows else []
    shares, terms, columns = zip(*entries, strict=True)
    shape = len(corpus.terms), len(words) + len(piece_rows)
    return Inventory(words, list(piece_rows), sparse.csr_array((shares, (terms, columns)), shape, np.float32))
