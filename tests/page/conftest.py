"""The page in headless browsers, served by the real command."""

import datetime
import json
import os
import subprocess
import sys

import pytest
from browsing import program
from playwright.sync_api import expect, sync_playwright

from whoosh_ko.demo.showcase import MEANINGS, SAMPLE

COMMAND = [sys.executable, "-c", "from whoosh_ko.demo.cli import main; main()"]
MARKUP = "<img src=x onerror=\"document.title='run'\">"
FILLER = "창고에는 여러 가지 물품이 가지런히 놓여 있다. "
FILES = {
    "2025/출장비규정.txt": ("2025-03-05", "숙박비는 오만 원이다."),
    "2026/출장비규정.txt": ("2026-03-05", "숙박비는 칠만 원이다."),
    "2026/안내.md": (
        "2026-07-01",
        "# 여비\n**숙박비** 안내\n\n|구분|금액|\n|-|-|\n|식비||\n\n\uf06c 사업계획서에는 계획을 적는다.",
    ),
    "2026/재고.csv": ("2026-01-01", "비품 대장\n품명,창고\n" + "".join(f"망원경,{n}동\n" for n in range(8))),
    "2026/망원경.dwg": ("2026-01-01", "?"),
    "긴 글.md": (
        "2024-01-01",
        f"## 첫째 장\n현미경\n\n{FILLER * 1500}\n\n"
        f"## 둘째 장\n{FILLER * 50} 낡은 현미경 렌즈 {FILLER * 5}\n\n{FILLER * 99}현미경",
    ),
    **{f"메모/{n}.txt": ("2023-01-01", f"돋보기 {FILLER * 3}") for n in range(25)},
    "a.jsonl": ("2023-01-01", json.dumps({"title": MARKUP, "text": f"😀 {MARKUP} 쀼루퐁"})),
}


@pytest.fixture(scope="session")
def drive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page") / "drive"
    for name, (day, content) in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
        os.utime(folder / name, (time := datetime.datetime.fromisoformat(day).timestamp(), time))
    return folder


@pytest.fixture(scope="session")
def address(drive):
    subprocess.run([*COMMAND, "index", "ix", SAMPLE, MEANINGS, drive, "--concepts"], cwd=drive.parent, check=True)
    serve = [*COMMAND, "serve", "ix", "--port", "0", "--files"]
    with subprocess.Popen(serve, cwd=drive.parent, stdout=subprocess.PIPE) as server:
        yield server.stdout.readline().decode().split()[2]
        server.terminate()


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium", "chromium-browser", "google-chrome"), args=quiet
        )


@pytest.fixture
def page(browser, address):
    page, faults = browser.new_page(locale="ko-KR", viewport={"width": 1000, "height": 500}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    page.goto(address)
    expect(page.get_by_role("button", name="검색")).to_be_visible()
    yield page
    page.close()
    assert faults == []
