"""Each case indexes its `find` and `skip` texts; the query must match exactly the first kind."""

import json
from pathlib import Path

import pytest
from helpers import found, index_of

FILES = [Path(__file__).parent / f"{name}_cases.jsonl" for name in ("search", "keyword")]
CASES = [json.loads(line) for file in FILES for line in file.read_text("utf-8").splitlines()]
KNOWN_FAILURES = {
    "unknown-word-06-ends-like-verb": "an unknown name alone is also read as a verb",
    "joined-by-signs-04": "a number is not bound to the noun before it",
    "spelling-04": "two syllables with two other vowels are too far apart for the sound rules",
    "spelling-05": "a spelling that came by way of Japanese follows no rule",
    "latin-02": "a number with its counter has no other spelling",
    "latin-03": "no list or gloss gives this pair",
    "latin-05": "V is read only as 브이",
    "predicate-07": "the tagger reads 여는 as a noun and a particle",
    "predicate-08": "the tagger reads 우는 as a noun and a particle",
}


def as_parameter(case):
    reason = KNOWN_FAILURES.get(case["id"])
    return pytest.param(case, id=case["id"], marks=[pytest.mark.xfail(reason=reason)] if reason else [])


@pytest.mark.parametrize("case", list(map(as_parameter, CASES)))
def test_search_case(case):
    assert sorted(found(index_of(case["find"] + case["skip"]), case["query"])) == sorted(case["find"])
