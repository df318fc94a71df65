"""Prints search hits and the harness's results, for people or as JSON."""

import json

import click
from rich.table import Table
from rich.text import Text

from . import terminal
from .datasets import Dataset
from .harness import Run
from .metrics import CUT_OFF
from .searching import Answer

_EXCERPT = 120


def print_answer(answer: Answer, *, as_json: bool) -> None:
    if answer.is_partial:
        click.echo("No document has every word. These have some of them.", err=as_json)
    if as_json:
        for hit in answer.hits:
            _print_json({**hit._asdict(), "all_words": not answer.is_partial})
        return
    console = terminal.console()
    for rank, hit in enumerate(answer.hits, 1):
        title = terminal.printable(f"{hit.title} ".lstrip()), "bold cyan"
        console.print(
            Text.assemble(f"{rank}. ", title, (terminal.printable(f"({hit.id}, score {hit.score:.2f})"), "dim")),
            soft_wrap=True,
        )
        console.print(Text("   ") + hit.marked_snippet(brackets=not console.color_system), soft_wrap=True)
    console.print(f"{len(answer.hits)} of {answer.total:,} hits." if answer.total else "No hits.")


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
