"""Asks the stock engine and ours the same querysets on the same records, and prints both answers as JSON."""

import json
import random
from datetime import date, datetime

from django.core.management import call_command
from haystack.inputs import AutoQuery, Exact, Not, Raw
from haystack.query import SQ, SearchQuerySet
from notes.models import Note

WORDS = "the example searching searches user user1 data-base C++ 3.14 a running run Python 2024 x1y cats cat"
AUTHORS = ["이유", "이유나", "김철수", "kim", "Kim Lee", "lee", "박 민"]
CODES = ["user", "user1", "user-1", "A100", "a10", "1a", "보통"]
LOOKUPS = {
    "content": [*WORDS.split(), "the example", "cats running", "exa*", "a?", "-run", "12:30", "(cat", "AND"],
    "content__exact": ["the example", "user"],
    "content__contains": ["xam", "1y"],
    "content__startswith": ["sea", "us"],
    "content__endswith": ["ing", "1"],
    "content__fuzzy": ["exampel", "cot"],
    "author": ["kim", "Kim Lee"],
    "author__exact": AUTHORS[:-1],
    "author__in": [["이유나"], ["이유", "kim"], ["김철수", "lee"], []],
    "author__startswith": ["이유", "김", "ki"],
    "author__contains": ["유나", "철", "im"],
    "author__lt": ["이유나", "lee"],
    "author__gte": ["이유나", "lee"],
    "author__range": [["kim", "lee"], ["김", "이유"]],
    "code": ["user", "A100"],
    "code__exact": CODES,
    "code__startswith": ["user1", "a1", "1"],
    "code__contains": ["1", "10"],
    "code__in": [["user", "a10"]],
    "code__lte": ["a10"],
    "year": [2021],
    "year__gt": [2023],
    "year__range": [[2021, 2022]],
    "year__in": [[2020, 2025]],
    "day__lt": [date(2026, 1, 9)],
    "day__range": [[datetime(2026, 1, 3), datetime(2026, 1, 20)]],
    "is_open": [True, False],
    "tags": ["red"],
    "tags__in": [["red", "파랑"]],
    "prefix": ["exa", "이유"],
}
OTHERS = [
    *(
        f"auto_query({text!r})"
        for text in ["the example", '"user user1"', "cat -run", "-cat", "C++", "the", "cat OR x1y"]
    ),
    "all()",
    "all().boost('cat', 2)",
    "filter(content='user').boost('cat', 2)",
    "exclude(content='cat')",
    "exclude(author__exact='이유').filter(year__gte=2022)",
    "filter(content='cat').filter_or(code__exact='user1')",
    "filter(SQ(content='run') | SQ(author__exact='이유나'), ~SQ(year=2020))",
    "filter(content=Raw('cat OR (run AND year:2021)'))",
    "filter(content=Not('cat'), code=Exact('user'))",
    "filter(code=AutoQuery('user -a10'))",
    "filter(content='cat').narrow('year:2021')",
    "filter(content='cat').models(Note)",
    "narrow('code:nothing')",
    "more_like_this(Note.objects.get(pk=1))",
]
WHOLE_ANSWERS = [
    "[hit.pk for hit in S.order_by('author', 'year', 'django_id')[:15]]",
    "[hit.pk for hit in S.filter(content='cat').order_by('-day', '-django_id')]",
    "[(hit.pk, round(hit.score, 6)) for hit in S.filter(content='cats example')[:5]]",
    "S.facet('author').facet('code').facet('tags').facet('year').facet_counts()",
    "S.filter(content='run').facet('title').facet_counts()",
    "S.date_facet('day', date(2026, 1, 1), date(2026, 2, 1), 'day', 10).facet_counts()",
    "[hit.highlighted for hit in S.filter(content='example').highlight().order_by('django_id')]",
    "S.filter(django_id=3)[0].get_additional_fields()",
    "list(S.order_by('django_id').values_list('author', 'tags', 'is_open')[:3])",
    "S.filter(content='user').count()",
]


def main():
    chance = random.Random(0)
    Note.objects.all().delete()
    notes = [
        Note(
            pk=pk,
            title=chance.choice(["Plan B", "회의 안내"]),
            body=" ".join(chance.choices(WORDS.split(), k=6)),
            year=chance.randint(2020, 2026),
            author=chance.choice(AUTHORS),
            code=chance.choice(CODES),
        )
        for pk in range(1, 61)
    ]
    Note.objects.bulk_create(notes)
    call_command("rebuild_index", interactive=False, verbosity=0)
    querysets = [f"filter({lookup}={value!r})" for lookup, values in LOOKUPS.items() for value in values]
    listed = [f"sorted(hit.pk for hit in S.{queryset.replace('datetime.', '')})" for queryset in querysets + OTHERS]
    print(json.dumps({one: [answer(one, engine) for engine in ("stock", "default")] for one in listed + WHOLE_ANSWERS}))


def answer(expression, engine):
    names = {one.__name__: one for one in (SQ, AutoQuery, Exact, Not, Raw, Note, date, datetime)}
    try:
        return repr(eval(expression, names | {"S": SearchQuerySet(using=engine)}))
    except Exception as error:
        return f"failed: {error!r}"
