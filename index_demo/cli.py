"""The `whoosh-ko` command."""

import gc
import io
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal

import click
from whoosh.index import IndexError as WhooshIndexError
from whoosh.index import LockError

import whoosh_ko
from whoosh_ko import KoreanModel, KoreanSearch, Learned, MissingExtraError, UserDictionary
from whoosh_ko.readers import ReadOptions, decode, read_sources, read_text
from whoosh_ko.store import (
    BODY,
    FolderSearch,
    IndexOptions,
    Narrowing,
    make_field,
    open_searcher,
    read_status,
    update_index,
)

from . import cluster, listings, reports, showcase, terminal
from .evaluate import datasets, harness
from .options import (
    FOLLOW_LINKS,
    LEARN,
    MODEL,
    PATH,
    PORT,
    USER_DICTIONARY,
    VARIANTS,
    narrowing_options,
    reading_options,
)

# The exit status of a run that finished, but skipped a file or met a duplicate id.
PROBLEMS = 3

_OBJECTS_A_COLLECTION = 500_000
_BUILD = "compiled" if whoosh_ko.is_compiled() else "interpreted"


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except LockError:
            message = "another process is writing to this index; try again when it has finished"
        except BrokenExecutor:
            message = "a worker process died, so nothing was indexed; run the command again"
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        except (whoosh_ko.InputError, whoosh_ko.MissingExtraError, WhooshIndexError) as error:
            message = str(error)
        raise click.ClickException(terminal.printable(message))


@click.group(cls=_Commands)
@click.version_option(package_name="whoosh-ko", message=f"%(prog)s, version %(version)s ({_BUILD})")
def main() -> None:
    """Korean search for Whoosh. Start with `whoosh-ko demo`."""
    # A run keeps several objects for each file, and looking for cycles would only walk them again and again.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


@main.command()
@click.option("--serve", "serves", is_flag=True, help="Open the sample corpus on the search page instead.")
@PORT
def demo(serves: bool, port: int) -> None:
    """Search a sample corpus beside stock Whoosh."""
    if serves:
        with showcase.sample_index() as folder:
            _serve(folder, "127.0.0.1", port, ())
    else:
        showcase.run_demo(terminal.console())


@main.command()
@click.argument("folder", metavar="INDEX", type=PATH)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@PORT
@click.option(
    "--allow-host", "names", metavar="NAME", multiple=True, help="Accept this Host header too, as of a proxy."
)
@click.option("--files", is_flag=True, help="Let the page hand out the original files.")
@VARIANTS
def serve(folder: Path, host: str, port: int, names: tuple[str, ...], files: bool, variants: bool) -> None:
    """Serve a search page and a JSON API for an index.

    Example: whoosh-ko serve my-index
    """
    _serve(folder, host, port, names, variants=variants, files=files)


def _serve(folder: Path, host: str, port: int, names: tuple[str, ...], **options: bool) -> None:
    with MissingExtraError.around_imports("serve", "the search page"):
        from .page.server import run_server
    run_server(folder, host, port, names, click.echo, **options)


@main.command()
@click.argument("folder", metavar="INDEX", type=PATH)
@click.argument("paths", metavar="[SOURCE]...", nargs=-1, type=PATH)
@reading_options
@FOLLOW_LINKS
@USER_DICTIONARY
@MODEL
@LEARN
@click.option("--concepts", is_flag=True, help="Add concepts, for better ranking, related documents and senses.")
@click.option(
    "--concept-method", type=click.Choice(["bundled", "lsa", "plsa"]), help="Implies --concepts.  [default: bundled]"
)
@click.option("--rebuild", is_flag=True, help="Fit and analyse everything again, from the stored text.")
@click.option("--prune", is_flag=True, help="Also drop what is missing, empty or not named by this run.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="Segments to build at a time.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Build on the Dask cluster with this scheduler.")
def index(
    folder: Path,
    paths: tuple[Path, ...],
    reading: ReadOptions,
    follow_links: bool | None,
    prune: bool,
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Build an index from files and folders, or bring it up to date.

    Reads text, web pages, tables, PDF, Office and Hancom files, mail, zip archives and subtitles. Every other file is
    found by its name.
    Without SOURCE, it updates the sources that the index knows. The exit status is 3 if something was skipped.

    Example: whoosh-ko index my-index notes/ articles.jsonl
    """
    with cluster.writer_options(jobs, scheduler) as writing, terminal.progress() as progress:
        report = update_index(
            folder,
            paths,
            reading=reading,
            options=IndexOptions(**options),
            follow_links=follow_links,
            prune=prune,
            progress=progress,
            **writing,
        )
    reports.print_update(report, folder)
    if report.skipped or report.duplicates:
        sys.exit(PROBLEMS)


@main.command()
@click.argument("folder", metavar="INDEX", type=PATH)
@click.option("--check", is_flag=True, help="Read the whole index, and verify every checksum.")
@click.option("--all", "lists_all", is_flag=True, help="List every file that is found by its name alone.")
def status(folder: Path, check: bool, lists_all: bool) -> None:
    """Show an index's sources, its counts and the files that could not be read.

    Example: whoosh-ko status my-index --check
    """
    reports.print_status(read_status(folder, check=check), folder, is_checked=check, lists_all=lists_all)


@main.command()
@click.argument("folder", metavar="INDEX", type=PATH)
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--limit", "-n", default=10, show_default=True, type=click.IntRange(1), help="Hits to show.")
@click.option("--json", "as_json", is_flag=True, help="Print each hit as a line of JSON.")
@narrowing_options
@click.option("--sort", type=click.Choice(["relevance", "date", "name"]), default="relevance", show_default=True)
@VARIANTS
def search(
    folder: Path,
    words: tuple[str, ...],
    limit: int,
    as_json: bool,
    narrowing: Narrowing,
    sort: Literal["relevance", "date", "name"],
    variants: bool,
) -> None:
    """Search an index. Without QUERY, ask for one query after another.

    Example: whoosh-ko search my-index 정보검색
    """
    with open_searcher(folder) as searcher:
        files = FolderSearch(searcher, variants=variants)
        for query in [" ".join(words)] if words else _typed_queries():
            listings.print_listing(files.search(query, limit, narrowing=narrowing, sort=sort), as_json=as_json)


@main.command()
@click.argument("folder", metavar="INDEX", type=PATH)
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--limit", "-n", default=10, show_default=True, type=click.IntRange(1), help="Completions to show.")
def complete(folder: Path, words: tuple[str, ...], limit: int) -> None:
    """Complete half-typed text from an index's own words.

    Example: whoosh-ko complete my-index 정ㅂ
    """
    with open_searcher(folder) as searcher:
        for completion in KoreanSearch(searcher, BODY).complete(" ".join(words), limit):
            click.echo(terminal.printable(completion))


@main.command()
@click.argument("folder", metavar="INDEX", type=PATH)
@click.argument("word", metavar="[WORD]", required=False)
@click.option("--limit", "-n", default=20, show_default=True, type=click.IntRange(1), help="Topics or words to show.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def concepts(folder: Path, word: str | None, limit: int, as_json: bool) -> None:
    """Show an index's topics, or a word's neighbours and senses.

    Example: whoosh-ko concepts my-index 피지
    """
    with open_searcher(folder) as searcher:
        if not (layer := KoreanSearch(searcher, BODY).concepts):
            raise whoosh_ko.InputError(f"{folder}: has no concepts; run `whoosh-ko index` on it with --concepts")
        if word is None:
            reports.print_topics(layer, limit, as_json=as_json)
        else:
            reports.print_word(layer, word, limit, as_json=as_json)


def _typed_queries() -> Iterator[str]:
    """On Korean Windows, a pipe brings CP949."""
    while True:
        if sys.stdin.isatty():
            click.echo("search> ", nl=False, err=True)
        if not (line := sys.stdin.buffer.readline()):
            return
        if query := decode(line, "standard input").strip():
            yield query


@main.command()
@click.argument("paths", metavar="SOURCE...", nargs=-1, required=True, type=PATH)
@click.option("--out", "folder", metavar="DIR", required=True, type=PATH, help="The folder to write the model to.")
@reading_options
@FOLLOW_LINKS
@MODEL
def learn(
    paths: tuple[Path, ...], folder: Path, reading: ReadOptions, follow_links: bool | None, model: KoreanModel | None
) -> None:
    """Learn spacing, new words and compounds from the files that `index` reads.

    Example: whoosh-ko learn reviews/ --out my-model
    """
    Learned.check_folder(folder)
    skipped: list[str] = []
    left_out: list[str] = []
    with terminal.progress() as progress:
        documents = read_sources(
            paths,
            reading,
            follow_links=bool(follow_links),
            without=folder,
            jobs=cluster.usable_cores(),
            on_unreadable=skipped.append,
            on_link=left_out.append,
            progress=progress,
        )
        first = list(islice(documents, 1))
        if skipped and not first:
            raise whoosh_ko.InputError("; ".join(skipped))
        texts = (document.whole_text for document in chain(first, documents))
        learned = whoosh_ko.learn(texts, model=model, progress=progress)
    is_saved = learned.would_write(folder)
    learned.save(folder)
    reports.print_problems(skipped, left_out)
    reports.print_learned(learned, folder, is_saved=is_saved)
    if skipped:
        sys.exit(PROBLEMS)


@main.command()
@click.argument("folder", metavar="DATASET", type=PATH)
@click.option("--noisy", is_flag=True, help="Spoil the spacing of documents and queries first.")
@click.option("--queries", "most_queries", type=click.IntRange(1), help="Ask a fixed sample of this many.")
@click.option("--worst", default=0, type=click.IntRange(0), help="List this many of the worst queries.")
@USER_DICTIONARY
@MODEL
@LEARN
@click.option("--concepts", is_flag=True, help="Rank with concepts too.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def evaluate(
    folder: Path,
    noisy: bool,
    most_queries: int | None,
    worst: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure ranking on a test collection, beside stock Whoosh.

    DATASET has BEIR's layout: corpus.jsonl, queries.jsonl, and qrels.tsv or qrels/test.tsv.

    Example: whoosh-ko evaluate my-dataset --noisy --worst 5
    """
    dataset = datasets.read_dataset(folder)
    dataset = dataset.sampled(most_queries) if most_queries else dataset
    dataset = dataset.with_noisy_spacing() if noisy else dataset
    with terminal.console(stderr=True).status("Indexing and searching"):
        texts = [document.whole_text for document in dataset.documents]
        engines = harness.korean_engine(make_field(texts, IndexOptions(**options))), harness.stock_engine()
        runs = {engine.name: harness.evaluate(engine, dataset) for engine in engines}
    reports.print_evaluation(runs, dataset, worst, as_json=as_json)


@main.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@USER_DICTIONARY
@MODEL
def analyze(words: tuple[str, ...], user_dictionary: UserDictionary | None, model: KoreanModel | None) -> None:
    """Show the terms after each stage. Terms joined by / share a position.

    Example: whoosh-ko analyze 정보검색을공부했다
    """
    analyzer = whoosh_ko.KoreanAnalyzer(user_dictionary=user_dictionary, model=model)
    for last, stage in enumerate(analyzer, 1):
        tokens = type(analyzer)(*analyzer[:last])(" ".join(words), positions=True, mode="index")
        stacks = groupby(((token.pos, token.text) for token in tokens), itemgetter(0))
        terms = " ".join("/".join(term for _, term in stack) for _, stack in stacks)
        click.echo(terminal.printable(f"{type(stage).__name__:16} {terms}"))


@main.command()
@click.argument("path", metavar="[FILE]", required=False, type=PATH)
@MODEL
def space(path: Path | None, model: KoreanModel | None) -> None:
    """Print FILE, or standard input, with its spacing corrected.

    Example: echo 먹는데이가아파요 | whoosh-ko space
    """
    is_piped = path is None or str(path) == "-"
    text = decode(sys.stdin.buffer.read(), "standard input") if is_piped else read_text(str(path))
    spaced = whoosh_ko.space(text, model=model)
    if sys.stdout.isatty():
        spaced = "".join(terminal.printable(line.expandtabs()) + "\n" for line in spaced.splitlines())
    sys.stdout.buffer.write(spaced.encode())
