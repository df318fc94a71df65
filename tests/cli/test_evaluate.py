import json
from pathlib import Path

import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from whoosh_ko.demo.evaluate.metrics import measure

NAMES = [f"d{number}" for number in range(15)]


@given(
    st.lists(st.sampled_from(NAMES), unique=True, min_size=1),
    st.dictionaries(st.sampled_from(NAMES), st.integers(0, 3)),
)
def test_metrics_equal_trec_evals(ranking, grades):
    grades["d0"] = 1
    run = {name: -float(rank) for rank, name in enumerate(ranking[:10])}
    expected = pytrec_eval.RelevanceEvaluator({"q": grades}, {"ndcg_cut.10", "recip_rank", "recall.10"}).evaluate(
        {"q": run}
    )["q"]
    assert measure(ranking, grades) == pytest.approx(
        [expected[name] for name in ("ndcg_cut_10", "recip_rank", "recall_10")]
    )


def write_dataset(qrels_name="qrels.tsv", qrels="query-id\tcorpus-id\tscore\nq0\td0\t1\nq1\td1\t1\n"):
    Path("set/qrels").mkdir(parents=True)
    Path("set", qrels_name).write_text(qrels)
    for name, prefix, texts in [
        ("corpus", "d", ["비밀번호 변경은 설정 화면에서 합니다", "택배는 경비실에 맡깁니다"]),
        ("queries", "q", ["비밀번호를 어디서 변경하나요?", "소포 NOT (보관)", "판정이 없는 질문"]),
    ]:
        rows = (json.dumps({"_id": f"{prefix}{number}", "text": text}) for number, text in enumerate(texts))
        Path(f"set/{name}.jsonl").write_text("\n".join(rows))


@pytest.mark.parametrize("qrels_name", ["qrels.tsv", "qrels/test.tsv"])
@pytest.mark.parametrize("options", [[], ["--noisy"]])
def test_evaluate_reports_both_engines_and_the_worst_queries(run, qrels_name, options):
    write_dataset(qrels_name)
    report = json.loads(run("evaluate", "set", "--json", "--worst", 1, *options).stdout)
    assert (report["documents"], report["queries"]) == (2, 2)
    assert report["engines"]["whoosh-ko"]["ndcg@10"] == 0.5
    assert report["engines"]["stock Whoosh"]["ndcg@10"] == 0
    [worst] = report["worst"]
    assert (worst["query"][:2], worst["ndcg"], worst["found"]) == ("q1", 0, None)
    assert (worst["wanted"] == "d1 택배는 경비실에 맡깁니다") == (not options)


@pytest.mark.parametrize("qrels", ["q0\td0\t1", "판정\n\nquery,doc,score\r\nq0,d0,1.0\r\n,,\r\n", "q0 0 d0 1"])
def test_judgements_load_in_their_usual_forms(run, qrels):
    write_dataset(qrels=qrels)
    assert "1.0000" in run("evaluate", "set").stdout


@pytest.mark.parametrize(
    ("qrels", "message"), [("q0\td0\t1\nq1\td1\n", "line 2: expected"), ("q7\td0\t1\n", "no line links")]
)
def test_bad_judgements_are_named(run, qrels, message):
    write_dataset(qrels=qrels)
    result = run("evaluate", "set")
    assert result.exit_code == 1 and message in result.stderr
