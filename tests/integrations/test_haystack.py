"""The backend in a real Django project, driven through its manage.py."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from whoosh import fields, index
from whoosh.analysis import StemFilter

from whoosh_ko import KoreanAnalyzer, KoreanText

pytestmark = pytest.mark.slow
NOTES = [
    ("수업 안내", "정보 검색을 공부했다 <b> USB로", 2024),
    ("도서관", "정보검색 교육에서 책을 받았다", 2025),
    ("회의", "인사 과장이 비밀번호를 바꿨다 searching", 2026),
]
QUERIES = {
    "filter(content='정보검색')": [1, 2],
    "filter(content='정 보검 색')": [1, 2],
    "filter(content='책')": [2],
    "filter(content='사과')": [],
    "filter(content='searches')": [3],
    "filter(content='usb')": [1],
    "filter(content='the 정보검색')": [1, 2],
    "filter(content__endswith='번호')": [3],
    "all().boost('교육', 2)": [1, 2, 3],
    "filter(content='비밀번호는?')": [3],
    "filter(content='정보').exclude(content='교육')": [1],
    "filter(content='정보', year__gte=2025)": [2],
    "filter(content='책').filter_or(title='회의')": [2, 3],
    "filter(title='수업안내')": [1],
    "filter(title__exact='수업 안내')": [1],
    "filter(title__in=['회의', '도서관'])": [2, 3],
    "filter(content__startswith='비밀')": [3],
    "filter(content__contains='밀번')": [3],
    "filter(content__fuzzy='searxh')": [3],
    "auto_query('비밀 번호')": [3],
    "auto_query('정보검색 -교육')": [1],
    "auto_query('\"검색 공부\"')": [1],
    "all()": [1, 2, 3],
}


@pytest.fixture
def manage(tmp_path):
    def run(*arguments, **connection):
        command = [sys.executable, Path(__file__).parent / "django_site/manage.py", *arguments, "-v", "0"]
        environment = os.environ | {"CONNECTION": json.dumps(connection)}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    run("migrate", "--run-syncdb")
    evaluate(run, f"[Note.objects.create(title=t, body=b, year=y).pk for t, b, y in {NOTES!r}]")
    return run


def evaluate(manage, expression, **connection):
    imports = "import json; from haystack.query import SearchQuerySet as S; from notes.models import Note"
    result = manage("shell", "-c", f"exec({f'{imports}; print(json.dumps({expression}))'!r}, {{}})", **connection)
    return json.loads(result.stdout) if result.returncode == 0 else result.stderr


def test_korean_queries_highlights_and_the_rest_of_haystack(manage):
    checks = {f"sorted(int(hit.pk) for hit in S().{query})": wanted for query, wanted in QUERIES.items()} | {
        "S().filter(content='정보검색 공부').highlight()[0].highlighted": {
            "text": ["<em>정보 검색</em>을 <em>공부</em>했다 &lt;b&gt; USB로"]
        },
        "[hit.title for hit in S().order_by('-title')]": ["회의", "수업 안내", "도서관"],
        "S().auto_query('비밀번효').spelling_suggestion()": "비밀번호",
        "S().filter(content='비밀번효 바꾸다', year__gte=2026).spelling_suggestion()": "비밀번호 바꾸다",
        "S().auto_query('비밀번효 -교육').filter(title='회의').spelling_suggestion()": "비밀번호",
        "S().filter(content='비밀번효', year__lt=2026).spelling_suggestion()": None,
        "S().filter(content='비밀번효').exclude(title='회의').spelling_suggestion()": None,
        "S().auto_query('비밀번효').narrow('year:2024').spelling_suggestion()": None,
        "S().filter(year=2024).spelling_suggestion('비밀번효')": None,
        "S().filter(year=2026).spelling_suggestion('비밀번효')": "비밀번호",
        "[hit.pk for hit in S().more_like_this(Note.objects.get(pk=1))]": ["2"],
        "Note.objects.get(pk=2).delete() and S().filter(content='정보').count()": 1,
    }
    answers = evaluate(manage, f"[{', '.join(checks)}]")
    assert isinstance(answers, list), answers
    assert dict(zip(checks, answers, strict=True)) == checks


def test_an_index_of_an_earlier_model_is_searched_and_extended(manage):
    later = "setattr(__import__('whoosh_ko.korean.loaded_model', fromlist=['']), 'ANALYSIS_VERSION', 99)"
    add = "Note.objects.create(title='새 글', body='정보검색 모임', year=2027)"
    assert evaluate(manage, f"{later} or {add} and S().filter(content='정보 검색').count()") == 3


def test_an_index_of_another_analysis_is_refused_until_it_is_rebuilt(manage):
    synonyms, count = {"USER_DICTIONARY": ["비밀번호, 암호"]}, "S().filter(content='암호').count()"
    assert "run `manage.py rebuild_index`" in evaluate(manage, count, **synonyms)
    assert manage("rebuild_index", "--noinput", **synonyms).returncode == 0
    assert evaluate(manage, count, **synonyms) == 1
    manage("rebuild_index", "--noinput", ENGINE="haystack.backends.whoosh_backend.WhooshEngine")
    assert "run `manage.py rebuild_index`" in evaluate(manage, count)


def test_only_korean_text_is_matched_otherwise_than_by_the_stock_engine(manage):
    result = manage("shell", "-c", "import compare; compare.main()")
    assert result.returncode == 0, result.stderr
    answers = json.loads(result.stdout)
    assert {asked: pair for asked, pair in answers.items() if pair[0] != pair[1] and "failed" not in pair[0]} == {}
    assert sum(not stock.startswith(("[]", "failed")) for stock, _ in answers.values()) > 100


def test_the_realtime_processor_follows_each_save_and_delete(manage):
    counts = "[S().filter(content=text).count() for text in ('회의록 작성', '일정변경')]"
    steps = [
        "Note.objects.create(pk=9, title='', body='회의록을 작성했다', year=1)",
        "Note(pk=9, title='', body='일정 변경', year=1).save()",
        "Note.objects.get(pk=9).delete()",
    ]
    assert evaluate(manage, f"[{', '.join(f'({step}, {counts})[1]' for step in steps)}]") == [[1, 0], [0, 1], [0, 0]]


def test_a_bad_record_costs_no_other_its_place_if_failures_are_silent(manage):
    evaluate(manage, "len(Note.objects.bulk_create([Note(title='', body='새 모임', year=y) for y in (1, 2**40, 3)]))")
    assert manage("update_index", "--using", "default", SILENTLY_FAIL=True).returncode == 0
    assert evaluate(manage, "S().filter(content='모임').count()") == 2


def test_an_index_in_which_the_fields_themselves_are_korean_is_searched_and_extended(manage, tmp_path):
    """Release 0.1.0 built its indexes so."""
    names = {name: fields.ID(stored=True) for name in ("id", "django_ct", "django_id")}
    text = KoreanText(KoreanAnalyzer() | StemFilter(cachesize=None), stored=True, sortable=True)
    with index.create_in(tmp_path / "index", fields.Schema(**names, text=text)).writer() as writer:
        writer.add_document(id="notes.note.1", django_ct="notes.note", django_id="1", text=NOTES[0][1])
    add = "Note.objects.create(title='새 글', body='정보검색 모임', year=2027)"
    assert evaluate(manage, f"{add} and [S().filter(content=word).count() for word in ('정보 검색', 'usb')]") == [2, 1]
