import pytest
from helpers import texts
from helpers import tokens as tokens_of
from hypothesis import given
from hypothesis import strategies as st

from whoosh_ko import Word, terms, terms_of_each, words


def test_terms_are_a_list_of_strings():
    assert terms("정보검색을 배웠다") == ["정보검색", "정보", "검색", "배우다"]
    assert terms("맛폰을 샀다", user_dictionary=["맛폰 => 휴대폰"])[0] == "휴대폰"


def test_only_nouns():
    assert terms("어제 Python 책 3권을 빨리 읽었지만 맛없었다", nouns_only=True) == ["python", "책"]


@given(st.lists(texts, max_size=5), st.booleans())
def test_a_batch_gives_each_texts_own_terms(some, nouns_only):
    assert terms_of_each(iter(some), nouns_only=nouns_only) == [terms(text, nouns_only=nouns_only) for text in some]


def test_words_have_classes_and_offsets():
    assert words("길을 걸었다") == [Word("길", "noun", 0, 1), Word("걷다", "verb", 3, 6)]


@given(texts)
def test_words_are_the_tokens_of_a_phrase(text):
    tokens = [(term, start, end) for term, _, start, end in tokens_of(text, mode="query")]
    assert sorted((word.term, word.start, word.end) for word in words(text)) == sorted(tokens)


@pytest.mark.parametrize("call", [lambda: terms_of_each("글"), lambda: terms(None), lambda: terms_of_each(["글", 1])])
def test_what_is_no_text_is_refused(call):
    with pytest.raises(TypeError):
        call()
