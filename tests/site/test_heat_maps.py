"""Heat maps: their values, their groups, and looking up a pair."""

import numpy as np
import pytest

from taxoboard.core.formatting import fixed, percent, points

pytestmark = pytest.mark.slow


def test_large_cells_print_pythons_figures(visit, mixed, site):
    visitor, standings = visit(), mixed.score()._scores.tables[-1]
    hierarchy, cells = (
        standings.key.benchmark.hierarchy,
        standings.entries[standings.names.index("weak")].mean_matrix(),
    )
    order = np.array(hierarchy.trees[0].order)
    visitor.open(site, "method", m="weak")
    shares = cells.at(order[:, None], order[None, :])
    assert [row[1:] for row in visitor.rows("#matrix")] == [[points(x, 0) for x in row] for row in shares]
    visitor.cell("#matrix", 2, 0).click()
    assert visitor.readout("#matrix") == f"duck → cat: {percent(shares[2, 0], 1)} of its items"
    visitor.open(site, "taxonomies")
    costs = hierarchy.costs(order[:, None], order[None, :])
    assert [[*map(float, row[1:])] for row in visitor.rows("#hierarchical")] == costs.tolist()


def test_the_cost_of_two_groups_is_the_mean_of_all_their_pairs(visit, large, large_site):
    visitor, hierarchy = visit(), large.score()._evaluation.benchmark.hierarchy
    page = visitor.open(large_site, "taxonomies")
    sizes = [int(text.strip("()")) for text in page.locator("#hierarchical tbody th small").all_inner_texts()]
    groups = np.split(np.array(hierarchy.trees[0].order), np.cumsum(sizes)[:-1])
    assert min(sizes) > 1
    for row, column in [(0, 0), (0, 1), (3, 1), (5, 5)]:
        visitor.cell("#hierarchical", row, column).click()
        expected = hierarchy.costs(groups[row][:, None], groups[column][None, :]).mean()
        assert visitor.readout("#hierarchical").endswith(f"mean cost {fixed(expected)}")


def test_a_large_map_opens_by_branch_and_stays_in_sight(visit, large_site):
    visitor = visit()
    page = visitor.open(large_site, "method", m="shifted")
    names = page.locator("#matrix tbody th span").all_inner_texts()
    assert {"air in kind 0", "air in kind 1"} < set(names)
    visitor.cell("#matrix", 0, 1).click()
    assert (
        visitor.readout("#matrix") == "sort 00 (10 categories) → sort 01 (10 categories): 100.0% of its items"
    )
    visitor.click("#matrix-figure >> text='Open'")
    assert 0 <= page.locator("#matrix").bounding_box()["y"] < 700
    visitor.cell("#matrix", 3, 3).click()
    assert visitor.readout("#matrix") == "c003 → c013: 100.0% of its items"
    visitor.press("ArrowDown")
    assert visitor.readout("#matrix").startswith("c004 → c013")
    visitor.press("ArrowUp")
    assert visitor.click("#matrix-figure .readout >> text=c003").inner_text("h1") == "c003"
    visitor.back()
    assert visitor.readout("#matrix").startswith("c003 → c013")
    visitor.back()
    assert len(visitor.rows("#matrix")) == len(names)


def test_any_pair_can_be_looked_up(visit, large_site):
    visitor = visit()
    page = visitor.open(large_site, "classsim", m="shifted")
    for box, name in zip(page.locator("#map-figure input").all(), ("C017", "007"), strict=True):
        box.fill(name)
        box.press("Enter")
    assert visitor.readout("#map") == "c017 and c007: ClassSim 0.500"
    assert visitor.cell("#map", 1, 0).get_attribute("aria-selected") == "true"
