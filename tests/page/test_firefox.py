"""The main path in Firefox, through its own driver. Playwright needs a build of its own, or the very latest."""

import gc
import socket
from contextlib import suppress

import pytest
from browsing import program
from marionette_driver import By, Wait
from marionette_driver.errors import TimeoutException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

pytestmark = pytest.mark.slow


@pytest.fixture
def firefox(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    binary, log = program("firefox-esr", "firefox"), str(tmp_path / "log")
    browser = Marionette(bin=binary, port=port, headless=True, gecko_log=log, workspace=str(tmp_path))
    browser.start_session()
    browser.timeout.implicit = 10
    yield browser
    browser.quit(in_app=False, clean=True)
    browser.cleanup()
    browser.instance = None
    gc.collect()  # Its profiles remove themselves, which fails once Python shuts down.


def test_complete_search_narrow_read_and_go_back(firefox, address):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def press(keys):
        firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def wait_for(expression, wanted):
        script = f"return {expression}"
        with suppress(TimeoutException):
            Wait(firefox, 10).until(lambda _: firefox.execute_script(script) == wanted)
        assert firefox.execute_script(script) == wanted

    firefox.navigate(address)
    find("#query").send_keys("현미ㄱ")
    find("[role=option]")
    press(Keys.ARROW_DOWN)
    wait_for("document.getElementById('query').value", "현미경")
    press(f" 렌즈{Keys.ENTER}")
    wait_for("document.title", "현미경 렌즈 · whoosh-ko")
    find(".facet a").click()
    find(".chip")
    find(".hit a").click()
    wait_for("document.querySelector('.count')?.textContent", "3 / 4")
    for count in ("4 / 4", "1 / 4"):
        press("n")
        wait_for("document.querySelector('.count').textContent", count)
    wait_for("document.querySelector('.bar .place').textContent", "첫째 장")
    find(".back").click()
    wait_for("document.activeElement.textContent", "긴 글")
    assert "type=md" in firefox.get_url()
