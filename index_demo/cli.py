"""The `whoosh-ko` command."""

import io
import json
import sys
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import click
from rich.progress import Progress
from rich.text import Text
from whoosh.index import IndexError as WhooshIndexError
from whoosh.index import LockError
from whoosh.searching import Searcher

import whoosh_ko

from . import searching, showcase, sources, store, terminal
from .errors import InputError

_PATH = click.Path(path_type=Path)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except LockError:
            message = "another process is writing to this index; try again when it has finished"
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        except (InputError, whoosh_ko.ModelMismatchError, WhooshIndexError) as error:
            message = str(error)
        raise click.ClickException(terminal.printable(message))


@click.group(cls=_Commands)
@click.version_option(package_name="whoosh-ko")
def main() -> None:
    """Korean search for Whoosh. Start with `whoosh-ko demo`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


@main.command()
def demo() -> None:
    """Search a sample corpus beside stock Whoosh."""
    showcase.run_demo(terminal.console())


@main.command()
@click.argument("folder", metavar="INDEX", type=_PATH)
@click.argument("paths", metavar="SOURCE...", nargs=-1, required=True, type=_PATH)
def index(folder: Path, paths: tuple[Path, ...]) -> None:
    """Build or update an index from files and folders.

    Reads .txt, .md and .jsonl (`id` or `_id`, `text`, and an optional `title`).

    Example: whoosh-ko index my-index notes/ articles.jsonl
    """
    files = sources.find_files(paths)
    console = terminal.console(stderr=True)
    with store.index_to_fill(folder) as target, Progress(console=console, transient=True) as progress:
        task = progress.add_task("Indexing", total=sum(path.stat().st_size for path in files))

        def documents() -> Iterator[sources.Document]:
            for path in files:
                for document in sources.read_documents(path):
                    yield document
                    progress.advance(task, document.size)
            progress.update(task, description="Writing")

        count = store.add_documents(target, documents())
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
            _print_answer(searcher, query, limit, as_json)


def _typed_queries() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            click.echo("search> ", nl=False, err=True)
        if not (line := sys.stdin.readline()):
            return
        if line.strip():
            yield line.strip()


def _print_answer(searcher: Searcher, query: str, limit: int, as_json: bool) -> None:
    answer = searching.search(searcher, query, limit)
    if as_json:
        for hit in answer.hits:
            click.echo(terminal.escape_json(json.dumps(hit._asdict(), ensure_ascii=False)))
        return
    console = terminal.console()
    for rank, hit in enumerate(answer.hits, 1):
        heading = Text.assemble(
            f"{rank}. ",
            (terminal.printable(f"{hit.title} ".lstrip()), "bold cyan"),
            (terminal.printable(f"({hit.id}, score {hit.score:.2f})"), "dim"),
        )
        console.print(
            heading, "\n   ", hit.marked_snippet(brackets=not console.color_system), sep="", soft_wrap=True
        )
    console.print(f"{len(answer.hits)} of {answer.total:,} hits." if answer.total else "No hits.")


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
        text = sources.decode(sys.stdin.buffer.read(), "standard input")
    else:
        text = sources.read_text(path)
    spaced = whoosh_ko.space(text)
    if sys.stdout.isatty():
        spaced = "".join(terminal.printable(line.expandtabs()) + "\n" for line in spaced.splitlines())
    sys.stdout.buffer.write(spaced.encode())
