"""The site by finger alone, and by keyboard alone."""

import pytest

from browsing import PHONE
from support import invent, zoo

pytestmark = pytest.mark.slow

IS_UNCOVERED = """() => {
    const box = document.activeElement.getClientRects()[0];
    return document.activeElement.contains(document.elementFromPoint(box.left + 3, box.top + 3));
}"""


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    board = zoo(tmp_path_factory.mktemp("crowded"), fixed=True)
    for n in range(45):
        board.submit(invent(board, seed=n), name=f"method {n}")
    return board.build().parent


def tab_to(visitor, selector):
    for _ in range(300):
        if visitor.page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        visitor.page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {selector}")


def test_a_swipe_over_a_chart_scrolls_and_a_tap_opens(visit, mixed, site):
    visitor, best = visit(**PHONE), mixed.score()._scores.tables[-1].results[0]
    page = visitor.open(site, "index")
    dot, top = visitor.pixel("#intervals", 100 * best.accuracy, 0), page.evaluate("scrollY")
    visitor.swipe(*dot, down=-120)
    page.wait_for_timeout(800)
    assert "index.html" in page.url
    assert page.evaluate("scrollY") > top
    page.touchscreen.tap(*visitor.pixel("#intervals", 100 * best.accuracy, 0))
    page.wait_for_url("**/method.html*")
    assert visitor.settled().inner_text("h1").startswith(best.method)


def test_a_tap_reads_a_cell_and_stays_on_the_page(visit, site):
    visitor = visit(**PHONE)
    page = visitor.open(site, "classsim", m="weak")
    visitor.cell("#map", 0, 1).tap()
    assert "classsim.html" in visitor.settled().url
    assert visitor.readout("#map").startswith("cat and dog: ClassSim 0.")
    page.tap("text=See the items")
    page.wait_for_url("**/items.html*")
    visitor.settled().locator(".marking button").first.tap()
    assert page.inner_text("#mark-count") == "1 item marked"


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("index", ".standings"),
        ("index", "#similarity"),
        ("compare", "#by-category"),
        ("categories", "#recalls"),
    ],
)
def test_names_stay_in_sight_as_a_table_is_swiped(visit, site, name, table):
    visitor = visit(**PHONE)
    row = visitor.open(site, name).locator(f"{table} tbody tr").locator("visible=true").first
    row.evaluate("row => row.scrollIntoView({ block: 'center' })")
    visitor.swipe(340, row.bounding_box()["y"] + 10, right=-250)
    assert row.bounding_box()["x"] < 0 < row.locator("th").bounding_box()["x"]


def test_the_scatters_labels_do_not_collide_on_a_phone(visit, site):
    labels = visit(**PHONE).open(site, "compare").locator("#scatter text")
    collisions = """labels => {
        const boxes = labels.map(label => [label.textContent, label.getBoundingClientRect()]);
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        return boxes.flatMap(([text, a], i) => boxes.slice(0, i).some(([, b]) => meet(a, b)) ? [text] : []);
    }"""
    assert labels.count() > 10
    assert labels.evaluate_all(collisions) == []


def test_keys_choose_n_train_and_sort(visit, site):
    visitor = visit()
    page = visitor.open(site, "categories", q="o")
    assert visitor.press("Tab", "Enter", "Tab", "Enter").url.endswith("#q=o&n=2")
    tab_to(visitor, "#recalls th button")
    visitor.press("Enter")
    assert [row[0] for row in visitor.rows("#recalls")] == ["dog", "goose", "sea lion"]
    assert page.evaluate("document.activeElement.innerText") == "Category"


def test_keys_go_from_a_group_of_a_heat_map_to_its_items(visit, large_site):
    visitor = visit()
    page = visitor.open(large_site, "method", m="shifted")
    tab_to(visitor, "#matrix td")
    visitor.press("ArrowRight", "Enter", "ArrowDown", "End", "Home", "ArrowRight")
    assert visitor.readout("#matrix") == "c001 → c011: 100.0% of its items"
    assert page.evaluate(IS_UNCOVERED)
    page.keyboard.press("Enter")
    page.wait_for_url("**/items.html*")
    assert visitor.settled().inner_text("#finding").startswith("5 items, labelled c001, taken for c011")
    tab_to(visitor, ".marking button")
    assert visitor.press("Space").inner_text("#mark-count") == "1 item marked"


def test_back_finds_the_focus_and_enter_finds_a_match(visit, large_site):
    visitor = visit()
    page = visitor.open(large_site, "taxonomies")
    tab_to(visitor, "#search")
    page.keyboard.type("c135")
    visitor.settled()
    visitor.press("Enter")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert visitor.settled().inner_text("h1") == "c135"
    assert visitor.back().evaluate("document.activeElement.innerText") == "c135"


def test_arrow_keys_go_through_the_menu_of_rows(visit, large_site):
    visitor, seen = visit(), []
    visitor.open(large_site, "method")
    tab_to(visitor, "#matrix-figure select")
    for _ in range(13):
        visitor.press("ArrowDown")
        seen.append(visitor.rows("#matrix")[0][0][:4])
    assert seen == ["c000", *(f"c0{n}0" for n in range(10)), "c100", "c100"]


@pytest.mark.parametrize(("name", "table"), [("index", ".standings"), ("categories", "#recalls")])
def test_the_focus_never_goes_under_a_header_or_the_names(visit, crowded, name, table):
    visitor = visit(viewport={"width": 700, "height": 500})
    page = visitor.open(crowded, name)
    page.locator(f"{table} :is(a, button)").last.focus()
    for _ in range(45):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(IS_UNCOVERED)
