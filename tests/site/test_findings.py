"""Each page opens with its finding, and can be read on a phone and in a long table."""

import numpy as np
import pytest
from pytest import approx

from browsing import PHONE
from support import ROOT, fixed_board, invent, ok, zoo
from taxoboard import Board, evaluate
from taxoboard.core.formatting import percent
from taxoboard.leaderboard import real_differences

pytestmark = pytest.mark.slow

BOTTOM = "element => element.getBoundingClientRect().bottom"
WORDS_IN_TWO_LINES = """cells => cells.flatMap(cell => {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode())
        for (const word of texts.currentNode.data.matchAll(/[a-z]+/gi)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) broken.push(word[0]);
        }
    return broken;
})"""


@pytest.fixture(scope="module")
def cifar(tmp_path_factory):
    return Board(ROOT).score().build(tmp_path_factory.mktemp("cifar"), items=True).parent


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    """300 categories and no tree. Method a takes c007 for c250, and b is poor on the first five."""
    names = np.array([f"c{number:03}" for number in range(300)])
    truth = np.repeat(np.arange(300), 30)
    methods = {"a": np.where(truth == 7, 250, truth), "b": np.where(truth < 5, 100, truth), "c": truth}
    methods["b"][-1] = 0
    leaderboard = evaluate(names[truth], {name: names[answers] for name, answers in methods.items()})
    return leaderboard, leaderboard.build(tmp_path_factory.mktemp("flat")).parent


def test_on_a_phone_each_first_screen_has_the_finding_and_a_score_or_an_item(visit, cifar):
    visitor = visit(**PHONE)
    findings = {
        "index": "multi-class-resnet50 beats multi-class by",
        "compare": "multi-class-resnet50 beats multi-class by",
        "method": "multi-class-resnet50 ranks 1 of 8, with accuracy 65.94%",
        "categories": "The hardest category is shrew",
        "items": "suspected labels",
        "classsim": "the most confused pair is girl and woman",
        "taxonomies": "the hardest is",
    }
    for name, words in findings.items():
        page = visitor.open(cifar, name)
        finding = page.locator(".verdict").locator("visible=true").first
        assert words in finding.inner_text()
        assert finding.evaluate(BOTTOM) < 300
        assert page.locator("header nav").bounding_box()["height"] < 50
        assert 0 <= page.locator("nav [aria-current]").bounding_box()["x"] < 330
    score = visitor.open(cifar, "index").locator("td.main").locator("visible=true").first.bounding_box()
    assert score["y"] + score["height"] < 700
    assert score["x"] + score["width"] < 390
    assert visitor.open(cifar, "items").locator(".item").first.evaluate(BOTTOM) < 700
    assert not visitor.page.is_visible("#show")
    visitor.page.tap("[data-filter-button]")
    assert visitor.page.is_visible("#show")


def test_a_method_has_few_tiles_and_each_figure_once_with_its_meaning(visit, cifar):
    visitor = visit()
    page = visitor.open(cifar, "method")
    assert page.locator("#figures dt").all_inner_texts() == ["Accuracy", "Rank"]
    rows = visitor.rows("#measures")
    assert len({score.split()[0] for _, score, _ in rows}) == len(rows) > 10
    assert all(meaning.endswith(".") for _, _, meaning in rows)


def test_sorting_categories_by_a_method_leads_to_that_methods_mistakes(visit, mixed, site):
    visitor = visit()
    visitor.open(site, "categories")
    page = visitor.click("#recalls th button:text('weak')")
    worst = mixed.score().by_category("weak").sort("recall", maintain_order=True).row(0, named=True)
    assert (
        f"weak does worst on {worst['name']}, with a recall of {percent(worst['recall'], 1)}"
        in page.inner_text("#finding")
    )
    strengths = page.locator("#recalls tbody td:last-child .tint").evaluate_all(
        "all => all.map(cell => [Number(cell.innerText), Number(cell.style.getPropertyValue('--strength'))])"
    )
    known = sorted(each for each in strengths if each[0] is not None and not np.isnan(each[0]))
    assert known[0][1] > known[-1][1]
    visitor.click("#recalls tbody th a")
    assert page.inner_text("h1") == worst["name"]
    assert page.inner_text("#finding").startswith(f"For weak, its recall is {percent(worst['recall'], 1)}")
    assert page.inner_text("#mistaken-for-title").startswith("By weak")
    assert page.locator("#examples").evaluate(BOTTOM) < page.locator("#mistaken-for").evaluate(BOTTOM)


def test_a_finding_owns_up_to_a_tie(visit, flat):
    finding = visit().open(flat[1], "categories", m="b").inner_text("#finding")
    assert "recall of 0.0% (tied with 4 others)" in finding
    assert finding.endswith("100.0% (tied with 293 others).")


def test_cards_are_headed_by_the_confusion_that_was_chosen(visit, cifar):
    page = visit().open(cifar, "items", show="hardest", c="girl", both=1, **{"as": "woman"})
    assert set(page.locator(".item h2").all_inner_texts()) == {"girl → woman", "woman → girl"}
    assert set(page.locator(".item button:text('It is')").all_inner_texts()) == {"It is girl", "It is woman"}


def test_a_legend_stays_above_its_lines_when_a_chart_widens(visit, cifar):
    visitor = visit()
    visitor.open(cifar, "index").locator("[name=level]").locator("visible=true").select_option("1")
    page = visitor.settled()
    assert (
        page.locator("#levels .legend").evaluate(BOTTOM)
        <= page.locator("#levels .nsewdrag").bounding_box()["y"]
    )


def test_a_chart_of_leads_says_how_many_real_ones_it_has_room_for(visit, cifar):
    page = visit().open(cifar, "compare", a="multi-class", b="correlation")
    real = page.inner_text("#real").split(" better on ")[1].split()[0]
    assert f"These are 10 of {real} real ones" in page.inner_text("#leads-key")


def test_compare_opens_on_the_real_differences_both_ways(visit, flat):
    leaderboard, site = flat
    visitor = visit()
    page = visitor.open(site, "compare", a="b", b="a")
    real = {each.name for each in leaderboard.compare("b", "a").categories if each.significant}
    assert real == {"c000", "c001", "c002", "c003", "c004", "c007"}
    assert page.inner_text("#real") == "b is really better on 1 category, and a on 5."
    rows = visitor.rows("#by-category")
    assert {row[0] for row in rows[:6]} == {row[0] for row in rows if "real" in row[1]} == real
    assert visitor.drawn("#leads", "x") == [approx([100]), approx([-100] * 5)]


def test_the_sites_real_differences_are_those_of_compare(mixed):
    leaderboard = mixed.score()
    standings = leaderboard._scores.tables[-1]
    found = list(real_differences.real_differences(standings))
    assert any(is_real.any() for _, _, is_real in found)
    for a, b, is_real in found:
        expected = leaderboard.compare(standings.names[a], standings.names[b]).categories
        assert is_real.tolist() == [category.significant for category in expected]


def test_a_pair_beyond_what_a_site_affords_is_said_to_be_untested(visit, flat, tmp_path, monkeypatch):
    monkeypatch.setattr(real_differences, "MOST_METHODS", 2)
    site = flat[0].build(tmp_path).parent
    visitor = visit()
    assert "no tests of these two" in visitor.open(site, "compare", a="a", b="b").inner_text("#real")
    assert "really better on 5" in visitor.open(site, "compare", a="c", b="b").inner_text("#real")


def test_a_scatter_fits_its_dots(visit, tmp_path):
    truth = np.arange(1000) % 5
    methods = {name: np.where(np.arange(1000) < wrong, 0, truth) for name, wrong in (("a", 50), ("b", 100))}
    page = visit().open(evaluate(truth, methods).build(tmp_path).parent, "compare")
    low, high = page.locator("#scatter").evaluate("chart => chart.layout.xaxis.range")
    assert -2 < low < 0 < 10 < high < 12


def test_with_no_tree_a_heat_map_merges_nothing(visit, flat):
    visitor = visit()
    page = visitor.open(flat[1], "method", m="a")
    names = [row[0] for row in visitor.rows("#matrix")]
    assert names[:2] == ["c007", "c250"]
    assert all(len(name) == 4 for name in names)
    assert f"These are {len(names)} of the 300 categories" in page.inner_text("#matrix-figure")
    page.locator("#matrix-figure input").first.fill("c299")
    visitor.press("Enter")
    assert visitor.rows("#matrix")[0][0] == "c299"


def test_a_branch_can_be_looked_up_and_its_names_read(visit, cifar):
    visitor = visit(**PHONE)
    page = visitor.open(cifar, "method")
    is_cut = (
        "all => all.filter(name => name.scrollHeight > name.clientHeight + 4).map(name => name.innerText)"
    )
    assert page.locator("#matrix tbody th span").evaluate_all(is_cut) == []
    page.locator("#matrix-figure input").first.fill("bulky bodies")
    visitor.press("Enter")
    assert "elephant" in [row[0] for row in visitor.rows("#matrix")]
    assert page.locator("#matrix tbody td").count() == 36


@pytest.mark.parametrize("methods", [25, 60])
def test_a_header_stays_in_view_however_long_its_table(visit, tmp_path, methods):
    board = zoo(tmp_path, fixed=True)
    for number in range(methods):
        board.submit(invent(board, seed=number), name=f"RandomForestClassifier_with_{number}_trees")
    page = visit(**PHONE).open(board.build().parent, "index")
    page.locator(".standings tbody tr").nth(20).evaluate("row => row.scrollIntoView({ block: 'center' })")
    page.evaluate("scrollBy(0, 200)")
    page.wait_for_function(
        "Math.abs(document.querySelector('.standings thead').getBoundingClientRect().top) < 2"
    )
    assert page.locator(".standings tbody th").evaluate_all(WORDS_IN_TWO_LINES) == []


def test_about_explains_only_what_the_board_has(visit, site, tmp_path):
    plain = fixed_board(tmp_path, list("abcabc"))
    plain.submit(list("abcabb"), name="m")
    visitor = visit()
    rare = {"self-scored", "incomplete", "extra data", "No answer", "± error bar", "Ordinary similarity"}
    assert rare <= set(visitor.open(site, "about").locator("dt").all_inner_texts())
    terms = set(visitor.open(plain.build().parent, "about").locator("dt").all_inner_texts())
    assert terms & (rare | {"late", "A real lead, and the range of ranks"}) == set()
    assert {"Accuracy", "95% interval"} <= terms


def test_the_figures_of_2007_are_said_to_be_accuracy_and_come_best_first(visit, tmp_path):
    ok("init", tmp_path / "caltech", "--preset", "caltech256")
    visitor = visit()
    page = visitor.open(Board(tmp_path / "caltech").build().parent, "index")
    assert page.inner_text(".reference .note").startswith("Accuracy")
    scores = [float(row[-1].split()[0].rstrip("%")) for row in visitor.rows(".reference")]
    assert scores == sorted(scores, reverse=True) != []
