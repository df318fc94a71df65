"""Prints what the commands found or did, for people or as JSON."""

import json
import time
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from whoosh_ko import Answer, Concepts, InputError, Learned
from whoosh_ko.store import ListedHit, SourceStatus, Status, UpdateReport, list_hits

from . import terminal
from .evaluate.datasets import Dataset
from .evaluate.harness import Run
from .evaluate.metrics import CUT_OFF

_EXCERPT = 120


def print_answer(answer: Answer, *, as_json: bool) -> None:
    hits = list_hits(answer.found)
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
            _print_json({**hit._asdict(), "searched_for": answer.searched_for, "suggestion": answer.suggestion})
        return
    console = terminal.console()
    # The first group needs no heading, unless it is one of several senses or there is no hit.
    group = group_of(hits[0]) if answer.total and not hits[0].sense else ""
    for rank, hit in enumerate(hits, 1):
        if group_of(hit) != group:
            group = group_of(hit)
            console.print(terminal.printable(group), style="bold magenta")
        _print_hit(console, rank, hit)
    shown = min(len(hits), answer.total)
    count = f"{shown} of {answer.total:,} hits" if answer.total else "No hits"
    console.print(f"{count}, and {len(hits) - shown} close in meaning." if len(hits) > shown else f"{count}.")


def group_of(hit: ListedHit) -> str:
    if hit.sense:
        return f"In the sense of {', '.join(hit.sense)}:"
    if hit.related:
        return "Related, with none of the words:"
    return "With every word:" if hit.all_words else "With some of the words:"


def _print_hit(console: Console, rank: int, hit: ListedHit) -> None:
    title = " > ".join(dict.fromkeys(filter(None, [hit.title, hit.heading])))
    path = hit.path if not hit.id.startswith(hit.path) else ""
    facts = [hit.id, path, hit.page and f"page {hit.page}", hit.related and "related", f"score {hit.score:.2f}"]
    name = terminal.printable(f"{title} ".lstrip()), "bold cyan"
    details = terminal.printable(f"({', '.join(str(fact) for fact in facts if fact)})"), "dim"
    console.print(Text.assemble(f"{rank}. ", name, details), soft_wrap=True)
    snippet = terminal.marked(hit.snippet, hit.highlights, brackets=not console.color_system)
    console.print(Text("   ") + snippet, soft_wrap=True)


def print_update(report: UpdateReport, folder: Path) -> None:
    print_problems(report.skipped, [*report.left_out, *report.duplicates])
    lines = [
        *report.notes,
        f"Indexed {_counted(report.indexed, 'document')} in {folder}, which now holds {report.total:,}.",
        f"Files: {len(report.added):,} added, {len(report.updated):,} updated, {len(report.removed):,} removed, "
        f"{report.unchanged:,} unchanged, {len(report.skipped):,} skipped.",
    ]
    if report.other_kinds:
        kinds = " ".join(suffix for suffix, _ in report.other_kinds.most_common(6) if suffix)
        passed_over = f"Passed over {_counted(report.other_kinds.total(), 'file')} of other kinds"
        lines.append(f"{passed_over}: {kinds}" if kinds else passed_over)
    for line in lines:
        click.echo(terminal.printable(line))


def print_problems(skipped: list[str], others: list[str]) -> None:
    for message in [*(f"Skipped {message}" for message in skipped), *others]:
        click.echo(terminal.printable(message), err=True)


def print_status(status: Status, folder: Path, *, is_checked: bool) -> None:
    parts = {
        "a user dictionary": status.has_user_dictionary,
        "a learned model": status.has_learned_model,
        "concepts": status.has_concepts,
    }
    lines = [f"{folder} holds {_counted(status.documents, 'document')} from {_counted(status.files, 'file')}."]
    if names := [name for name, part in parts.items() if part]:
        lines.append(f"It has {', '.join(names)}.")
    lines += map(_source_line, status.sources)
    if status.files_without_source:
        lines.append(f"Files whose source is not known: {status.files_without_source:,}")
    lines += [f"Unread: {problem}" for problem in status.unread]
    if status.purge_due:
        due = time.strftime("%Y-%m-%d %H:%M", time.localtime(status.purge_due))
        lines.append(f"Deleted text is still on disk. The first run of `index` after {due} removes it.")
    if status.is_outdated:
        lines.append("An earlier release built it. Run `whoosh-ko index` on it to bring it up to date.")
    if is_checked:
        lines.append(
            "Every checksum holds." if status.has_checksums else "It has no checksums, but its text can be read."
        )
    for line in lines:
        click.echo(terminal.printable(line))


def _source_line(source: SourceStatus) -> str:
    facts = [_counted(source.files, "file"), _counted(source.documents, "document"), *source.options.as_arguments()]
    if source.follow_links:
        facts.append("--follow-links")
    if source.has_vanished:
        facts.append("vanished")
    return f"Source: {source.name} ({', '.join(facts)})"


def print_learned(learned: Learned, folder: Path, *, is_saved: bool) -> None:
    wrote = f"Wrote {folder}. Use it as --model, and edit {folder / 'words.txt'} as you like."
    for line in [*learned.summary(), wrote if is_saved else f"The model in {folder} stays as it was."]:
        click.echo(terminal.printable(line))


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def print_topics(concepts: Concepts, limit: int, *, as_json: bool) -> None:
    for share, words in concepts.topics()[:limit]:
        if as_json:
            _print_json({"share": share, "words": dict(words)})
        else:
            click.echo(terminal.printable(f"{share:6.1%}  {' '.join(word for word, _ in words[:10])}"))


def print_word(concepts: Concepts, word: str, limit: int, *, as_json: bool) -> None:
    neighbours = concepts.related_terms(word, limit)
    if not neighbours:
        raise InputError(f"the concepts do not know {word}; it is not in the index, or too rare")
    senses = concepts.senses(word)
    if as_json:
        groups = [{"words": sense.words, "documents": len(sense.members)} for sense in senses]
        _print_json({"word": word, "neighbours": dict(neighbours), "senses": groups})
        return
    click.echo(terminal.printable("Neighbours: " + ", ".join(f"{term} {cosine:.2f}" for term, cosine in neighbours)))
    for number, sense in enumerate(senses, 1):
        click.echo(
            terminal.printable(f"Sense {number}, {_counted(len(sense.members), 'document')}: {' '.join(sense.words)}")
        )


def print_evaluation(runs: dict[str, Run], dataset: Dataset, worst: int, *, as_json: bool) -> None:
    """The first run is ours."""
    names = f"ndcg@{CUT_OFF}", f"mrr@{CUT_OFF}", f"recall@{CUT_OFF}"
    figures = {
        engine: {**dict(zip(names, run.means, strict=True)), "queries_per_second": run.queries_a_second}
        for engine, run in runs.items()
    }
    failures = _worst_queries(next(iter(runs.values())), dataset, worst)
    if as_json:
        sizes = {"documents": len(dataset.documents), "queries": len(dataset.queries)}
        _print_json({**sizes, "engines": figures, "worst": failures})
        return
    title = f"{len(dataset.queries):,} queries on {len(dataset.documents):,} documents"
    table = Table("", f"nDCG@{CUT_OFF}", f"MRR@{CUT_OFF}", f"recall@{CUT_OFF}", "queries/s", title=title)
    for engine, run in runs.items():
        table.add_row(engine, *(f"{mean:.4f}" for mean in run.means), f"{run.queries_a_second:,.0f}")
    terminal.console().print(table)
    for failure in failures:
        click.echo()
        for label, value in failure.items():
            click.echo(terminal.printable(f"{label:>7}: {value}"))


def _worst_queries(run: Run, dataset: Dataset, count: int) -> list[dict[str, object]]:
    excerpts = {document.id: f"{document.id} {document.text[:_EXCERPT]}" for document in dataset.documents}
    failures: list[dict[str, object]] = []
    for name, ranking, metrics in sorted(run.outcomes, key=lambda outcome: outcome.metrics.ndcg)[:count]:
        grades = dataset.grades[name]
        wanted = max(grades, key=grades.__getitem__)
        failures.append(
            {
                "query": f"{name} {dataset.queries[name]}",
                "ndcg": round(metrics.ndcg, 4),
                "wanted": excerpts.get(wanted, f"{wanted} (not in the corpus)"),
                "found": excerpts[ranking[0]] if ranking else None,
            }
        )
    return failures


def _print_json(value: object) -> None:
    click.echo(terminal.escape_json(json.dumps(value, ensure_ascii=False)))
