"""Each case indexes its `find` and `skip` texts; the query must match exactly the first kind."""

import json
from pathlib import Path

import pytest
from helpers import found, index_of

CASES = [json.loads(line) for line in (Path(__file__).parent / "search_cases.jsonl").read_text("utf-8").splitlines()]
KNOWN_FAILURES = {
    "unknown-word-02-ends-like-particle": "an unknown name alone is also read as a noun and a particle",
    "unknown-word-06-ends-like-verb": "an unknown name alone is also read as a verb",
}


def as_parameter(case):
    reason = KNOWN_FAILURES.get(case["id"])
    return pytest.param(case, id=case["id"], marks=[pytest.mark.xfail(reason=reason)] if reason else [])


@pytest.mark.parametrize("case", list(map(as_parameter, CASES)))
def test_search_case(case):
    assert sorted(found(index_of(case["find"] + case["skip"]), case["query"])) == sorted(case["find"])
