"""Chromium, as a visitor with no network."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest

from support import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SETTLED = "document.querySelector('main')?.ariaBusy === 'false' && View.isWritten()"
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
PAGES = ["index", "compare", "method", "categories", "classsim", "taxonomies", "about"]


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="the extra `browser` is not installed")
    executable = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not executable:
        pytest.skip("chromium is neither on PATH nor named by CHROMIUM")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=executable)


def serious_faults(page):
    """Of accessibility, as axe finds them."""
    page.add_script_tag(path=AXE)
    found = page.evaluate("axe.run({ preload: false })")["violations"]
    return [(x["id"], x["nodes"][0]["html"]) for x in found if x["impact"] in ("serious", "critical")]


class Visitor:
    """A tab that notes every console error, dialog and request that leaves the file system."""

    def __init__(self, browser, beside=None, **options):
        """With `beside`, it is another tab of that visitor's."""
        options = {"viewport": {"width": 1280, "height": 900}} | options
        self.page = (beside.page.context if beside else browser.new_context(**options)).new_page()
        self.faults, self.expected = [], ()
        self.page.on("console", self.hear)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("dialog", lambda dialog: (self.faults.append("a dialog"), dialog.dismiss()))
        self.page.on(
            "request",
            lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or self.faults.append(sent.url),
        )

    def hear(self, message):
        if message.type == "error" and not any(words in message.text for words in self.expected):
            self.faults.append(message.text)

    def open(self, site, name, **view):
        self.page.goto(f"{(site / f'{name}.html').as_uri()}#{urlencode(view)}")
        return self.settled()

    def settled(self):
        self.page.wait_for_function(SETTLED)
        return self.page

    def click(self, selector):
        self.page.locator(selector).locator("visible=true").first.click()
        self.page.wait_for_load_state()
        return self.settled()

    def rows(self, selector):
        rows = self.page.locator(f"{selector} tbody tr").locator("visible=true")
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))")

    def download(self, selector, path):
        """Save what a click on a button downloads."""
        with self.page.expect_download() as started:
            self.page.locator(selector).locator("visible=true").first.click()
        started.value.save_as(path)
        return path

    def drawn(self, chart, key):
        """One part of each of a chart's traces."""
        return self.page.locator(chart).evaluate(f"chart => chart.data.map(trace => trace.{key})")

    def back(self):
        self.page.go_back()
        return self.settled()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settled()
        return self.page

    def chosen(self, menu):
        """A method's name, without its marks."""
        return self.page.locator(f"{menu} option:checked").inner_text().split(" (")[0]

    def pixel(self, chart, x, y):
        """Where a chart's own coordinates are on the screen."""
        self.page.locator(chart).evaluate("chart => chart.scrollIntoView({ block: 'center' })")
        to_pixels = """(chart, [x, y]) => {
            const { xaxis, yaxis } = chart._fullLayout, box = chart.getBoundingClientRect();
            return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
        }"""
        return self.page.locator(chart).evaluate(to_pixels, [x, y])

    def point_at(self, chart, x, y):
        self.page.mouse.move(*self.pixel(chart, x, y))
        self.page.wait_for_selector(f"{chart} .hovertext")
        return self.page.locator(f"{chart} .hovertext").text_content()

    def swipe(self, x, y, right=0, down=0):
        """Drag a finger from a pixel."""
        screen = self.page.context.new_cdp_session(self.page)
        for kind, share in [("touchStart", 0), *(("touchMove", n / 8) for n in range(1, 9))]:
            finger = {"x": x + share * right, "y": y + share * down}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def cell(self, heat_map, row, column):
        return self.page.locator(f"{heat_map} tbody tr").nth(row).locator("td").nth(column)

    def readout(self, heat_map):
        return self.page.locator(f"{heat_map}-figure .readout > span").inner_text()

    def click_here(self):
        before = self.page.url
        self.page.mouse.down()
        self.page.mouse.up()
        self.page.wait_for_url(lambda url: url != before)
        return self.settled()
