"""Indexes know their terms by the analysis version and the model, so terms must not change while those stay.

After raising `ANALYSIS_VERSION` or committing a model, run this file as a script to record the new terms.
"""

import json
import sys
from pathlib import Path
from zlib import crc32

from whoosh_ko import KoreanAnalyzer, KoreanText
from whoosh_ko.demo.showcase import sample_texts
from whoosh_ko.korean.loaded_model import bundled_fingerprint

RECORD = Path(__file__).with_name("sample_terms.txt")
TEXTS = [*sample_texts(), *(Path(__file__).parents[1] / "released/office.txt").read_text("utf-8").splitlines()]


def lines_of_terms():
    """For each text, its terms with their positions, and a checksum of all that `KoreanText` indexes for it."""
    for text in TEXTS:
        tokens = KoreanAnalyzer()(text, positions=True, mode="index")
        terms = " ".join(f"{token.pos}:{token.text}" for token in tokens)
        postings = sorted((term.hex(), weight, value.hex()) for term, _, weight, value in KoreanText().index(text))
        yield f"{crc32(json.dumps(postings).encode()):08x} {terms}"


def test_terms_change_only_with_the_analysis_version_or_the_model():
    fingerprint, *recorded = RECORD.read_text("utf-8").splitlines()
    assert fingerprint == bundled_fingerprint(), f"record the new terms: python {__file__}"
    assert list(lines_of_terms()) == recorded, "terms have changed, so ANALYSIS_VERSION must be raised"


if __name__ == "__main__":
    if RECORD.exists() and RECORD.read_text("utf-8").splitlines()[0] == bundled_fingerprint():
        sys.exit("These terms are recorded already. If they have changed, raise ANALYSIS_VERSION first.")
    RECORD.write_text("".join(f"{line}\n" for line in [bundled_fingerprint(), *lines_of_terms()]), "utf-8")
