"""Prints the hits of a search, for people or as JSON."""

import shlex
from itertools import islice
from typing import Any

import click
from rich.console import Console
from rich.text import Text

from whoosh_ko.store import ListedHit, Listing

from . import terminal

_COUNTS_SHOWN = 8


def print_listing(listing: Listing, *, as_json: bool) -> None:
    answer, hits = listing.answer, listing.hits
    if answer.reading == "keyboard":
        click.echo(terminal.printable(f"Searched for {answer.searched_for}, in the other keyboard mode."), err=as_json)
    elif answer.reading == "initials":
        words = f": {', '.join(answer.stood_for)}" if answer.stood_for else "."
        click.echo(terminal.printable(f"Searched by initial consonants{words}"), err=as_json)
    if answer.suggestion not in (None, answer.searched_for):
        click.echo(terminal.printable(f"Did you mean {answer.suggestion}?"), err=as_json)
    if answer.total and not hits[0].all_words:
        click.echo("No document has every word. These have some of them.", err=as_json)
    if as_json:
        for hit in hits:
            terminal.print_json(
                {**as_record(hit), "searched_for": answer.searched_for, "suggestion": answer.suggestion}
            )
        return
    console = terminal.console()
    # The first group needs no heading, unless it is one of several senses or there is no hit.
    group = group_of(hits[0]) if answer.total and not hits[0].sense else ""
    for rank, hit in enumerate(hits, 1):
        if group_of(hit) != group:
            group = group_of(hit)
            console.print(terminal.printable(group), style="bold magenta")
        _print_hit(console, rank, hit)
        if hit.more_rows and not any(other.path == hit.path and other.more_rows for other in hits[rank:]):
            more = f"   {hit.more_rows:,} more in this file: --in {shlex.quote(hit.path)}"
            console.print(terminal.printable(more), style="dim", soft_wrap=True)
    for label, counts in {"Types": listing.types, "Folders": listing.folders}.items():
        if len(counts) > 1:
            some = [f"{name} {count:,}" for name, count in islice(counts.items(), _COUNTS_SHOWN)]
            line = f"{label}: {', '.join(some)}{' and more' if len(counts) > len(some) else ''}"
            console.print(terminal.printable(line), soft_wrap=True)
    shown = min(len(hits), answer.counts["all"] or answer.counts["some"])
    count = f"{shown} of {answer.total:,} hits" if answer.total else "No hits"
    console.print(f"{count}, and {len(hits) - shown} close in meaning." if len(hits) > shown else f"{count}.")


def group_of(hit: ListedHit) -> str:
    if hit.sense:
        return f"In the sense of {', '.join(hit.sense)}:"
    if hit.related:
        return "Related, with none of the words:"
    return "With every word:" if hit.all_words else "With some of the words:"


def as_record(hit: ListedHit) -> dict[str, Any]:
    return hit._asdict() | {"cells": [cell._asdict() for cell in hit.cells]}


def _print_hit(console: Console, rank: int, hit: ListedHit) -> None:
    def marked(text: str, spans: list[tuple[int, int]]) -> Text:
        return terminal.marked(text, spans, brackets=not console.color_system)

    name = marked(hit.title, hit.title_highlights) if hit.title else marked(hit.name, hit.name_highlights)
    if hit.heading and hit.heading != hit.title:
        name.append(terminal.printable(f" > {hit.heading}"))
    name.style = "bold cyan"
    path = hit.path if not hit.id.startswith(hit.path) else ""
    row = hit.row and path and " ".join(filter(None, [hit.sheet, f"row {hit.row}"]))
    place = [hit.id, path, row, hit.page and f"page {hit.page}", hit.date and hit.date[:10]]
    facts = [*place, hit.is_unread and "found by its name", hit.related and "related", f"score {hit.score:.2f}"]
    details = terminal.printable(f" ({', '.join(str(fact) for fact in facts if fact)})"), "dim"
    console.print(Text.assemble(f"{rank}. ", name, details), soft_wrap=True)
    cells = [
        Text.assemble((terminal.printable(f"{cell.column}: ") if cell.column else "", "dim"), marked(*cell[1:]))
        for cell in hit.cells
    ]
    if line := Text(" | ").join(cells) or marked(hit.snippet, hit.highlights):
        console.print(Text("   ") + line, soft_wrap=True)
