"""Data and the chart library, when they come late or not at all."""

import pytest

from challenges import answers, course

pytestmark = pytest.mark.slow

LOADING = "#status:text('Loading…')"


class Line:
    """The way to some of a site's files, which is open, slow or cut. It must be there before the page is."""

    def __init__(self, visitor, pattern):
        self.state, self.waiting = "open", []
        visitor.page.route(pattern, self.carry)
        visitor.expected = "be loaded", "Failed to load"

    def carry(self, route):
        {"open": route.continue_, "cut": route.abort, "slow": lambda: self.waiting.append(route)}[
            self.state
        ]()

    def turn(self, state):
        self.state, waiting, self.waiting = state, self.waiting, []
        for route in waiting:
            self.carry(route)


@pytest.mark.parametrize(
    ("name", "view", "figures"),
    [
        ("compare", {}, "#by-category"),
        ("method", {}, "#costliest"),
        ("categories", {}, "#recalls"),
        ("categories", {"c": "cat"}, "#mistaken-for"),
        ("classsim", {}, "#map"),
        ("taxonomies", {}, "#tree-0"),
        ("items", {}, "#gallery"),
    ],
)
def test_old_figures_are_hidden_until_a_retry_brings_the_new(visit, site, name, view, figures):
    visitor, expected = visit(), visit().open(site, name, n=2, **view).text_content(figures)
    line, page = Line(visitor, "**/data/*"), visitor.open(site, name, **view)
    line.turn("slow")
    page.click("#experiments [value='2']")
    page.wait_for_selector(LOADING)
    assert not page.is_visible(figures)
    line.turn("cut")
    assert "could not be loaded" in visitor.settled().inner_text("#status")
    assert not page.is_visible(figures)
    line.turn("open")
    assert visitor.click("#status button").is_visible(figures)
    assert (page.text_content(figures), page.inner_text("#status")) == (expected, "")


def test_a_late_file_neither_holds_up_a_newer_view_nor_draws_over_it(visit, site):
    visitor = visit()
    line, page = Line(visitor, "**/data/*"), visitor.open(site, "method", m="best")
    best = visitor.rows("#costliest")
    line.turn("slow")
    page.select_option("#m", label="weak")
    page.wait_for_selector(LOADING)
    page.select_option("#m", label="best (extra data)")
    assert visitor.settled().is_visible("#costliest")
    with page.expect_request_finished():
        line.turn("open")
    page.wait_for_timeout(200)
    assert visitor.rows("#costliest") == best


def test_a_sought_group_gets_the_focus_after_a_slow_load(visit, site):
    visitor = visit()
    line, page = Line(visitor, "**/data/*"), visitor.page
    line.turn("slow")
    page.goto((site / "taxonomies.html").as_uri() + "#at=0-2", wait_until="domcontentloaded")
    page.wait_for_selector(LOADING)
    line.turn("open")
    assert visitor.settled().evaluate("document.activeElement.innerText").startswith("land")


def test_tables_and_controls_do_not_wait_for_the_chart_library(visit, site):
    visitor = visit()
    line, page = Line(visitor, "**/plotly.min.js*"), visitor.page
    line.turn("slow")
    page.goto((site / "compare.html").as_uri(), wait_until="domcontentloaded")
    page.wait_for_selector("#status:text('Loading the charts…')")
    page.select_option("#b", label="weak")
    page.wait_for_selector("#by-category th:has-text('Error of weak')")
    line.turn("cut")
    assert "could not be loaded" in visitor.settled().inner_text("#status")
    assert page.is_visible("#by-category")
    line.turn("open")
    assert visitor.click("#status button").locator("#scatter .point").count() > 0


def test_with_no_data_at_all_a_challenges_standings_still_read_and_its_pages_recover(visit, tmp_path):
    board = course(tmp_path, entries_per_day=5)
    board.add_team("Owls")
    board.submit(answers(board), name="m", team="Owls", extra_data=True)
    visitor, site = visit(), board.build().parent
    line = Line(visitor, "**/data/*")
    for name, part in (("index", ".teams"), ("history", "#attempts"), ("method", "main")):
        line.turn("cut")
        assert "data/board.js could not be loaded" in visitor.open(site, name).inner_text("#status")
        assert name != "index" or visitor.page.is_visible(".standings")
        line.turn("open")
        shown = visitor.click("#status button").inner_text(part)
        assert ("100.00%" in shown, "extra data" in shown) == (True, True)
