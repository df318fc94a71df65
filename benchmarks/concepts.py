"""Senses, synonyms, ranking and speed with concepts, beside gensim and scikit-learn.

python benchmarks/concepts.py DATA [senses] [synonyms] [ranking] [speed]
"""

import lzma
import random
import resource
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import numpy as np
from corpora import paragraphs, texts
from gensim import corpora, matutils, models
from ranking import MOST_QUERIES, SETS
from report import median_seconds, print_table
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from whoosh.qparser import AndGroup, OrGroup

from whoosh_ko import ConceptModel, Concepts, KoreanAnalyzer, KoreanParser
from whoosh_ko.analysis.chain import KoreanChain
from whoosh_ko.demo.evaluate.datasets import read_dataset
from whoosh_ko.demo.evaluate.harness import evaluate, korean_engine, without_syntax
from whoosh_ko.korean.text.tags import NOUN
from whoosh_ko.readers.document import Document
from whoosh_ko.store import searcher_over
from whoosh_ko.store.schema import BODY, body_field

Rows = Iterator[list[str]]
Terms = list[list[str]]
CHAIN = KoreanChain(KoreanAnalyzer())
DIMENSIONS = 300
PARAGRAPHS = 50_000


def analysed(some_texts: list[str]) -> Terms:
    return list(CHAIN.term_lists(some_texts))


def nouns(text: str) -> list[str]:
    pairs = (pair for words in CHAIN.blocks(text) for pair in zip(words.terms, words.tags, strict=True))
    return [term for term, tag in pairs if tag == NOUN and len(term) > 1]


def senses(data: Path) -> Rows:
    model = ConceptModel.fit(lzma.decompress((data / "train/krdict-examples.txt.xz").read_bytes()).decode().split("\n"))
    examples = defaultdict(list)
    for line in (data / "senses/homographs.tsv").read_text("utf-8").splitlines()[1:]:
        word, sense, sentence = line.split("\t")
        examples[word].append((sense, sentence.replace(word, " ")))
    nearest, ours, k_means, splits = [], [], [], []
    for word, pairs in examples.items():
        truth, sentences = np.array([sense for sense, _ in pairs]), [sentence for _, sentence in pairs]
        vectors = np.array([model.vector(sentence) for sentence in sentences])
        nearest.append(fmean(truth[(vectors @ vectors.T - 9 * np.eye(len(truth))).argmax(axis=1)] == truth))
        groups = np.zeros(len(truth))
        for number, sense in enumerate(model.senses(word, sentences)):
            groups[sense.members] = number
        ours.append(adjusted_rand_score(truth, groups))
        tf_idf = TfidfVectorizer(analyzer=list).fit_transform(analysed(sentences))
        k_means.append(
            adjusted_rand_score(truth, KMeans(len(set(truth)), n_init=10, random_state=0).fit_predict(tf_idf))
        )
        for label in sorted(set(truth)):
            own = [sentence for sense, sentence in pairs if sense == label]
            splits.append((len(own), len(model.senses(word, own)) > 1))
    yield ["The nearest sentence has the same sense", f"{fmean(nearest):.3f}", ""]
    yield ["Sense groups, adjusted Rand index", f"{fmean(ours):.3f}", f"k-means {fmean(k_means):.3f}"]
    yield ["Single senses that get split", f"{fmean(split for _, split in splits):.3f}", ""]
    yield ["- of eight or more sentences", f"{fmean(split for size, split in splits if size >= 8):.3f}", ""]


def our_vectors(documents: Terms) -> Callable[[Terms], np.ndarray]:
    model = ConceptModel.fit(documents, dimensions=DIMENSIONS)
    return lambda lists: np.array(list(map(model.vector, lists)))


def gensim_vectors(documents: Terms) -> Callable[[Terms], np.ndarray]:
    words = corpora.Dictionary(documents)
    tf_idf = models.TfidfModel(dictionary=words)
    lsi = models.LsiModel(tf_idf[list(map(words.doc2bow, documents))], DIMENSIONS, words, random_seed=0)
    return lambda lists: normalize(matutils.corpus2dense(lsi[tf_idf[list(map(words.doc2bow, lists))]], DIMENSIONS).T)


def sklearn_vectors(documents: Terms) -> Callable[[Terms], np.ndarray]:
    steps = TfidfVectorizer(analyzer=list, sublinear_tf=True), TruncatedSVD(DIMENSIONS, random_state=0)
    pipeline = make_pipeline(*steps).fit(documents)
    return lambda lists: normalize(pipeline.transform(lists))


def synonyms(data: Path) -> Rows:
    originals = [doc.whole_text for doc in read_dataset(data / "retrieval/korquad").documents]
    own_nouns = [set(nouns(text)) for text in originals]
    counts = Counter(noun for own in own_nouns for noun in own)
    recalls = defaultdict(list)
    for seed in range(3):
        chance, changed, deleted = random.Random(seed), list(originals), {}
        for noun in chance.sample(sorted(noun for noun, count in counts.items() if 10 <= count <= 40), 100):
            holders = [number for number, own in enumerate(own_nouns) if noun in own]
            deleted[noun] = set(chance.sample(holders, len(holders) // 2))
            for number in deleted[noun]:
                changed[number] = changed[number].replace(noun, " ")
        documents = analysed(changed)
        for fit in (our_vectors, gensim_vectors, sklearn_vectors):
            vectors_of = fit(documents)
            cosines = vectors_of([[noun] for noun in deleted]) @ vectors_of(documents).T
            for (noun, wanted), row in zip(deleted.items(), cosines, strict=True):
                top = [number for number in (-row).argsort().tolist() if noun not in changed[number]][:20]
                recalls[fit].append(len(wanted.intersection(top)) / len(wanted))
    ours, gensim, sklearn = map(fmean, recalls.values())
    yield ["Synonym recall", f"{ours:.3f}", f"gensim {gensim:.3f}, scikit-learn {sklearn:.3f}"]


def ranking(data: Path) -> Rows:
    for name in SETS:
        dataset = read_dataset(data / "retrieval" / name).sampled(MOST_QUERIES)
        model = ConceptModel.fit(document.whole_text for document in dataset.documents)
        on, off = (
            evaluate(korean_engine(body_field(concepts=concepts)), dataset).means.ndcg for concepts in (model, None)
        )
        yield [f"nDCG@10, {name}", f"{on:.4f}", f"without concepts {off:.4f}"]


def peak_of_fitting(corpus: list[str]) -> float:
    ConceptModel.fit(corpus)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def speed(data: Path) -> Rows:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(int).result()  # A process inherits its parent's peak, so it starts before the text is read.
        corpus = paragraphs(data, PARAGRAPHS)
        peak = pool.submit(peak_of_fitting, corpus).result()
    documents = analysed(corpus)
    fits = {"ours": lambda: our_vectors(documents), "gensim": lambda: gensim_vectors(documents)}
    ours, gensim = median_seconds(fits, passes=3).values()
    yield [f"Fitting {PARAGRAPHS:,} paragraphs' terms, s", f"{ours:.1f} ({gensim / ours:.1f}x)", f"gensim {gensim:.1f}"]
    yield ["Peak memory of fitting their text, MB", f"{peak:.0f}", ""]
    yield from query_speed(data, corpus, ConceptModel.fit(documents))


def query_speed(data: Path, corpus: list[str], model: ConceptModel) -> Rows:
    chance = random.Random(0)
    questions = list(map(without_syntax, chance.sample(texts(data, "korquad", "queries"), 100)))
    lists = [own for own in map(nouns, chance.sample(corpus, 500)) if len(own) >= 3]
    keywords = [" ".join(chance.sample(own, chance.randint(1, 3))) for own in lists]
    documents = [Document(str(number), "", text) for number, text in enumerate(corpus)]

    def ask(searcher, queries: list[str], group: type) -> None:
        parser = KoreanParser(BODY, searcher.schema, group=group)
        for text in queries:
            results = searcher.search(parser.parse(text))
            if searcher is near and results.scored_length() < 10:
                Concepts(searcher, BODY).related(text)

    with (
        searcher_over(documents, body_field(concepts=model)) as near,
        searcher_over(documents, body_field()) as plain,
    ):
        for label, queries, group in [("Questions", questions, OrGroup), ("Keywords", keywords, AndGroup)]:
            rivals = {searcher: lambda s=searcher, q=queries, g=group: ask(s, q, g) for searcher in (near, plain)}
            on, off = (1000 * seconds / len(queries) for seconds in median_seconds(rivals, passes=1).values())
            yield [f"{label}, ms", f"{on:.1f} ({on / off:.1f}x the time)", f"without concepts {off:.1f}"]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (senses, synonyms, ranking, speed)}
    rows = (row for name in sys.argv[2:] or parts for row in parts[name](Path(sys.argv[1])))
    print_table(["", "whoosh-ko", "Beside"], rows)
