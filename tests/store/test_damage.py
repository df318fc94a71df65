"""A damaged index folder gives right answers or a clear error, and `index` repairs it."""

import random
import shutil
from pathlib import Path

import pytest
from helpers import SENTENCES, assert_fails, hits, titles, write_records

pytestmark = pytest.mark.slow
QUERIES = ["암호", "학교 OR 보험", "등산", "징계"]
PARTS = ["*.seg", "*.toc", "whoosh-ko.files-*", "whoosh-ko.contents-*"]


@pytest.fixture
def right_answers(run):
    Path("words.txt").write_text("비밀번호, 암호", "utf-8")
    Path("staff.csv").write_text("id,소개,메모\n1,등산,징계\n", "utf-8")
    run("index", "ix", write_records([{"text": text} for text in SENTENCES]), "--user-dictionary", "words.txt")
    run("index", "ix", "staff.csv", "--text-column", "소개")
    return answers(run)


def answers(run):
    return [sorted((hit["id"], hit["paragraph"]) for hit in hits(run, query)) for query in QUERIES]


def largest(pattern):
    return max(Path("ix").glob(pattern), key=lambda path: path.stat().st_size)


def flip_a_bit(path, chance):
    data = bytearray(path.read_bytes())
    data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    path.write_bytes(data)


@pytest.mark.parametrize("part", PARTS)
def test_a_flipped_bit_is_never_silent_and_is_repaired(run, right_answers, part):
    chance = random.Random(0)
    for attempt in range(6):
        before = [run("search", "ix", query).stdout for query in QUERIES]
        flip_a_bit(largest(part), chance)
        for query, shown in zip(QUERIES, before, strict=True):
            result = run("search", "ix", query)
            assert result.stdout == shown or (result.exit_code == 1 and "is damaged" in result.stderr)
        assert_fails(run("status", "ix", "--check"), "is damaged")
        assert run("index", "ix", *["staff.csv"][: attempt % 2]).exit_code == 0
        assert run("status", "ix", "--check").exit_code == 0 and answers(run) == right_answers


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:40])])
@pytest.mark.parametrize("part", PARTS)
def test_a_file_that_is_cut_off_or_deleted_is_repaired(run, right_answers, part, spoil):
    spoil(largest(part))
    assert_fails(run("status", "ix", "--check"), "is damaged")
    assert run("index", "ix").exit_code == 0
    assert run("status", "ix", "--check").exit_code == 0 and answers(run) == right_answers


def test_a_damaged_marker_is_repaired(run, right_answers):
    Path("ix/whoosh-ko.json").write_text('{"foroat": 2}', "ascii")
    assert run("index", "ix").exit_code == 0 and answers(run) == right_answers
    assert Path("ix/whoosh-ko.json").read_text("ascii") == '{"format": 2}'


def test_without_either_table_of_contents_the_sources_are_read_again(run, right_answers):
    for part in ("*.toc", "whoosh-ko.contents-*"):
        largest(part).write_bytes(b"x")
    Path("staff.csv").rename("away.csv")
    assert_fails(run("index", "ix"), "staff.csv is not there to be read again")
    Path("away.csv").rename("staff.csv")
    assert "user dictionary" in run("index", "ix").stdout
    assert answers(run)[1:] == right_answers[1:]


def test_a_repair_keeps_the_documents_whose_source_is_away(run, docs):
    shutil.rmtree(docs)
    largest("whoosh-ko.files-*").write_bytes(b"x")
    assert run("index", "ix").exit_code == 3 and titles(run, "우산") == "abcdefgh"


def test_a_repair_names_what_it_could_not_save(run, docs):
    shutil.rmtree(docs)
    largest("*.seg").write_bytes(b"x")
    result = run("index", "ix")
    assert result.exit_code == 3 and "a.txt: has lost documents" in result.stderr
