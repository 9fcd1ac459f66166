"""The site in a real browser, from the file system, held to what the command line says."""

from itertools import permutations

import numpy as np
import pytest

from browsing import AXE, PAGES, serious_faults
from support import (
    AWKWARD_NAMES,
    CATEGORIES,
    as_json,
    invent,
    results,
    write,
    write_rows,
    zoo,
)
from taxoboard import Board
from taxoboard.core.formatting import fixed, percent
from taxoboard.leaderboard.standard_measures import MEASURES

pytestmark = pytest.mark.slow

ACCURACY = MEASURES["accuracy"]


def test_the_tables_show_what_score_says_at_each_n_train(visit, mixed, site):
    visitor, scored = visit(), results(mixed.path)
    visitor.open(site, "index")
    for n_train in (2, 5):
        visitor.click(f"#experiments [value='{n_train}']")
        expected = [each for each in scored if each["n_train"] == n_train]
        for row, each in zip(visitor.rows(".standings"), expected, strict=True):
            assert row[0].split()[0] == str(each["rank"] or "–")
            assert row[1].split()[0] == each["method"]
            assert row[2] == ACCURACY.text(each["accuracy"], each["sem"])
            assert row[3].startswith(ACCURACY.span(each["interval"]))
            keys = ("ordinary_similarity", "hierarchical_similarity", "originality", "worst_tenth_error")
            assert row[-5:-1] == [
                percent(each["hierarchical_similarity"]),
                fixed(each["mistake_severity"]),
                *(percent(each[key]) for key in keys[2:]),
            ]
    best = [each for each in scored if each["method"] == "best"]
    assert [
        "best extra data",
        *(ACCURACY.text(each["accuracy"], each["sem"]) for each in best),
    ] in visitor.rows("#raw-performance")
    assert ["best extra data", *(percent(each[key], 1) for key in keys[:2] for each in best)] in visitor.rows(
        "#similarity"
    )
    marks = {row[1].split()[0]: row[1] for row in visitor.rows(".standings")}
    assert "extra data" in marks["best"]
    assert "self-scored incomplete" in marks["partial"]


def test_sorting_and_back(visit, mixed, site):
    visitor = visit()
    page = visitor.open(site, "index", n=2)
    ranked = visitor.rows(".standings")
    visitor.click("th[data-key=mistake_severity] button")
    assert [row[-4] for row in visitor.rows(".standings")] == sorted(row[-4] for row in ranked)
    visitor.click("th[data-key=rank] button")
    visitor.click("th[data-key=rank] button")
    assert visitor.rows(".standings") == ranked[::-1]
    for _ in range(3):
        page.go_back()
    visitor.settled()
    assert visitor.rows(".standings") == ranked
    assert (
        visitor.click("nav >> text=Compare").locator("#experiments [aria-pressed=true]").inner_text() == "2"
    )


def test_the_tables_read_without_javascript(visit, mixed, site):
    visitor = visit(java_script_enabled=False)
    visitor.page.goto((site / "index.html").as_uri())
    assert visitor.page.locator(".standings tbody tr").locator("visible=true").count() == len(
        results(mixed.path)
    )


def test_every_pair_has_the_verdict_and_counts_of_compare(visit, mixed, site):
    visitor, leaderboard, outcomes = visit(), mixed.score(), set()
    for a, b in [*permutations(leaderboard._scores.tables[-1].names, 2), ("best", "best")]:
        page, expected = visitor.open(site, "compare", a=a, b=b), leaderboard.compare(a, b)
        assert page.inner_text("#verdict") == expected.verdict
        assert ACCURACY.span(expected.interval) in page.inner_text("#test") or a == b or not expected.test
        counts = [int(text.split()[0]) for text in page.locator("#tally dd").all_inner_texts()[:3]]
        assert counts == [expected.a_better, expected.b_better, expected.tied]
        errors = {
            each.name: [percent(each.error_a, 1), percent(each.error_b, 1)]
            for each in expected.categories
            if each.difference is not None
        }
        assert {row[0]: row[2:4] for row in visitor.rows("#by-category")} == errors
        outcomes.add(expected.outcome)
    assert outcomes >= {"real", "chance", "tie", "untested"}


def test_from_the_leaderboard_to_a_category_by_its_dot(visit, mixed, site):
    visitor = visit()
    visitor.open(site, "index")
    page = visitor.click("a[aria-label^='Compare weak']")
    expected = mixed.compare("weak", visitor.chosen("#b"))
    (animal,) = (each for each in expected.branches if each.branch == "animal")
    branches = {row[0]: row[2:] for row in visitor.rows("#by-branch")}
    assert branches["animal"] == [percent(animal.error_a, 1), percent(animal.error_b, 1), "5"]
    page.fill("#search", "AN")
    visitor.settled()
    assert visitor.rows("#by-category") == []
    assert {row[0].split()[0] for row in visitor.rows("#by-branch")} == {"animal", "land"}

    worst = min(expected.categories, key=lambda each: each.difference)
    assert visitor.point_at("#scatter", 100 * worst.error_b, 100 * worst.error_a).startswith(worst.name)
    assert visitor.click_here().inner_text("h1") == worst.name
    assert ["weak", percent(1 - worst.error_a, 1)] in visitor.rows("#by-method")
    widths = page.locator("#examples img").evaluate_all(
        "all => Promise.all(all.map(i => i.decode().then(() => i.naturalWidth)))"
    )
    assert widths == [160] * 30


def test_a_methods_confusions_and_costs_are_pythons(visit, mixed, site):
    visitor, standings = visit(), mixed.score()._scores.tables[-1]
    page = visitor.open(site, "method", m="votes")
    cells = standings.entries[standings.names.index("votes")].mean_matrix()
    costs, names = (
        standings.key.benchmark.hierarchy.costs(cells.row, cells.column),
        [*CATEGORIES, "no answer"],
    )
    costliest = np.argsort(-(cells.value * costs).round(9), kind="stable")[:10]
    assert visitor.rows("#costliest") == [
        [names[cells.row[i]], names[cells.column[i]], percent(cells.value[i], 1), fixed(costs[i])]
        for i in costliest
    ]
    visitor.open(site, "taxonomies")
    visitor.click("#tree-0 summary:has-text('land')")
    assert page.locator("#tree-0 .leaf").first.inner_text().split() == [
        "cat",
        percent(standings.entries[0].recalls.by_category[0], 0),
    ]


@pytest.mark.parametrize(
    ("view", "arguments"), [({"m": "weak"}, ["weak"]), ({"m": "votes"}, ["votes"]), ({"mean": 1}, [])]
)
def test_classsim_is_pythons(visit, mixed, site, view, arguments):
    visitor = visit()
    page = visitor.open(site, "classsim", **view)
    for threshold in ("0.07", "0.1", "0.12", "0.24"):
        expected = as_json("classsim", *arguments, "--threshold", threshold, "--board", mixed.path)
        page.fill("#threshold", threshold)
        visitor.settled()
        assert [row[0].split(", ") for row in visitor.rows("#groups")] == expected["merge_groups"]
    nearest = {
        (frozenset([own, each["category"]]), fixed(each["classsim"], 3))
        for own, others in expected["most_similar"].items()
        for each in others
    }
    if page.is_visible("#nearest .more"):
        visitor.click("#nearest .more")
    pairs = [(frozenset(names.split(", ")), figure) for names, figure in visitor.rows("#nearest")]
    assert (set(pairs), len(pairs)) == (nearest, len(nearest))
    assert f"{percent(expected['pairs'][0]['classsim'], 1)} of each" in page.inner_text("#finding")
    for table, key in (("#far", "confused_but_far"), ("#close", "close_but_distinct")):
        listed = [[f"{each['a']}, {each['b']}", f"{each['distance']:g}"] for each in expected[key]]
        assert [row[::2] for row in visitor.rows(table)] == listed


def test_in_an_iframe_under_a_sub_path(visit, mixed, tmp_path):
    mixed.build(tmp_path / "a b" / "c")
    visitor = visit()
    visitor.page.goto(
        write(
            tmp_path / "host.html", '<iframe src="a%20b/c/index.html" width="900" height="700"></iframe>'
        ).as_uri()
    )
    frame = visitor.page.frame_locator("iframe")
    frame.locator("text=See where they differ").locator("visible=true").click()
    frame.locator("#scatter .point").first.wait_for()
    assert "better on" in frame.locator("#share").inner_text()


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed")
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_nothing_serious(visit, site, scheme, width):
    visitor = visit(color_scheme=scheme, viewport={"width": width, "height": 800})
    for name, view in [("categories", {"c": "cat"}), *((name, {}) for name in PAGES)]:
        assert (name, serious_faults(visitor.open(site, name, **view))) == (name, [])


@pytest.mark.parametrize(("methods", "tree"), [(0, True), (1, True), (3, False), (200, True)])
def test_every_page_fits_a_phone_with_any_number_of_methods(visit, tmp_path, methods, tree):
    board = zoo(tmp_path, tree=tree, fixed=True)
    for n in range(methods):
        board.submit(invent(board, 1 - n / 300, seed=n), name=f"a_rather_long_name_without_any_space_{n}")
    visitor = visit(viewport={"width": 390, "height": 800})
    titles = visitor.open(board.build().parent, "index").locator("header nav a").all_inner_texts()
    assert ("Taxonomies" in titles) == tree
    for title in reversed(titles):
        page = visitor.click(f"nav >> text={title}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert not any(
            word in page.inner_text("main")
            for word in ("NaN", "undefined", "null", "None", "could not be shown")
        )
    assert len(visitor.rows(".standings")) == methods


def test_names_stay_text_on_every_page(visit, tmp_path):
    names = [*AWKWARD_NAMES, '<a href="x">b</a> &amp;', "__proto__"]
    labels = write_rows(
        tmp_path / "l.csv", [("id", "label"), *((n, name) for n, name in enumerate(names * 2))]
    )
    tree = write(tmp_path / "t.yaml", f"title: <i>t</i>\ntree: {{'<img src=x onerror=alert(1)>': {names}}}")
    board = Board.init(tmp_path / "b", labels=labels, taxonomies=[tree], title=names[0], fixed=True)
    for n, name in enumerate(names):
        board.submit(np.roll(names * 2, n), name=name, team=name, description=name)
    visitor, site = visit(), board.build().parent
    assert set(visitor.open(site, "index").locator("#intervals .ytick").all_text_contents()) == set(names)
    for name in names:
        page = visitor.open(site, "method", m=name)
        assert page.inner_text("h1") == name
        assert set(page.locator("#matrix tbody th").all_text_contents()) == set(names)
    for name in names:
        assert visitor.open(site, "categories", c=name).inner_text("h1") == name
    for name in PAGES:
        assert visitor.open(site, name).locator("main :is(img, script, i:text-is('t'))").count() == 0
