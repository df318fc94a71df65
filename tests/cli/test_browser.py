"""The page in headless Chromium, served by the real command."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from whoosh_ko.demo.showcase import MEANINGS, SAMPLE

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
COMMAND = [sys.executable, "-c", "from whoosh_ko.demo.cli import main; main()"]
MARKUP = "<img src=x onerror=\"document.title='run'\">"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM and "CI" not in os.environ, reason="needs Chromium on PATH"),
]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "a.jsonl").write_text(json.dumps({"title": MARKUP, "text": f"😀 {MARKUP} 쀼루퐁"}), "ascii")
    subprocess.run([*COMMAND, "index", "ix", SAMPLE, MEANINGS, "a.jsonl", "--concepts"], cwd=folder, check=True)
    with subprocess.Popen([*COMMAND, "serve", "ix", "--port", "0"], cwd=folder, stdout=subprocess.PIPE) as server:
        yield server.stdout.readline().decode().split()[2]
        server.terminate()


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def page(browser, address):
    page, faults = browser.new_page(locale="ko-KR"), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    page.goto(address)
    expect(page.get_by_role("button", name="검색")).to_be_visible()
    yield page
    page.close()
    assert faults == []


def search(page, text):
    page.get_by_role("combobox").fill(text)
    page.keyboard.press("Enter")


def test_completion_during_composition_and_by_keyboard(page):
    ime = page.context.new_cdp_session(page)
    page.get_by_role("combobox").focus()
    ime.send("Input.insertText", {"text": "정"})
    for half_typed in ("ㅂ", "보", "복"):
        ime.send("Input.imeSetComposition", {"text": half_typed, "selectionStart": 1, "selectionEnd": 1})
        expect(page.get_by_role("option", name="정보검색")).to_be_visible()
    expect(page.get_by_role("option")).to_have_count(1)
    expect(page.get_by_role("combobox")).to_have_value("정복")
    ime.send("Input.insertText", {"text": "복"})
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("combobox")).to_have_value("정보검색")
    expect(page.locator("mark").first).to_have_text(re.compile("정보 ?검색"))
    expect(page.locator("aside")).to_contain_text("정보검색")


def test_a_tap_on_a_completion_ends_the_composition(page):
    page.get_by_role("combobox").focus()
    half_typed = {"text": "김ㅊ", "selectionStart": 2, "selectionEnd": 2}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", half_typed)
    page.get_by_role("option", name="김치찌개").click()
    expect(page.get_by_role("status")).to_contain_text("2건")
    expect(page.get_by_role("combobox")).to_have_value("김치찌개")


def test_senses_paging_a_document_and_back(page):
    search(page, "피지")
    expect(page.locator("h2.group")).to_have_count(2)
    page.get_by_role("link", name="다음").click()
    expect(page.get_by_role("heading", name="관련 있는 문서")).to_be_visible()
    page.locator(".hit a").first.press("Enter")
    expect(page.locator(".paragraph mark").first).to_have_text("피지")
    expect(page.get_by_role("heading", name="비슷한 문서")).to_be_visible()
    page.go_back()
    expect(page.locator("nav")).to_contain_text("2쪽")


def test_a_suggestion_in_english(page):
    page.get_by_role("button", name="English").click()
    search(page, "김치찌게")
    expect(page.get_by_role("status")).to_contain_text("Did you mean")
    page.get_by_role("status").get_by_role("link").click()
    expect(page.get_by_role("status")).to_have_text("2 hits")


def test_markup_stays_text_and_fits_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    search(page, f"쀼루퐁 OR {MARKUP}")
    expect(page.locator("mark").last).to_have_text("쀼루퐁")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator(".paragraph")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 320
