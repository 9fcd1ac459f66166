"""Links keep the view, Back keeps the place, and figures carry their method's name and marks."""

import numpy as np
import pytest

from support import count_matrix, invent, zoo
from taxoboard.core.formatting import percent

pytestmark = pytest.mark.slow


def n_train(page):
    return page.inner_text("#experiments [aria-pressed=true]")


@pytest.mark.parametrize("view", [{"m": "weak"}, {"mean": 1}])
@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("classsim", "#nearest tbody th a"),
        ("classsim", "#far tbody th a"),
        ("classsim", "nav >> text=Taxonomies"),
        ("taxonomies", "#worst tbody a"),
        ("categories", "#examples figcaption a"),
        ("categories", "#places a"),
        ("categories", "#mistaken-for tbody th a"),
    ],
)
def test_a_link_keeps_n_train_and_the_method(visit, site, name, link, view):
    visitor = visit()
    before = visitor.open(site, name, n=2, c="cat", **view).url
    page = visitor.click(link)
    assert page.url != before
    assert (n_train(page), visitor.chosen("#m")) == ("2", view.get("m", "The mean of all methods"))


def test_a_category_opened_from_compare_shows_both_methods(visit, mixed, site):
    visitor = visit()
    visitor.open(site, "compare", n=2, a="weak", b="votes", q="goose")
    page = visitor.click("#by-category tbody th a")
    (expected,) = (
        x for x in mixed.score().compare("weak", "votes", n_train=2).categories if x.name == "goose"
    )
    assert page.inner_text("#mistaken-for-title") == f"By weak recall {percent(1 - expected.error_a, 1)}"
    assert page.inner_text("#mistaken-for-b-title") == f"By votes recall {percent(1 - expected.error_b, 1)}"
    assert visitor.rows("#mistaken-for") != visitor.rows("#mistaken-for-b")
    pictures = [x.locator("small").all_inner_texts() for x in page.locator("#examples section").all()[1:3]]
    assert pictures[0] != pictures[1]
    assert page.title().startswith("goose · weak and votes · Categories")
    assert visitor.click("nav >> text=Compare").title().startswith("weak against votes · Compare")


def test_the_tables_of_2007_open_the_method_at_an_n_train_that_it_entered(visit, site):
    visitor = visit()
    for link, expected in [
        ("#raw-performance th a:text('weak')", ("weak", "2")),
        ("#similarity th a:text('matrices')", ("matrices", "5")),
        ("#similarity tr:has-text('weak') td:last-child a", ("weak", "5")),
    ]:
        visitor.open(site, "index", n=2)
        page = visitor.click(link)
        assert (visitor.chosen("#m"), n_train(page), page.inner_text("#message")) == (*expected, "")


def test_those_tables_are_left_out_with_no_n_train(visit, large_site):
    assert visit().open(large_site, "index").locator("#raw-performance, #similarity").count() == 0


def test_what_cannot_be_shown_is_said(visit, site):
    told = visit().open(site, "method", n=7, m="gone").inner_text("#message")
    assert "no results for N_train 7, so those for 5 are shown" in told
    assert "“gone” has no entry here" in told


def test_an_incomplete_entry_is_compared_on_common_categories(visit, tmp_path):
    board = zoo(tmp_path, fixed=True, rank_by="hierarchical_similarity")
    ((split, answers),) = invent(board, 0.5).items()
    board.submit(answers, name="whole")
    for name, rows in (("first", [0, 1, 2]), ("last", [4, 5])):
        board.submit(count_matrix(split, answers) * np.isin(range(7), rows)[:, None], name=name)
    visitor, site, leaderboard = visit(), board.build().parent, board.score()
    for a, b in [("first", "whole"), ("whole", "last"), ("first", "last")]:
        assert (
            visitor.open(site, "compare", a=a, b=b).inner_text("#verdict")
            == leaderboard.compare(a, b).verdict
        )
    page = visitor.open(site, "compare", a="whole", b="first", depth=1)
    animal, _ = leaderboard.compare("whole", "first").branches
    assert visitor.rows("#by-branch") == [["animal", "0.0", *[percent(animal.error_a, 1)] * 2, "3 of 5"]]
    assert "‡\xa0self-scored, §\xa0incomplete" in page.inner_text("#by-branch")
    assert "did not answer" in visitor.open(site, "categories", c="jet", m="first").inner_text(
        "#mistaken-for"
    )
    visitor.open(site, "method", m="first")
    visitor.cell("#matrix", 6, 6).click()
    assert visitor.readout("#matrix") == "café → café: not answered"


@pytest.mark.parametrize(
    ("name", "view", "parts"),
    [
        ("index", {}, ["#intervals-figure", "#curves-figure", "#raw-performance", "#similarity"]),
        ("compare", {"a": "best", "b": "weak"}, ["#scatter-figure", "#tally", "#by-category", "#by-branch"]),
        ("categories", {}, ["#recalls"]),
        ("categories", {"c": "cat", "m": "best"}, ["#by-method", "#mistaken-for-part"]),
        ("taxonomies", {"m": "best"}, ["#best", "#worst"]),
    ],
)
def test_marks_are_in_every_table_and_chart(visit, site, name, view, parts):
    page = visit().open(site, name, **view)
    assert [part for part in parts if "extra data" not in page.inner_text(part)] == []


def test_back_finds_the_scroll_the_rows_and_the_search(visit, large_site):
    visitor = visit()
    page = visitor.open(large_site, "compare")
    page.fill("#search", "c1")
    visitor.click("#by-category .more")
    rows, link = visitor.rows("#by-category"), page.locator("#by-category tbody th a").nth(60)
    link.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    link.click()
    assert visitor.settled().inner_text("h1") == rows[60][0]
    visitor.back()
    assert (page.evaluate("scrollY"), visitor.rows("#by-category")) == (top, rows)
    assert page.input_value("#search") == "c1"


def test_back_within_a_page_finds_the_scroll_of_a_table_and_empties_the_search(visit, large_site):
    visitor = visit()
    page = visitor.open(large_site, "categories")
    page.locator("#recalls tbody th a").nth(45).scroll_into_view_if_needed()
    place = "[scrollY, document.querySelector('#recalls .scroll').scrollTop]"
    before = page.evaluate(place)
    assert before[1] > 0
    visitor.click("#recalls tbody th a >> nth=45")
    assert page.evaluate("scrollY") == 0
    assert visitor.back().evaluate(place) == before

    visitor.click("#recalls th button")
    page.fill("#search", "c399")
    assert len(visitor.settled().locator("#recalls tbody tr").all()) == 1
    assert (visitor.back().input_value("#search"), len(visitor.rows("#recalls"))) == ("", 50)


def test_long_lists_can_be_read_to_the_end(visit, large, large_site):
    visitor, expected = visit(), large.score().classsim("noisy", threshold=0.01)
    page = visitor.open(large_site, "classsim", m="noisy", above=0.01, **{"far-shown": 10})
    visitor.click("#groups summary")
    page.wait_for_selector("#groups details a")
    assert page.locator("#groups tbody tr").first.locator("a").all_inner_texts() == expected.merge_groups[0]
    while page.locator("#far .more").is_visible():
        visitor.click("#far .more")
    costs = large.score()._evaluation.benchmark.hierarchy.costs(expected.cells.row, expected.cells.column)
    assert len(visitor.rows("#far")) == (costs == 2).sum() > 10


def test_a_dot_lists_every_category_at_its_spot(visit, large, large_site):
    visitor, compared = visit(), large.score().compare("shifted", "noisy")
    page = visitor.open(large_site, "compare")
    expected = [x.name for x in compared.categories if (x.error_a, round(x.error_b, 2)) == (0, 0.4)]
    assert f"and {len(expected) - 1} more" in visitor.point_at("#scatter", 40, 0)
    visitor.click_here()
    assert page.locator("#spot a").all_inner_texts() == expected


def test_fast_dragging_ends_on_the_last_value(visit, large, large_site):
    visitor = visit()
    page = visitor.open(large_site, "classsim", m="noisy")
    steps = page.evaluate("history.length")
    # More changes than a browser lets a page write to its address.
    page.locator("#threshold").evaluate("""async (slider) => {
        for (let step = 0; step <= 320; step++) {
            slider.value = 0.01 * (1 + step % 50);
            slider.dispatchEvent(new Event("input"));
            if (step % 8 === 0) await new Promise(requestAnimationFrame);
        }
    }""")
    assert visitor.settled().url.endswith("above=0.21")
    groups = large.score().classsim("noisy", threshold=0.21).merge_groups
    assert [row[0].split(", ") for row in visitor.rows("#groups")] == groups[:10] != []
    assert page.evaluate("history.length") == steps
