"""python -m whoosh_ko.dictionaries.training.concepts CORPUS LEXICON OUT"""

import logging
from itertools import islice
from pathlib import Path

import click
import numpy as np

from whoosh_ko.concepts.bundled import read_space
from whoosh_ko.concepts.clusters import cluster_centres
from whoosh_ko.concepts.space import unit
from whoosh_ko.support.fingerprints import write_fingerprint

from .contrastive import fit_rows
from .corpus import HeldOut, choose_inventory, read_corpus, read_documents
from .files import write_homographs, write_space
from .homographs import entry_vectors
from .pairs import batches

# Together they keep the files under 12 MB.
_DIMENSIONS, _WORDS, _PIECES = 192, 42_000, 12_000
_BATCH = 1024
_TOPICS, _CLUSTERED_BATCHES = 128, 20
_DEFINITIONS = "krdict-definitions."
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

log = logging.getLogger(__name__)


@click.command()
@click.argument("folder", metavar="CORPUS", type=_FOLDER)
@click.argument("lexicon", type=_FOLDER)
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--without", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Lines not to learn from."
)
@click.option("--steps", default=20_000, show_default=True)
def main(folder: Path, lexicon: Path, out: Path, without: Path | None, steps: int) -> None:
    """Train the concept space on the .txt and .txt.xz files in CORPUS, and write it to OUT."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    if not (paths := sorted([*folder.glob("*.txt"), *folder.glob("*.txt.xz")])):
        raise click.ClickException(f"{folder}: has no .txt or .txt.xz file")
    log.info("analysing the corpus")
    held_out = HeldOut(without.read_text("utf-8").splitlines() if without else ())
    corpus = read_corpus(paths, held_out)
    inventory, chance = choose_inventory(corpus, _WORDS, _PIECES), np.random.default_rng(0)
    pairs = batches(corpus.lines, _BATCH, chance)
    rows = fit_rows(inventory.makeup, pairs, _DIMENSIONS, steps, chance)
    texts = np.vstack([(counts.sqrt() @ inventory.makeup) @ rows for counts in islice(pairs, _CLUSTERED_BATCHES)])
    out.mkdir(parents=True, exist_ok=True)
    write_space(out, corpus, inventory, rows, cluster_centres(unit(texts), _TOPICS, 0))
    log.info("placing the entries of homographs")
    definitions = [
        line
        for path in paths
        if path.name.startswith(_DEFINITIONS)
        for document in read_documents(path, held_out)
        for line in document
    ]
    write_homographs(out, entry_vectors(lexicon, definitions, read_space(out)))
    write_fingerprint(out)


if __name__ == "__main__":
    main()
