"""Senses, synonyms, ranking and speed with concepts, beside scikit-learn.

python benchmarks/concepts.py DATA [senses] [splits] [synonyms] [similar] [ranking] [speed] [encoder]

`encoder` runs only if it is named, and needs sentence-transformers.
"""

import random
import resource
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import numpy as np
from corpora import paragraphs, texts
from held_out import documents as training_documents
from held_out import regulations, sense_examples
from ranking import MOST_QUERIES, SETS
from report import median_seconds, print_table
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from whoosh.qparser import AndGroup, OrGroup

from whoosh_ko import ConceptModel, Concepts, KoreanAnalyzer, KoreanParser, KoreanSearch
from whoosh_ko.analysis.chain import KoreanChain
from whoosh_ko.demo.evaluate.datasets import read_dataset
from whoosh_ko.demo.evaluate.harness import evaluate, korean_engine, without_syntax
from whoosh_ko.dictionaries.training.lexicon_files import rows as lexicon_rows
from whoosh_ko.korean.text.tags import NOUN
from whoosh_ko.readers.document import Document
from whoosh_ko.store import searcher_over
from whoosh_ko.store.schema import BODY, body_field

Rows = Iterator[list[str]]
Terms = list[list[str]]
CHAIN = KoreanChain(KoreanAnalyzer())
DIMENSIONS = 300
PARAGRAPHS = 50_000
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def analysed(some_texts: list[str]) -> Terms:
    return list(CHAIN.term_lists(some_texts))


def nouns(text: str) -> list[str]:
    pairs = (pair for words in CHAIN.blocks(text) for pair in zip(words.terms, words.tags, strict=True))
    return [term for term, tag in pairs if tag == NOUN and len(term) > 1]


def senses(data: Path) -> Rows:
    corpus = analysed(training_documents(data, "krdict-examples")[0])
    models = {
        "bundled": ConceptModel.bundled(),
        "bundled with LSA": ConceptModel.bundled(corpus),
        "LSA": ConceptModel.fit(corpus),
    }
    examples = defaultdict(list)
    for word, sense, sentence in sense_examples(data):
        examples[word].append((sense, sentence.replace(word, " ")))
    for name, model in models.items():
        nearest, indices, splits = zip(*(sense_figures(model, *item) for item in examples.items()), strict=True)
        yield [f"The nearest sentence has the same sense, {name}", f"{fmean(nearest):.3f}", ""]
        yield [f"Sense groups, adjusted Rand index, {name}", f"{fmean(indices):.3f}", ""]
        yield [f"Single senses that get split, {name}", f"{np.concatenate(splits).mean():.3f}", ""]
    yield ["Sense groups by k-means", "", f"{fmean(map(index_of_k_means, examples.values())):.3f}"]


def sense_figures(model: ConceptModel, word: str, pairs: list[tuple[str, str]]) -> tuple[float, float, list[bool]]:
    truth, lists = np.array([sense for sense, _ in pairs]), analysed([sentence for _, sentence in pairs])
    vectors = np.array(list(map(model.vector, lists)))
    nearest = fmean(truth[(vectors @ vectors.T - 9 * np.eye(len(truth))).argmax(axis=1)] == truth)
    groups = np.zeros(len(truth))
    for number, sense in enumerate(model.senses(word, lists)):
        groups[sense.members] = number
    singles = ([terms for terms, sense in zip(lists, truth, strict=True) if sense == label] for label in set(truth))
    return nearest, adjusted_rand_score(truth, groups), [len(model.senses(word, own)) > 1 for own in singles]


def index_of_k_means(pairs: list[tuple[str, str]]) -> float:
    truth = [sense for sense, _ in pairs]
    tf_idf = TfidfVectorizer(analyzer=list).fit_transform(analysed([sentence for _, sentence in pairs]))
    return adjusted_rand_score(truth, KMeans(len(set(truth)), n_init=10, random_state=0).fit_predict(tf_idf))


@contextmanager
def concepts_of(some_texts: list[str]) -> Iterator[Concepts]:
    """As `index --concepts` gives them."""
    documents = [Document(str(number), "", text) for number, text in enumerate(some_texts)]
    with searcher_over(documents, body_field(concepts=ConceptModel.bundled(some_texts))) as searcher:
        yield Concepts(searcher, BODY)


def splits(data: Path) -> Rows:
    chance, entries = random.Random(0), Counter(row[0] for row in lexicon_rows(data / "lexicon", "krdict"))
    drawn = (chance.sample(training_documents(data, name), 500) for name in ("gov-press", "admin-rules"))
    mix = ["\n".join(lines) for documents in drawn for lines in documents]
    commonest = [noun for noun, _ in Counter(noun for text in mix for noun in nouns(text)).most_common()]
    with concepts_of(mix) as concepts:
        box = KoreanSearch(concepts.searcher, BODY)
        for label, least, most, count in [("one entry", 1, 1, 200), ("several entries", 2, 99, 100)]:
            words = [noun for noun in commonest if least <= entries[noun] <= most][:count]
            split = [word for word in words if box.search(word).found[0].sense]
            yield [
                f"The {count} commonest nouns with {label}: share split",
                f"{len(split) / count:.3f}",
                " ".join(split),
            ]


def similar(data: Path) -> Rows:
    halves = [
        "\n".join(half) for lines in regulations(data) for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :])
    ]
    lists = analysed(halves)
    with concepts_of(halves) as concepts:
        ours = [[hit.docnum for hit in concepts.more_like(number, 3)] for number in range(len(halves))]
    tf_idf, lsa = (
        TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(lists).toarray(),
        lsa_vectors(lists)(lists),
    )
    peers = [
        (9 * np.eye(len(halves)) - vectors @ vectors.T).argsort(axis=1)[:, :3].tolist() for vectors in (tf_idf, lsa)
    ]
    misses = [sum(number ^ 1 not in found for number, found in enumerate(firsts)) for firsts in (ours, *peers)]
    most = [Counter(chain.from_iterable(firsts)).most_common(1)[0][1] for firsts in (ours, *peers)]
    for label, (own, by_tf_idf, by_lsa) in {"miss their other half": misses, "list the most listed one": most}.items():
        yield [f"Of {len(halves):,} halves, those that {label}", str(own), f"TF-IDF {by_tf_idf}, LSA {by_lsa}"]


def vectors_by(model: ConceptModel) -> Callable[[Terms], np.ndarray]:
    return lambda lists: np.array(list(map(model.vector, lists)))


def our_vectors(documents: Terms) -> Callable[[Terms], np.ndarray]:
    return vectors_by(ConceptModel.bundled(documents))


def bundled_vectors(_documents: Terms) -> Callable[[Terms], np.ndarray]:
    return vectors_by(ConceptModel.bundled())


def lsa_vectors(documents: Terms) -> Callable[[Terms], np.ndarray]:
    return vectors_by(ConceptModel.fit(documents, dimensions=DIMENSIONS))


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
        for fit in (our_vectors, bundled_vectors, lsa_vectors, sklearn_vectors):
            vectors_of = fit(documents)
            cosines = vectors_of([[noun] for noun in deleted]) @ vectors_of(documents).T
            for (noun, wanted), row in zip(deleted.items(), cosines, strict=True):
                top = [number for number in (-row).argsort().tolist() if noun not in changed[number]][:20]
                recalls[fit].append(len(wanted.intersection(top)) / len(wanted))
    ours, *others = map(fmean, recalls.values())
    pairs = zip(["bundled alone", "LSA alone", "scikit-learn"], others, strict=True)
    yield ["Synonym recall", f"{ours:.3f}", ", ".join(f"{name} {recall:.3f}" for name, recall in pairs)]


def ndcg_row(
    data: Path, label: str, model_for: Callable[[list[str]], ConceptModel], *, noisy: bool = False
) -> list[str]:
    figures = []
    for name in SETS:
        dataset = read_dataset(data / "retrieval" / name).sampled(MOST_QUERIES)
        dataset = dataset.with_noisy_spacing() if noisy else dataset
        model = model_for([document.whole_text for document in dataset.documents])
        figures.append(evaluate(korean_engine(body_field(concepts=model)), dataset).means.ndcg)
    return [f"nDCG@10, {label}", f"{fmean(figures):.4f}", " ".join(f"{figure:.4f}" for figure in figures)]


def ranking(data: Path) -> Rows:
    yield ndcg_row(data, "`--concepts`", ConceptModel.bundled)
    yield ndcg_row(data, "`--concepts`, noisy", ConceptModel.bundled, noisy=True)
    yield ndcg_row(data, "bundled alone", lambda _: ConceptModel.bundled())
    yield ndcg_row(data, "LSA alone", ConceptModel.fit)


def encoder(data: Path) -> Rows:
    from sentence_transformers import SentenceTransformer

    model = ConceptModel.from_encoder(SentenceTransformer(ENCODER).encode)
    yield ndcg_row(data, ENCODER, lambda _: model)


def peak_of_fitting(corpus: list[str]) -> float:
    ConceptModel.fit(corpus)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def speed(data: Path) -> Rows:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(int).result()  # A process inherits its parent's peak, so it starts before the text is read.
        corpus = paragraphs(data, PARAGRAPHS)
        peak = pool.submit(peak_of_fitting, corpus).result()
    documents = analysed(corpus)
    fits = {"ours": lambda: lsa_vectors(documents), "scikit-learn": lambda: sklearn_vectors(documents)}
    ours, peer = median_seconds(fits, passes=3).values()
    yield [
        f"Fitting {PARAGRAPHS:,} paragraphs' terms, s",
        f"{ours:.1f} ({peer / ours:.1f}x)",
        f"scikit-learn {peer:.1f}",
    ]
    yield ["Peak memory of fitting their text, MB", f"{peak:.0f}", ""]
    yield from query_speed(data, corpus, ConceptModel.bundled(documents))


def query_speed(data: Path, corpus: list[str], model: ConceptModel) -> Rows:
    chance = random.Random(0)
    questions = list(map(without_syntax, chance.sample(texts(data, "korquad", "queries"), 100)))
    lists = [own for own in map(nouns, chance.sample(corpus, 500)) if len(own) >= 3]
    keywords = [" ".join(chance.sample(own, chance.randint(1, 3))) for own in lists]
    documents = [Document(str(number), "", text) for number, text in enumerate(corpus)]

    def ask(searcher, queries: list[str], group: type, relates: bool) -> None:
        parser = KoreanParser(BODY, searcher.schema, group=group)
        concepts = Concepts(searcher, BODY) if relates and searcher is near else None
        for text in queries:
            results = searcher.search(parser.parse(text))
            if concepts and results.scored_length() < 10:
                concepts.related(text)

    with (
        searcher_over(documents, body_field(concepts=model)) as near,
        searcher_over(documents, body_field()) as plain,
    ):
        for label, *task in [
            ("Questions", questions, OrGroup, False),
            ("Keywords", keywords, AndGroup, False),
            ("Keywords, with related documents under 10 hits", keywords, AndGroup, True),
        ]:
            rivals = {searcher: partial(ask, searcher, *task) for searcher in (near, plain)}
            on, off = (1000 * seconds / len(task[0]) for seconds in median_seconds(rivals, passes=3).values())
            yield [f"{label}, ms", f"{on:.1f} ({on / off:.1f}x the time)", f"without concepts {off:.1f}"]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (senses, splits, synonyms, similar, ranking, speed, encoder)}
    rows = (row for name in sys.argv[2:] or list(parts)[:-1] for row in parts[name](Path(sys.argv[1])))
    print_table(["", "whoosh-ko", "Beside"], rows)
