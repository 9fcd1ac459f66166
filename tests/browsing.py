"""Chromium, as a visitor with no network."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest

from support import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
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

    def __init__(self, browser, **options):
        self.page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | options)
        self.faults = []
        self.page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("dialog", lambda dialog: (self.faults.append("a dialog"), dialog.dismiss()))
        self.page.on(
            "request",
            lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or self.faults.append(sent.url),
        )

    def open(self, site, name, **view):
        self.page.goto(f"{(site / f'{name}.html').as_uri()}#{urlencode(view)}")
        return self.settled()

    def settled(self):
        self.page.wait_for_function("document.querySelector('main')?.dataset.drawn === location.hash")
        return self.page

    def click(self, selector):
        self.page.locator(selector).locator("visible=true").first.click()
        self.page.wait_for_load_state()
        return self.settled()

    def rows(self, selector):
        rows = self.page.locator(f"{selector} tbody tr").locator("visible=true")
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))")

    def point_at(self, chart, x, y):
        """Move the mouse to a chart's own coordinates."""
        self.page.locator(chart).evaluate("chart => chart.scrollIntoView()")
        to_pixels = """(chart, [x, y]) => {
            const { xaxis, yaxis } = chart._fullLayout, box = chart.getBoundingClientRect();
            return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
        }"""
        self.page.mouse.move(*self.page.locator(chart).evaluate(to_pixels, [x, y]))
        self.page.wait_for_selector(f"{chart} .hovertext")
        return self.page.locator(f"{chart} .hovertext").text_content()

    def open_cell(self, chart, x, y):
        """Follow a heat map's cell to its items."""
        self.point_at(chart, x, y)
        return self.click_here()

    def click_here(self):
        before = self.page.url
        self.page.mouse.down()
        self.page.mouse.up()
        self.page.wait_for_url(lambda url: url != before)
        return self.settled()
