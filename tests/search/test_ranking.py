"""The order of hits. The corpus and its questions are model-written and model-labelled."""

from pathlib import Path
from statistics import fmean

import pytest
from helpers import SENTENCES, found, index_of
from whoosh.qparser import AndGroup, OrGroup

from whoosh_ko import KoreanParser
from whoosh_ko.demo.evaluate.metrics import measure

# Each has a query, and two documents of which the first must rank higher.
ORDERS = {
    "a word that asks counts less than the subject": ("연차는 왜", "연차 규정 안내", "왜 비가 올까"),
    "a word that works as grammar counts less too": ("보안에 대한", "보안 점검 일정", "날씨에 대해 대화"),
    "a compound's parts side by side beat them apart": ("정보 검색", "새 정보 검색 기술", "새 검색 기술 정보"),
    "one more word beats a compound": ("정보 검색 수당", "검색 담당 정보 수당", "담당 부서 정보 검색"),
    "a stem counts": ("계약서 양식", "계약 관련 양식", "출장 관련 양식"),
    "a word beats another word's stem": ("계약서 양식 수당", "수당 관련 양식", "계약 관련 양식"),
    "a number with its counter beats the two apart": ("3월 회의", "3월 5일 회의", "5월 3일 회의"),
    "two more words beat a number's counter": ("3월 회의 수당", "5월 3일 회의 수당", "3월 5일 점검 일정"),
    "shared syllables count": ("스노클링 장비", "스노클 장비", "등산화 장비"),
    "a word beats shared syllables of a noun": ("자전거, 책, 가게", "헌 책 가게", "자전 축 가게"),
    "a word beats a shared ending": ("귤 장비를 샀습니다", "귤 장비 창고", "장비 창고 갔습니다"),
    "a repeated word counts more, but not twice": ("수당 수당 연차 출장", "연차 출장 안내", "수당 지급 안내"),
}
QUESTIONS = {
    "올해 예산은 언제 의결되었나요?": "예산안은",
    "출장 갈 때 하루에 얼마까지 받을 수 있나": "출장비는",
    "연차휴가는 며칠인가요": "연차 휴가",
    "와이파이 말고 Wi-Fi 암호는 언제 바뀌나": "Wi-Fi",
    "법인카드 내역은 어디에 내야 하나요": "법인 카드",
    "집에서 근무하려면 누구의 결재가 필요한가": "재택근무",
    "서버는 언제 점검하나요": "서버 점검",
    "주차를 하려면 어떻게 해야 하나요": "주차 등록",
    "퇴직금 계산은 어떻게 하나": "퇴직금은",
    "검진 결과는 언제 받을 수 있나요": "건강 검진",
    "신입 교육은 어느 팀이 맡나": "신입 사원",
    "개인 정보에 관한 법이 바뀌었나": "개인정보보호법",
    "불이 났을 때를 위한 대피 훈련": "화재 대피",
    "5월 3일에 끝나는 접수": "채용 공고",
    "3월 5일에 무엇이 있었나": "예산안은",
    "식당이 들어야 하는 보험은 무엇인가": "화재보험에",
    "자동차 보험료는 무엇에 따라 달라지나": "자동차보험료는",
    "낮과 밤은 왜 생기나요": "지구의 자전",
    "환불은 언제까지 할 수 있나요": "환불을 요청",
    "미역국은 어떻게 끓이나요": "미역국을",
    "버스는 공사 때문에 어디에 서나": "도로 공사로",
    "배터리 교체 비용은 얼마인가": "배터리를 교체",
    "사무실 보증금은 얼마입니까": "임대료는",
    "예방접종은 몇 살부터 받을 수 있습니까": "예방 접종",
    "손해배상에 대한 법은 무엇입니까": "손해를 배상",
    "마스크는 어디에서 받을 수 있습니까": "마스크 50매",
}
TEXTS = [*SENTENCES, *(Path(__file__).parents[1] / "released/office.txt").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("rule", ORDERS)
def test_order(rule):
    query, better, worse = ORDERS[rule]
    # The worse one comes first, so that a tie fails.
    ranking = found(index_of([worse, better, "바다", "구름", "하늘"]), query, group=OrGroup)
    assert next(text for text in ranking if text in (better, worse)) == better


def test_questions_find_their_answers_first():
    index = index_of(TEXTS)
    gains = [
        measure(found(index, question, group=OrGroup), {text: 1 for text in TEXTS if piece in text}).ndcg
        for question, piece in QUESTIONS.items()
    ]
    assert fmean(gains) >= 0.94, dict(zip(QUESTIONS, gains, strict=True))


@pytest.mark.parametrize("group", [AndGroup, OrGroup])
def test_words_that_stand_close_together_rank_first(group):
    between = "오늘 회의 자료 정리 담당 부서 연락 일정 장소 변경 사항 공지"
    apart, close = f"택배 {between} 분실", f"택배 상자 분실 {between.removesuffix(' 공지')}"
    assert found(index_of([apart, close]), "분실 택배", group=group) == [close, apart]


@pytest.mark.parametrize("order", [1, -1])
def test_words_in_the_order_of_the_query_rank_first(order):
    texts = ["부산에서 서울까지 간다", "서울에서 부산까지 간다"]
    assert found(index_of(texts[::order]), "서울 부산") == texts[::-1]


def test_a_word_that_shares_a_rare_syllable_counts_a_little():
    texts = ["역에서 가까운 식당", "역에서 가까운 숙박", *["비가 온다"] * 20]
    assert found(index_of(texts), "가까운 숙소", group=OrGroup)[0] == texts[1]


def test_a_word_counts_once_in_a_window():
    between = "오늘 회의 자료 정리 담당 부서 연락 일정 장소 변경 사항 공지"
    repeated, both = f"택배 택배 택배 상자 {between} 분실", f"택배 상자 분실 {between} 택배 택배"
    assert found(index_of([repeated, both]), "분실 택배") == [both, repeated]


def test_equal_documents_get_equal_scores():
    index = index_of([*SENTENCES, *["택배 상자 분실 신고 접수와 택배 배송 조회"] * 40])
    with index.searcher() as searcher:
        hits = searcher.search(KoreanParser("body", index.schema).parse("분실 택배 조회"), limit=None)
        assert len(hits) == 40
        assert len({hit.score for hit in hits}) == 1
