import re

import pytest
from browsing import box, hold, search, settle
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_completion_during_composition_and_by_keyboard(page):
    ime = page.context.new_cdp_session(page)
    ime.send("Input.insertText", {"text": "정"})
    for half_typed in ("ㅂ", "보", "복"):
        ime.send("Input.imeSetComposition", {"text": half_typed, "selectionStart": 1, "selectionEnd": 1})
        expect(page.get_by_role("option", name="정보검색")).to_be_visible()
    expect(page.get_by_role("option")).to_have_count(1)
    expect(box(page)).to_have_value("정복")
    ime.send("Input.insertText", {"text": "복"})
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(box(page)).to_have_value("정보검색")
    expect(page.locator("mark").first).to_have_text(re.compile("정보 ?검색"))
    expect(page.locator(".analysis")).to_contain_text("정보검색")


def test_a_tap_on_a_completion_ends_the_composition(page):
    half_typed = {"text": "김ㅊ", "selectionStart": 2, "selectionEnd": 2}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", half_typed)
    page.get_by_role("option", name="김치찌개").click()
    expect(page.get_by_role("status")).to_contain_text("2건")
    expect(box(page)).to_have_value("김치찌개")


# What each browser fires when Enter ends the composition of 숙박비. Only a real Enter submits a form.
COMPOSING_ENTER = {"type": "keydown", "key": "Process", "code": "Enter", "keyCode": 229, "isComposing": True}
END, INPUT, ENTER = {"type": "compositionend"}, {"type": "input", "value": "숙박비"}, "Enter"
ORDERS = {
    "Chromium": [COMPOSING_ENTER, INPUT, END, ENTER],
    "Chromium, with no second Enter": [COMPOSING_ENTER, INPUT, END],
    "Firefox": [COMPOSING_ENTER, END, INPUT, ENTER],
    "Safari": [{"type": "input", "value": "숙박"}, INPUT, END, {"type": "keydown", "key": "Enter", "keyCode": 229}],
}
FIRE = """(input, { type, value, ...facts }) => {
  if (value) input.value = value;
  const Kind = type === "keydown" ? KeyboardEvent : Event;
  input.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, ...facts }));
}"""


@pytest.mark.parametrize("order", ORDERS)
def test_enter_that_ends_a_composition_searches_once(page, order):
    searches, steps = [], page.evaluate("history.length")
    page.on("request", lambda request: "api/search" in request.url and searches.append(request.url))
    box(page).evaluate(FIRE, INPUT)
    for event in ORDERS[order]:
        page.keyboard.press(event) if event == ENTER else box(page).evaluate(FIRE, event)
    expect(page.locator("mark").first).to_have_text("숙박비")
    page.wait_for_timeout(200)
    expect(page.get_by_role("option")).to_have_count(0)
    assert (box(page).input_value(), len(searches), page.evaluate("history.length")) == ("숙박비", 1, steps + 1)


def test_enter_searches_the_box_while_completions_lag_and_after_back(page):
    search(page, "돋보기")
    box(page).fill("김ㅊ")
    page.get_by_role("option").first.wait_for()
    page.keyboard.press("ArrowDown")
    release = hold(page, "complete")
    search(page, "숙박비")
    release()
    expect(box(page)).to_have_value("숙박비")
    expect(page.get_by_role("option")).to_have_count(0)
    box(page).fill("김ㅊ")
    page.get_by_role("option").first.wait_for()
    page.keyboard.press("ArrowDown")
    page.go_back()
    page.keyboard.press("Enter")
    expect(page).to_have_title("돋보기 · whoosh-ko")


def test_a_late_answer_keeps_a_choice_and_down_reopens_the_list(page):
    box(page).fill("김ㅊ")
    page.get_by_role("option").first.wait_for()
    release = hold(page, "complete")
    box(page).fill("김치")
    page.keyboard.press("ArrowDown")
    release()
    expect(page.get_by_role("option", selected=True)).to_have_count(1)
    page.keyboard.press("Escape")
    expect(box(page)).to_have_value("김치")
    expect(page.get_by_role("option")).to_have_count(0)
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("option", name="김치찌개")).to_be_visible()


def test_a_slow_answer_shows_that_it_is_coming(page):
    search(page, "돋보기")
    release = hold(page, "search")
    box(page).fill("숙박비")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("찾는 중…")
    expect(page.locator(".hit")).to_have_count(0)
    release()
    expect(page.locator("mark").first).to_have_text("숙박비")


def test_another_language_keeps_what_was_typed_and_a_repeat_adds_no_history(page):
    search(page, "김치찌게")
    steps = page.evaluate("history.length")
    search(page, "김치찌게")
    assert page.evaluate("history.length") == steps
    box(page).fill("쓰다 만 글")
    page.get_by_role("button", name="English").click()
    expect(box(page)).to_have_value("쓰다 만 글")
    expect(page.get_by_role("status")).to_contain_text("Did you mean")
    page.get_by_role("status").get_by_role("link").click()
    expect(box(page)).to_have_value("김치찌개")


def test_the_page_works_with_site_storage_blocked(page):
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked'); } })")
    page.reload()
    page.get_by_role("button", name="English").click()
    search(page, "숙박비")
    expect(page.get_by_role("link", name="Newest")).to_be_visible()


def test_errors_are_in_the_pages_language_with_a_way_on(page, address):
    page.route("**/api/search?*", lambda route: route.abort())
    search(page, "숙박비")
    expect(page.get_by_role("status")).to_contain_text("서버에 연결할 수 없습니다")
    page.unroute("**/api/search?*")
    page.get_by_role("link", name="다시 시도").click()
    expect(page.locator("mark").first).to_have_text("숙박비")
    for rest, message in [("key=none", "지워졌거나"), ("since=soon", "날짜를 확인"), ("page=x", "쪽 번호")]:
        page.goto(f"{address}?q=숙박비&{rest}")
        expect(page.get_by_role("status")).to_contain_text(message)
        page.get_by_role("link", name="검색 결과").click()
        settle(page)
        expect(page.locator("mark").first).to_have_text("숙박비")


def test_the_help_shows_phrases_exclusion_initials_and_filters(page):
    page.get_by_role("button", name="도움말").click()
    for text in ('"지원 대상"', "출장 NOT 해외", "ㅈㅂㄱㅅ", "결과 좁히기"):
        expect(page.locator("#help").get_by_text(text, exact=True)).to_be_visible()
