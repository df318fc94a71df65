"""The `whoosh-ko` command."""

import io
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import click
from rich.progress import Progress
from whoosh.index import IndexError as WhooshIndexError
from whoosh.index import LockError

import whoosh_ko
from whoosh_ko import UserDictionary
from whoosh_ko.decoding import decode

from . import cluster, datasets, harness, reports, searching, showcase, sources, store, terminal

_PATH = click.Path(path_type=Path)
_USER_DICTIONARY = click.option(
    "--user-dictionary",
    metavar="FILE",
    callback=lambda _context, _option, path: None if path is None else UserDictionary(path),
    help="Words, compounds and synonyms that overrule the model.",
)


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
        except (whoosh_ko.InputError, whoosh_ko.ModelMismatchError, WhooshIndexError) as error:
            message = str(error)
        raise click.ClickException(terminal.printable(message))


@click.group(cls=_Commands)
@click.version_option(package_name="whoosh-ko")
def main() -> None:
    """Korean search for Whoosh. Start with `whoosh-ko demo`."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


@main.command()
def demo() -> None:
    """Search a sample corpus beside stock Whoosh."""
    showcase.run_demo(terminal.console())


@main.command()
@click.argument("folder", metavar="INDEX", type=_PATH)
@click.argument("paths", metavar="SOURCE...", nargs=-1, required=True, type=_PATH)
@_USER_DICTIONARY
@click.option("--jobs", "-j", type=click.IntRange(1), help="Segments to build at a time.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Build on the Dask cluster with this scheduler.")
def index(
    folder: Path,
    paths: tuple[Path, ...],
    user_dictionary: UserDictionary | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Build or update an index from files and folders.

    Reads .txt, .md and .jsonl (`id` or `_id`, `text`, and an optional `title`).

    Example: whoosh-ko index my-index notes/ articles.jsonl
    """
    files = sources.find_files(paths)
    console = terminal.console(stderr=True)
    with (
        cluster.writer_options(jobs, scheduler) as options,
        store.index_to_fill(folder, user_dictionary) as target,
        Progress(console=console, transient=True) as progress,
    ):
        task = progress.add_task("Indexing", total=sum(path.stat().st_size for path in files))

        def documents() -> Iterator[sources.Document]:
            for path in files:
                for document in sources.read_documents(path):
                    yield document
                    progress.advance(task, document.size)
            progress.remove_task(task)
            progress.add_task("Writing", total=None)

        count = store.add_documents(target, documents(), **options)
    click.echo(terminal.printable(f"Indexed {count:,} document{'s' * (count != 1)} in {folder}."))


@main.command()
@click.argument("folder", metavar="INDEX", type=_PATH)
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--limit", "-n", default=10, show_default=True, type=click.IntRange(1), help="Hits to show.")
@click.option("--json", "as_json", is_flag=True, help="Print each hit as a line of JSON.")
def search(folder: Path, words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Search an index. Without QUERY, ask for one query after another.

    Example: whoosh-ko search my-index 정보검색
    """
    with store.open_index(folder).searcher() as searcher:
        for query in [" ".join(words)] if words else _typed_queries():
            reports.print_answer(searching.search(searcher, query, limit), as_json=as_json)


def _typed_queries() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            click.echo("search> ", nl=False, err=True)
        if not (line := sys.stdin.readline()):
            return
        if line.strip():
            yield line.strip()


@main.command()
@click.argument("folder", metavar="DATASET", type=_PATH)
@click.option("--noisy", is_flag=True, help="Spoil the spacing of documents and queries first.")
@click.option("--queries", "most_queries", type=click.IntRange(1), help="Ask a fixed sample of this many.")
@click.option("--worst", default=0, type=click.IntRange(0), help="List this many of the worst queries.")
@_USER_DICTIONARY
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def evaluate(
    folder: Path,
    noisy: bool,
    most_queries: int | None,
    worst: int,
    user_dictionary: UserDictionary | None,
    as_json: bool,
) -> None:
    """Measure ranking on a test collection, beside stock Whoosh.

    DATASET has BEIR's layout: corpus.jsonl, queries.jsonl, and qrels.tsv or qrels/test.tsv.

    Example: whoosh-ko evaluate my-dataset --noisy --worst 5
    """
    dataset = datasets.read_dataset(folder)
    dataset = dataset.sampled(most_queries) if most_queries else dataset
    dataset = dataset.with_noisy_spacing() if noisy else dataset
    engines = harness.korean_engine(user_dictionary), harness.stock_engine()
    with terminal.console(stderr=True).status("Indexing and searching"):
        runs = {engine.name: harness.evaluate(engine, dataset) for engine in engines}
    reports.print_evaluation(runs, dataset, worst, as_json=as_json)


@main.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
def analyze(words: tuple[str, ...]) -> None:
    """Show the terms after each stage. Terms joined by / share a position.

    Example: whoosh-ko analyze 정보검색을공부했다
    """
    chain = whoosh_ko.KoreanAnalyzer()
    for last, stage in enumerate(chain, 1):
        tokens = type(chain)(*chain[:last])(" ".join(words), positions=True, mode="index")
        stacks = groupby(((token.pos, token.text) for token in tokens), itemgetter(0))
        terms = " ".join("/".join(term for _, term in stack) for _, stack in stacks)
        click.echo(terminal.printable(f"{type(stage).__name__:16} {terms}"))


@main.command()
@click.argument("path", metavar="[FILE]", required=False, type=_PATH)
def space(path: Path | None) -> None:
    """Print FILE, or standard input, with its spacing corrected.

    Example: echo 먹는데이가아파요 | whoosh-ko space
    """
    if path is None or str(path) == "-":
        text = decode(sys.stdin.buffer.read(), "standard input")
    else:
        text = sources.read_text(path)
    spaced = whoosh_ko.space(text)
    if sys.stdout.isatty():
        spaced = "".join(terminal.printable(line.expandtabs()) + "\n" for line in spaced.splitlines())
    sys.stdout.buffer.write(spaced.encode())
