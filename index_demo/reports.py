"""Prints what the commands found or did, for people or as JSON."""

import time
from pathlib import Path

import click
from rich.table import Table

from whoosh_ko import Concepts, InputError, Learned
from whoosh_ko.store import SourceStatus, Status, UpdateReport

from . import terminal
from .evaluate.datasets import Dataset
from .evaluate.harness import Run
from .evaluate.metrics import CUT_OFF

_EXCERPT = 120
_NAMES_SHOWN = 10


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
        by_name = f"Only the names of {_counted(report.other_kinds.total(), 'file')} of other kinds are indexed"
        lines.append(f"{by_name}: {kinds}" if kinds else by_name)
    for line in lines:
        click.echo(terminal.printable(line))


def print_problems(skipped: list[str], others: list[str]) -> None:
    for message in [*(f"Skipped {message}" for message in skipped), *others]:
        click.echo(terminal.printable(message), err=True)


def print_status(status: Status, folder: Path, *, is_checked: bool, lists_all: bool) -> None:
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
    lines += [f"Partly read: {message}" for message in status.left_out]
    for cause, paths in status.other_kinds.items():
        shown = paths if lists_all else paths[:_NAMES_SHOWN]
        lines += [f"Unread: {path}: {cause}" for path in shown]
        if len(paths) > len(shown):
            lines.append(f"Unread: {len(paths) - len(shown):,} more, which --all lists: {cause}")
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
            terminal.print_json({"share": share, "words": dict(words)})
        else:
            click.echo(terminal.printable(f"{share:6.1%}  {' '.join(word for word, _ in words[:10])}"))


def print_word(concepts: Concepts, word: str, limit: int, *, as_json: bool) -> None:
    neighbours = concepts.related_terms(word, limit)
    if not neighbours:
        raise InputError(f"the concepts do not know {word}; it is not in the index, or too rare")
    senses = concepts.senses(word)
    if as_json:
        groups = [{"words": sense.words, "documents": len(sense.members)} for sense in senses]
        terminal.print_json({"word": word, "neighbours": dict(neighbours), "senses": groups})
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
        terminal.print_json({**sizes, "engines": figures, "worst": failures})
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
