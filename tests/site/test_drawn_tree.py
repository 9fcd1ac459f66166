"""The drawn tree, and the leaderboard at a level."""

import numpy as np
import pytest

from browsing import PHONE, serious_faults
from support import fixed_board
from taxoboard.core.formatting import percent

pytestmark = pytest.mark.slow


def focused(page):
    return page.locator("#icicle :focus span").inner_text()


def first_column(page):
    return page.locator("#icicle button[style*='left: 0%'] span").all_inner_texts()


def test_the_keyboard_goes_down_the_tree_and_back(visit, large_site):
    visitor = visit()
    page = visitor.open(large_site, "taxonomies", m="shifted")
    assert first_column(page) == ["kind 0", "kind 1", "kind 2", "kind 3"]
    page.focus("#icicle [tabindex='0']")
    assert page.inner_text("#icicle-readout") == "kind 0 (100 categories): shifted 90.0%"
    assert focused(visitor.press("ArrowDown", "Enter")) == "sort 10"
    assert focused(visitor.press("ArrowDown", "ArrowDown", "Enter")) == "c120"
    assert page.inner_text("#zooms") == "sorts \u203a kind 1 \u203a air"
    assert focused(visitor.press("Escape")) == "air"
    assert focused(visitor.press("ArrowLeft")) == "kind 1"
    assert first_column(visitor.back())[0] == "sort 10"


def test_a_finger_opens_branches_and_reaches_a_category(visit, large_site):
    visitor = visit(**PHONE)
    page = visitor.open(large_site, "taxonomies", m="shifted")
    for name in ("kind 0", "sort 00", "c003"):
        cell = page.locator(f"#icicle button:has-text('{name}')")
        assert cell.bounding_box()["height"] >= 24
        cell.tap()
        visitor.settled()
    assert page.inner_text("#icicle-readout") == "c003: shifted 0.0%"
    assert visitor.click("#icicle-readout a").inner_text("h1") == "c003"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_two_methods_colour_it_by_their_difference(visit, large, large_site, scheme):
    page = visit(color_scheme=scheme).open(large_site, "taxonomies", m="shifted", b="noisy", zoom="0-1")
    recalls = large.score().by_category("noisy")["recall"]
    behind = page.locator("#icicle button.branch.behind")
    assert behind.all_inner_texts() == [f"sort 00\n−{100 * recalls[:10].mean():.0f}"]
    assert "Blue is where shifted is the more accurate" in page.inner_text("#icicle-reading")
    assert serious_faults(page) == []


def test_a_pair_is_looked_up_beside_it(visit, large, large_site):
    visitor = visit()
    page = visitor.open(large_site, "taxonomies", truth="c120")
    page.fill("#answer", "c131")
    visitor.press("Enter")
    hierarchy = large.score()._evaluation.benchmark.hierarchy
    pair = (np.array([120]), np.array([131]))
    figures = [f"{figure.item():g}" for figure in (hierarchy.distances(*pair), hierarchy.costs(*pair))]
    assert page.locator("#pair dd").all_inner_texts() == figures
    assert visitor.click("#pair a").inner_text("#zooms") == "sorts \u203a kind 1"


def test_a_level_is_loaded_only_when_it_is_chosen(visit, large, large_site):
    visitor = visit()
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url.split("/")[-1].split("?")[0]))
    page = visitor.open(large_site, "index")
    assert page.locator("[name=level] option").all_inner_texts() == [
        "All 400 categories",
        "Level 1: 4 categories",
        "Level 2: 40 categories",
    ]
    page.select_option("[name=level]", index=2)
    visitor.settled()
    assert [name for name in requests if name.startswith("level-")] == ["level-0-2.js"]

    level = large.score().at_level(2)
    assert [(row[0], row[2]) for row in visitor.rows("#level-standings")] == [
        (result.method, percent(result.accuracy)) for result in level.results
    ]
    assert page.locator(".verdict").locator("visible=true").inner_text() == level.pairs()[0].verdict
    assert visitor.rows(".standings") == []
    visitor.back()
    assert len(visitor.rows(".standings")) == 2


def test_an_open_challenge_draws_its_tree_with_no_figure_and_has_no_levels(visit, tmp_path):
    tree = {"pets": ["cat", "dog"], "birds": ["duck", "goose"]}
    board = fixed_board(tmp_path, ["cat", "dog", "duck", "goose"] * 20, hidden=True, taxonomies=[tree])
    board.submit(["pets", "cat"] * 40, name="vague")
    site = board.build().parent
    assert not list(site.glob("data/level*"))
    assert '"coarse_share": null' in (site / "results.json").read_text()
    page = visit().open(site, "taxonomies")
    assert first_column(page) == ["pets", "birds"]
    assert "%" not in page.inner_text("#icicle")


def test_a_mean_of_no_complete_entry_gives_the_tree_no_scale(visit, tmp_path):
    tree = {"pets": ["cat", "dog"], "birds": ["duck", "goose"]}
    board = fixed_board(tmp_path, ["cat", "dog", "duck", "goose"] * 5, taxonomies=[tree])
    board.submit(np.diag([0, 5, 5, 5]), name="no cats")
    board.submit(np.diag([5, 0, 5, 5]), name="no dogs")
    page = visit().open(board.build().parent, "taxonomies", mean=1)
    assert first_column(page) == ["pets", "birds"]
    assert page.inner_text("#icicle-scale") == ""
