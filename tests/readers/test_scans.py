from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from helpers import hits
from hypothesis import given
from hypothesis import strategies as st

from whoosh_ko.readers.registry import read_documents
from whoosh_ko.readers.scans.runs import best_runs

HEIGHTS = [12.1, 12.7, 12.0, 10, 10.1, 9.8, 9.9, 13.1, 9.8, 9.9, 10.0]
# A letter height, an indent and a text.
PAGE = [
    (50, 0, "우리 나라의 헌법"),
    (30, 30, "대한민국은 민주 공화국이며 모든 권력은 국"),
    (31, 0, "민으로부터 나온다고 헌법에 분명하게 밝혔"),
    (29, 0, "습니다."),
    (30, 30, "국회는 법률을 만들고 정부는 그 법률을 집"),
    (31, 0, "행한다."),
]
PARAGRAPHS = [
    "대한민국은 민주공화국이며 모든 권력은 국민으로부터 나온다고 헌법에 분명하게 밝혔습니다.",
    "국회는 법률을 만들고 정부는 그 법률을 집행한다.",
]


@pytest.mark.parametrize(
    ("penalty", "cost", "starts"), [(10, 27.38727, [0]), (1, 4.35667, [0, 3, 7, 8]), (0.1, 0.67, [0, 1, 2, 3, 7, 8])]
)
def test_the_worked_example(penalty, cost, starts):
    assert best_runs(HEIGHTS, penalty) == (starts, pytest.approx(cost, abs=1e-5))


def cost_of(values, penalties, starts):
    return sum(np.var(values[a:b]) * (b - a) + penalties[a] for a, b in pairwise([*starts, len(values)]))


lines = st.tuples(st.floats(0, 20), st.floats(-3, 30))


@given(st.lists(lines, min_size=1, max_size=7))
def test_no_other_cut_costs_less(pairs):
    values, penalties = np.array(pairs).T
    every = ((0, *cuts) for count in range(len(values)) for cuts in combinations(range(1, len(values)), count))
    starts, cost = best_runs(values, penalties)
    least = min(cost_of(values, penalties, cuts) for cuts in every)
    assert [cost, cost_of(values, penalties, starts)] == pytest.approx([least] * 2, abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_pruning_loses_nothing(seed):
    random = np.random.default_rng(seed)
    values, penalties = random.normal(size=10).repeat(8) + random.normal(0, 0.4, 80), random.normal(2, 2, 80)
    costs = [0]
    for end in range(1, 81):
        costs.append(min(costs[start] + cost_of(values[:end], penalties, [start]) for start in range(end)))
    assert best_runs(values, penalties)[1] == pytest.approx(costs[-1])


def boxes(lines, left=100, tilt=0.0):
    """As Tesseract does, a word for each syllable."""
    for number, (height, indent, text) in enumerate(lines):
        places = ((letter, left + indent + 30 * place) for place, letter in enumerate(text) if letter != " ")
        yield [(letter, x, int(200 + 55 * number - height + tilt * x), 28, height) for letter, x in places]


def as_tsv(pages):
    rows = [
        [
            "level",
            "page_num",
            "block_num",
            "par_num",
            "line_num",
            "word_num",
            "left",
            "top",
            "width",
            "height",
            "conf",
            "text",
        ]
    ]
    for page, pieces in enumerate(pages, 1):
        rows += [[5, page, 1, 1, n, 1, *box, 91.5, text] for n, words in enumerate(pieces) for text, *box in words]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def as_hocr(pages):
    def span(kind, x, y, width, height, content):
        return f"<span class='{kind}' title='bbox {x} {y} {x + width} {y + height}; x_wconf 91'>{content}</span>\n"

    def line(words):
        return span("ocr_line", 0, 0, 9, 9, "".join(span("ocrx_word", *box, text) for text, *box in words))

    return "".join(f"<div class='ocr_page'>{''.join(map(line, pieces))}</div>" for pieces in pages)


@pytest.mark.parametrize(("name", "write"), [("a.tsv", as_tsv), ("a.hocr", as_hocr), ("a.html", as_hocr)])
def test_ocr_output_becomes_repaired_paragraphs_under_a_heading(run, name, write):
    Path(name).write_text(write([boxes([(30, 0, "차례")]), boxes(PAGE)]), "utf-8")
    run("index", "ix", name)
    found = [hit for word in ("국민", "집행") for hit in hits(run, word)]
    assert [hit["paragraph"] for hit in found] == PARAGRAPHS
    assert {(hit["page"], hit["heading"].replace(" ", "")) for hit in found} == {(2, "우리나라의헌법")}


@pytest.mark.parametrize("tilt", [0, 0.03])
def test_broken_lines_and_columns_are_read_in_order(tmp_path, tilt):
    body = PAGE[1:] * 3
    left, right = list(boxes(body, tilt=tilt)), list(boxes(body, left=950, tilt=tilt))
    # The engine reads across both columns, and the start of each line last.
    pieces = [one[2:] + other for one, other in zip(left, right, strict=True)] + [words[:2] for words in left]
    (tmp_path / "a.tsv").write_text(as_tsv([pieces]), "utf-8")
    [document] = read_documents(tmp_path / "a.tsv")
    assert document.text.replace(" ", "").split() == [text.replace(" ", "") for text in PARAGRAPHS] * 6
