import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from browsing import open_hit, search
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def places(page):
    return page.locator(".hit:has(p mark) > .place")


def test_hits_are_narrowed_and_sorted_through_the_address(page):
    search(page, "숙박비")
    page.get_by_role("link", name="최신순").click()
    expected = [
        "md drive/2026/안내.md · 2026-07-01",
        "txt drive/2026/출장비규정.txt · 2026-03-05",
        "drive/2025/출장비규정.txt",
    ]
    expect(places(page)).to_contain_text(expected)
    page.get_by_role("link", name="txt 2").click()
    page.get_by_role("link", name="drive/2025 1").click()
    expect(places(page)).to_have_count(1)
    page.reload()
    expect(places(page)).to_contain_text(expected[2:])
    page.get_by_role("link", name="drive/2025 조건 지우기").click()
    page.get_by_role("link", name="2026년 1").click()
    expect(page).to_have_url(re.compile("type=txt&since=2026&until=2026&sort=date"))
    page.get_by_label("종료일").fill("2026-02-01")
    page.get_by_role("button", name="적용").click()
    page.get_by_role("link", name="조건 없이 다시 찾기").click()
    expect(places(page)).to_have_count(3)


def test_titles_are_marked_and_a_files_rows_are_grouped(page):
    search(page, "망원경")
    expect(page.locator(".hit h3 mark")).to_have_text("망원경")
    expect(page.locator(".hit", has_text="망원경.dwg")).to_contain_text("이름으로만")
    expect(page.locator(".hit", has_text="재고.csv").locator("li")).to_contain_text(["품명 망원경"] * 3)
    expect(page.get_by_role("status")).to_contain_text(re.compile("9건.*5행은 접어"))
    page.get_by_role("link", name="5행 더 보기").click()
    expect(page.locator(".rows li")).to_have_count(8)


def test_the_count_names_each_kind_of_hit(page):
    search(page, "피지")
    expect(page.get_by_role("heading", name="뜻:")).to_have_count(2)
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"모든 낱말이 있는 문서 16건.*관련 있는 문서 \d+건"))
    search(page, "숙박비 쀼루퐁")
    expect(page.get_by_role("status")).to_contain_text("모든 낱말이 있는 문서는 없습니다 · 일부 낱말만 있는 문서 4건")


def test_going_back_restores_the_place_and_the_focus(page):
    search(page, '"돋보기"')
    page.get_by_role("link", name="다음").click()
    expect(page.locator("nav")).to_contain_text("2쪽 / 3쪽")
    last = page.locator(".hit a").last
    last.scroll_into_view_if_needed()
    scroll = page.evaluate("scrollY")
    for go_back in (lambda: page.evaluate("history.back()"), page.get_by_role("link", name="검색 결과").click):
        last.click()
        expect(page.locator(".bar")).to_be_visible()
        go_back()
        expect(last).to_be_focused()
        assert page.evaluate("scrollY") == scroll > 0


def test_a_page_past_the_end_says_so(page, address):
    page.goto(f'{address}?q="돋보기"&page=9')
    expect(page.get_by_text("9쪽은 없습니다")).to_be_visible()
    page.get_by_role("link", name="마지막 쪽으로").click()
    expect(page.locator(".hit")).to_have_count(5)


def test_markup_stays_text_and_fits_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    open_hit(page, "쀼루퐁")
    expect(page.locator(".paragraph")).to_contain_text("<img src=x")
    expect(page.locator(".paragraph mark")).to_have_text("쀼루퐁")
    assert page.locator("img").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 320


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_fault(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.get_by_role("button", name="도움말").click()
    for step, text in [
        (search, "망원경"),
        (search, "피지"),
        (open_hit, "식비"),
        (open_hit, "비품 대장"),
        (open_hit, "피지"),
    ]:
        step(page, text)
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
