import os
import shutil

import pytest
from playwright.sync_api import expect


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found and "CI" not in os.environ:
        pytest.skip(f"needs {names[0]} on PATH")
    return found


def box(page):
    return page.get_by_role("combobox")


def search(page, text):
    box(page).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def settle(page):
    expect(page.locator("#view[aria-busy]")).to_have_count(0)


def open_hit(page, text):
    search(page, text)
    page.locator(".hit a").first.click()
    expect(page.locator(".bar")).to_be_visible()


def hold(page, call):
    """Keeps the answers to a call back. Returns a function that waits for one, and lets them all through."""
    held = []
    page.route(f"**/api/{call}?*", lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(20)
        for route in held:
            with page.expect_response(route.request.url):
                route.continue_()
        page.unroute(f"**/api/{call}?*")
        page.wait_for_timeout(100)

    return release
