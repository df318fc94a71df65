from pathlib import Path

import pytest
from browsing import open_hit
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def assert_at(page, count, heading):
    expect(page.locator(".count")).to_have_text(count)
    expect(page.locator(".bar .place")).to_have_text(heading)
    for selector in ("mark.current", ".bar"):
        box = page.locator(selector).first.bounding_box()
        assert 0 <= box["y"] <= page.viewport_size["height"] - box["height"]


def test_it_opens_at_the_best_match_and_steps_across_parts(page):
    open_hit(page, "현미경 렌즈")
    expect(page).to_have_title("긴 글 · whoosh-ko")
    assert_at(page, "3 / 4", "둘째 장")
    page.keyboard.press("n")
    assert_at(page, "4 / 4", "둘째 장")
    page.get_by_role("button", name="다음 일치").click()
    assert_at(page, "1 / 4", "첫째 장")
    expect(page.get_by_role("button", name="다음 일치")).to_be_focused()
    page.keyboard.press("p")
    assert_at(page, "4 / 4", "둘째 장")
    page.reload()
    assert_at(page, "4 / 4", "둘째 장")
    page.get_by_role("link", name="검색 결과").click()
    expect(page.locator(".hit mark").first).to_have_text("현미경")


def test_markdown_has_tables_and_no_raw_marks_and_fragments_are_set_apart(page):
    open_hit(page, "사업계획서")
    expect(page.locator("tr").last.locator("td")).to_have_text(["식비", ""])
    expect(page.locator(".paragraph")).to_have_text(["여비", "숙박비 안내", "• 사업계획서에는 계획을 적는다."])
    expect(page.locator(".document mark")).to_have_text(["사업계획서"])
    expect(page.locator(".count")).to_have_text("1 / 1")


def test_a_row_shows_its_columns_and_its_number(page):
    open_hit(page, "비품 3동")
    expect(page.get_by_role("rowheader")).to_have_text(["품명", "창고"])
    expect(page.get_by_role("table", name="비품 대장")).to_contain_text("3동")
    expect(page).to_have_title("재고.csv · 6행 · whoosh-ko")


def test_the_path_is_copied_and_the_original_opened_until_it_changes(page, drive):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_hit(page, "칠만 숙박비")
    page.get_by_role("button", name="경로 복사").click()
    expect(page.get_by_role("button", name="복사했습니다")).to_be_visible()
    path = drive / "2026/출장비규정.txt"
    assert page.evaluate("navigator.clipboard.readText()") == str(path)
    with page.expect_download() as download:
        page.get_by_role("link", name="원본 열기").click()
    assert Path(download.value.path()).read_bytes() == path.read_bytes()
    path.write_text("바뀐 글", "utf-8")
    page.get_by_role("link", name="원본 열기").click()
    expect(page.get_by_text("파일이 바뀌어")).to_be_visible()


def test_similar_documents_can_be_reached_on_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 400})
    open_hit(page, "피지")
    page.get_by_role("button", name="비슷한 문서").click()
    expect(page.locator(".similar .hit").first).to_be_in_viewport()
    page.locator(".similar .hit a").first.click()
    page.get_by_role("link", name="검색 결과").click()
    expect(page.get_by_role("status")).to_contain_text("16건")
