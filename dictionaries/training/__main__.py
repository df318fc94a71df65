"""python -m whoosh_ko.dictionaries.training CORPUS OUT"""

import gc
import logging
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

import click
from threadpoolctl import threadpool_limits

from whoosh_ko.support.fingerprints import write_fingerprint

from . import model_files
from .bigrams import count_pair_scores
from .counts import count_nouns, passages
from .examples import Sampler, as_letters
from .fit import fit_network
from .hanja_list import hanja_sounds
from .keywords import keyword_lines
from .labels import LabelledLine, label_file
from .mecab_dictionary import read_entries
from .noun_list import NounList, dictionary_nouns
from .tag_limits import tag_limits
from .teacher import analyse_corpus
from .verb_list import verb_entries

_BADLY_SPACED = "noisy-"
_SEED = 0
# How often an epoch reads a file, if not once. Official prose is plentiful and repeats itself; talk is scarce.
_WEIGHTS = {
    "admin-rules": 0.4,
    "chatbot": 3,
    "constitutional-court": 0.5,
    "dotnet-docs": 0.5,
    "gov-press": 0.5,
    "koconovel": 1.5,
    "kornlu": 2,
    "krdict-examples": 1.5,
    "krdict-phrases": 0.7,
    "naver-square-kosbi": 2,
    "tatoeba": 2,
    "treaties": 0.5,
}

log = logging.getLogger(__name__)


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--cache", default="build/morphemes", show_default=True, type=click.Path(path_type=Path))
@click.option("--epochs", default=1, show_default=True)
def main(corpus: Path, out: Path, cache: Path, epochs: int) -> None:
    """Train a model on the .txt and .txt.xz files in CORPUS, and write it to OUT."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    gc.disable()  # Millions of small objects live to the end, and collecting would only walk them.
    log.info("analysing the corpus with Kiwi")
    try:
        paths = analyse_corpus(corpus, cache)
    except FileNotFoundError as error:
        raise click.ClickException(str(error)) from None

    log.info("labelling words")
    entries = list(read_entries())
    dictionary = dictionary_nouns(entries)
    common_nouns = {word for word, entry in dictionary.items() if entry.tag == "NNG"}
    with ProcessPoolExecutor() as pool:
        files = dict(zip((path.stem for path in paths), pool.map(label_file, paths, repeat(common_nouns)), strict=True))
    lines = [line for file in files.values() for line in file]
    well_spaced = [line for name, file in files.items() if not name.startswith(_BADLY_SPACED) for line in file]

    log.info("building the word lists")
    counts = count_nouns(well_spaced)
    nouns = NounList(dictionary, counts)
    out.mkdir(parents=True, exist_ok=True)
    model_files.write_nouns(out, nouns.entries(passages(lines)))
    model_files.write_compounds(out, nouns.compounds(), [line.text.replace(" ", "") for line in lines[::20]])
    model_files.write_verbs(out, verb_entries(lines, entries))
    model_files.write_hanja(out, hanja_sounds(entries, (line.text for line in lines)))

    log.info("training the network")
    _train(files, keyword_lines(well_spaced, counts.nouns, _SEED), nouns, epochs, out)
    write_fingerprint(out)


def _train(
    files: dict[str, list[LabelledLine]],
    keywords: list[LabelledLine],
    nouns: NounList,
    epochs: int,
    out: Path,
) -> None:
    letters = {name: as_letters(file, nouns.cuts, not name.startswith(_BADLY_SPACED)) for name, file in files.items()}
    pair_scores = count_pair_scores(letters[name] for name in files if not name.startswith(_BADLY_SPACED))
    sources = [(letters[name], _WEIGHTS.get(name, 1)) for name in files]
    sampler = Sampler([*sources, (as_letters(keywords, nouns.cuts, True), 1)], nouns.words, _SEED)
    with threadpool_limits(1):
        network = fit_network(sampler, pair_scores, tag_limits(letters.values()), epochs, _SEED)
    model_files.write_network(out, network, pair_scores)


if __name__ == "__main__":
    main()
