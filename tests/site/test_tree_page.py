"""The page of trees, and branches in Compare."""

import pytest

from browsing import PHONE
from support import init_imagenet
from taxoboard import Board
from taxoboard.core.formatting import percent

pytestmark = pytest.mark.slow


def test_a_search_opens_the_path_to_a_breed_through_named_groups(visit, tmp_path, shared):
    board = init_imagenet(tmp_path, shared, "--group-names", shared / "imagenet" / "group-names.csv")
    visitor = visit(**PHONE)
    page = visitor.open(Board(board).build().parent, "taxonomies")
    page.fill("#search", "Airedale")
    groups = [text.split(" (")[0] for text in visitor.settled().locator("#tree-0 summary").all_inner_texts()]
    assert groups[-4:] == ["canine", "dog", "hunting dog", "terrier"]
    assert page.locator("#tree-0 .leaf").all_inner_texts() == ["airedale"]


def test_the_deepest_branch_is_readable_on_a_phone(visit, large_site):
    page = visit(**PHONE).open(large_site, "taxonomies", q="c039")
    assert page.locator("#tree-1 summary").count() == 30
    assert page.locator("#tree-1 .leaf").bounding_box()["width"] > 220


def test_open_groups_are_in_the_address_and_come_back(visit, large_site):
    visitor = visit()
    page = visitor.open(large_site, "taxonomies")
    visitor.click("#tree-0 summary:has-text('kind 0')")
    visitor.click("#tree-0 summary:has-text('sort 13')")
    page.wait_for_selector("#tree-0 >> text=c135")
    shown = visitor.settled().inner_text("#tree-0")
    assert "sort 00" not in shown
    assert visitor.click("#tree-0 >> text=c135").inner_text("h1") == "c135"
    assert visitor.back().inner_text("#tree-0") == shown
    other = visit()
    other.page.goto(page.url)
    assert other.settled().inner_text("#tree-0") == shown


def test_branches_are_those_of_compare_and_lead_to_their_place(visit, large, large_site):
    visitor = visit()
    page = visitor.open(large_site, "compare", **{"by-branch-shown": 99})
    page.select_option("#tree", label="sorts")
    page.select_option("#depth", label="2")
    visitor.settled()
    expected = [x for x in large.score().compare("shifted", "noisy", depth=2).branches if x.tree == "sorts"]
    assert sorted(row[2:] for row in visitor.rows("#by-branch")) == sorted(
        [percent(x.error_a, 1), percent(x.error_b, 1), str(x.size)] for x in expected
    )
    assert visitor.rows("#by-branch")[0][0].startswith("sort 00")  # the one that goes against the others
    visitor.click("#by-branch >> text='sort 37'")
    sought = page.locator(".sought > details > summary")
    assert sought.inner_text().split()[-2:] == [
        percent(1 - x, 0) for x in (expected[37].error_a, expected[37].error_b)
    ]
    assert 0 < sought.bounding_box()["y"] < 900
    assert visitor.rows("#worst")[0][0].startswith("sort 00")
    assert visitor.rows("#best")[0][1] == "100.0%"
