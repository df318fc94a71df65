"""The counters and units that a number belongs with, and one spelling for each."""

from typing import Final

_SAME_UNITS: Final = [
    "년 년도",
    "% 퍼센트",
    "l 리터 liter",
    "ml 밀리리터 미리리터",
    "kg 킬로그램 킬로 키로",
    "g 그램",
    "mg 밀리그램",
    "t 톤",
    "km 킬로미터",
    "m 미터",
    "cm 센티미터 센티 센치",
    "mm 밀리미터",
    "인치 inch",
    "mb 메가바이트",
    "gb 기가바이트 기가",
    "tb 테라바이트 테라",
    "w 와트",
    "v 볼트",
    "hz 헤르츠",
    "kcal 킬로칼로리",
]
_COUNTERS: Final = """
월 일 시 분 초 주 개월 주년 시간 세기 분기 학기 학년 교시 박 세 살 원 달러 엔 위안 유로
개 명 인 인분 인용 인승 입 매 장 권 병 캔 팩 포 봉 정 알 구 잔 대 마리 켤레 벌 세트 박스 캡슐
조 항 호 목 편 절 회 차 기 번 번지 위 등 등급 급 종 층 동 가 단 단계 세대 부 화 집 판 쪽 면
평 점 도 배 건 곳 호선 차원 차선 성급 승 패
"""
DATE_UNITS: Final = ("년", "월", "일")
# Those with one spelling.
PLAIN_COUNTERS: Final = frozenset(_COUNTERS.split())
# By each spelling, the one that terms use.
UNITS: Final = {
    spelling: spellings[0] for spellings in map(str.split, [*_SAME_UNITS, *_COUNTERS.split()]) for spelling in spellings
}
