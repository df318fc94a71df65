"""Removes what deleted documents leave behind: their text in segments, and their words in fitted models."""

import time

from whoosh.codec.base import Segment
from whoosh.reading import IndexReader, SegmentReader

from ..indexing.bulk_writer import BulkWriter
from ..segments.reading import held_terms
from .schema import BODY
from .settings import Analysis

# A segment of up to this many words is written again in a second or two, so it need not wait.
SMALL_SEGMENT = 200_000
# Less than a day, so that the next night's run is late enough.
HOURS_TO_PURGE = 20


def segments_to_purge(readers: list[SegmentReader], due: float | None, *, at_once: bool) -> list[SegmentReader]:
    """Whoosh only marks a document as deleted. Its text leaves the disk when its segment is written again."""
    is_due = at_once or (due is not None and due <= time.time())
    return [
        reader
        for reader in readers
        if reader.has_deletions()
        if is_due or reader.field_length(BODY) <= SMALL_SEGMENT or 3 * reader.doc_count() < 2 * reader.doc_count_all()
    ]


def next_purge(segments: list[Segment], due: float | None) -> float | None:
    if not any(segment.has_deletions() for segment in segments):
        return None
    return due or time.time() + HOURS_TO_PURGE * 3600


def learned_words_in_use(analysis: Analysis, writer: BulkWriter) -> set[str]:
    """Those that a committed document has, deleted or not. The others were not learned from this index."""
    words = set(analysis.model.words.entries() if analysis.model else ())
    try:
        with writer.reader() as reader:
            return {word for word in words if (BODY, word) in reader}
    except Exception:  # A damaged segment may have had any of them.
        return words


def without_dead_words(analysis: Analysis, reader: IndexReader, learned_words: set[str]) -> Analysis:
    """Forgets the concepts' terms, and those of these learned words, that no document has any more."""
    model, concepts = analysis.model, analysis.concepts
    candidates = learned_words.union(concepts.own_terms if concepts else ())
    dead = candidates - held_terms(reader, BODY, candidates)
    if model and dead & learned_words:
        model = model.without_words(dead & learned_words)
    if concepts and dead:
        concepts = concepts.without_terms(dead, model=model)
    return analysis._replace(model=model, concepts=concepts)
