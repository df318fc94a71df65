"""Reads a test collection in BEIR's layout, and spoils its spacing on request."""

import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from whoosh_ko import InputError
from whoosh_ko.readers import Document, read_documents, read_text

_GAP = re.compile("(?<=[가-힣])( ?)(?=[가-힣])")
_DROP_CHANCE, _ADD_CHANCE = 0.5, 0.15
_GRADE = re.compile(r"-?[0-9]{1,9}(?:\.0*)?")


class Dataset(NamedTuple):
    documents: list[Document]
    queries: dict[str, str]  # only those with a relevant document
    grades: dict[str, dict[str, int]]

    def sampled(self, most_queries: int) -> Dataset:
        if len(self.queries) <= most_queries:
            return self
        return self._replace(queries=dict(random.Random(0).sample(list(self.queries.items()), most_queries)))

    def with_noisy_spacing(self) -> Dataset:
        chance = random.Random(0)
        documents = [
            document._replace(title=noisy(document.title, chance), text=noisy(document.text, chance))
            for document in self.documents
        ]
        return Dataset(documents, {name: noisy(text, chance) for name, text in self.queries.items()}, self.grades)


def noisy(text: str, chance: random.Random) -> str:
    return _GAP.sub(lambda gap: " " if chance.random() < (1 - _DROP_CHANCE if gap[1] else _ADD_CHANCE) else "", text)


def read_dataset(folder: Path) -> Dataset:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    qrels = next((path for path in (folder / "qrels.tsv", folder / "qrels/test.tsv") if path.is_file()), None)
    if qrels is None:
        raise InputError(f"{folder}: has neither qrels.tsv nor qrels/test.tsv")
    documents, queries = _read_records(folder / "corpus.jsonl"), _read_records(folder / "queries.jsonl")
    grades = _read_grades(qrels)
    known = {document.id for document in documents}
    judged = {
        query.id: query.text for query in queries if any(grade > 0 for grade in grades.get(query.id, {}).values())
    }
    if not any(known & grades[name].keys() for name in judged):
        raise InputError(f"{qrels}: no line links a query of queries.jsonl to a document of corpus.jsonl")
    return Dataset(documents, judged, grades)


def _read_records(path: Path) -> list[Document]:
    # An id must not help to find its document.
    documents = [document._replace(context="") for document in read_documents(path)]
    for identifier, count in Counter(document.id for document in documents).most_common(1):
        if count > 1:
            raise InputError(f"{path}: the id {identifier!r} is used more than once")
    return documents


def _read_grades(path: Path) -> dict[str, dict[str, int]]:
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for number, line in enumerate(read_text(path).splitlines(), 1):
        fields = [field.strip().strip('"') for field in re.split("\t" if "\t" in line else r"[\s,;]+", line.strip())]
        if len(fields) in (3, 4) and _GRADE.fullmatch(fields[-1]):
            # TREC's own form has an unused second column.
            grades[fields[0]][fields[-2]] = int(float(fields[-1]))
        elif any(fields) and (grades or fields[-1].replace(".", "").isdigit()):
            raise InputError(f"{path}, line {number}: expected a query id, a document id and a whole-number score")
    return dict(grades)
