"""The compiled analysis against its own source."""

import json
import os
import subprocess
import sys

import pytest
from analysis import interpreted
from hypothesis import given
from hypothesis import strategies as st

from whoosh_ko import is_compiled
from whoosh_ko.demo.showcase import sample_texts

PIECES = [
    *"가을를은는이 \n\r\t\0.,+#-/@:*?'\"()0123abC㈜①²ｆㅋ\u200b\u0301學校제조년월일만안되없있님\ud800\U0010ffff",
    *[
        "카카오 페이",
        "갤탭",
        "정보검색",
        "걸었다",
        "신라면",
        "삼백만원정",
        "http://a.kr/",
        "2024. 3. 5.",
        "010 1234 5678",
        "20kg",
    ],
]
needs_compiled = pytest.mark.skipif(not is_compiled(), reason="this installation is not compiled")


@pytest.fixture(scope="module")
def from_source():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, interpreted.__file__], **pipes) as process:

        def ask(text):
            print(json.dumps(text), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


@pytest.mark.skipif("TESTS_COMPILED" not in os.environ, reason="TESTS_COMPILED does not say which build is expected")
def test_the_build_is_the_expected_one_and_the_version_says_so(run):
    expected = "compiled" if os.environ["TESTS_COMPILED"] == "true" else "interpreted"
    assert run("--version").output.endswith(f"({expected})\n")


@needs_compiled
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_read_the_same_way(from_source, text):
    # JSON would join two halves of a surrogate pair.
    text = json.loads(json.dumps(text))
    assert interpreted.describe(text) == from_source(text)


@needs_compiled
@pytest.mark.parametrize("space", [" ", "", "\n"])
def test_long_prose_is_read_the_same_way(from_source, space):
    text = "\n".join(sample_texts()).replace(" ", space)[:9000]
    assert interpreted.describe(text) == from_source(text)
