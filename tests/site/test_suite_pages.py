"""A suite's site, with slices, facts, probabilities and runs."""

import numpy as np
import pytest
from pytest import approx

from browsing import AXE, serious_faults
from taxoboard import Board, Runs, Suite
from taxoboard.core.formatting import percent

pytestmark = pytest.mark.slow

TRUTH = np.arange(600) % 3
ODD = "<img src=x onerror=alert(1)>"
SKILLS = {"large": 2.0, "wasteful": 1.0, "small": 0.5, ODD: 0.1}
SIZES = {"large": "90M", "wasteful": "1B", "small": "2M", ODD: "5M"}
PAGES = [
    "index",
    "boards",
    "compare",
    "about",
    *(f"boards/blur/{x}" for x in ("index", "slices", "method", "compare")),
]


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("suite"), np.random.default_rng(0)
    level = np.repeat([1, 2, 10], 200)
    options = {"labels": TRUTH, "fixed": True, "slices": {"level": level, ODD: [ODD, "b"] * 300}}
    boards = [Board.init(folder / name, rank_by="log_loss", **options) for name in ("blur", "noise", "fog")]
    suite = Suite.create(folder / "suite", boards, title="Weather")

    def logits(skill):
        return Runs(
            skill * np.eye(3)[TRUTH] / level[:, None] + rng.normal(0, 0.3, (600, 3)) for _ in range(3)
        )

    for name, skill in SKILLS.items():
        facts = {"parameters": SIZES[name], "family": "CNN" if skill > 0.7 else ODD}
        parts = {board: logits(skill) for board in suite.boards}
        suite.submit(parts, name=name, facts=facts, logits=True, extra_data=name == "large")
    suite.submit({"fog": logits(3)}, name="partial", logits=True)
    suite.build()
    return suite


@pytest.fixture(scope="module")
def site(suite):
    return suite.path / "reports" / "site"


def test_down_into_a_board_and_back(visit, suite, site):
    visitor, scored = visit(), suite.score()
    assert visitor.open(site, "index").inner_text(".verdict") == scored.pairs()[0].headline
    assert "lacks 2 boards" in visitor.rows(".standings")[-1][1]
    page = visitor.click("nav >> text=Boards")
    assert [*map(float, visitor.rows(".grid")[0][3:])] == approx(
        [*scored.results[0].boards.values()], abs=1e-3
    )
    page.select_option("#y", label="fog")
    visitor.settled()
    assert visitor.drawn("#scatter", "y") == [approx([x.boards["fog"] for x in scored.results[:4]])]
    assert "boards/blur/method.html" in visitor.click(".grid tbody a").url
    assert visitor.click("a.suite").inner_text(".brand") == "Weather"


def test_search_filters_and_the_pareto_front(visit, site):
    visitor = visit()
    page = visitor.open(site, "index")

    def shown():
        visitor.settled()
        return [row[1].split()[0] for row in visitor.rows(".standings")]

    assert visitor.drawn("#pareto", "x") == [[1e9, 5e6], [2e6, 9e7]]
    page.select_option("[name='fact.family']", "CNN")
    assert shown() == ["large", "wasteful"]
    page.select_option("[name='extra']", "no")
    assert shown() == ["wasteful"]
    page.go_back()
    page.go_back()
    page.select_option("[name='fact.parameters']", label="2M")
    assert shown() == ["small"]
    visitor.open(site, "boards/blur/index").fill("[type=search]", "waste")
    page.wait_for_selector("text=1 of 4 methods shown")


def test_three_boards_are_said_to_be_too_few_for_the_diagram(visit, site):
    assert "the boards are too few" in visit().open(site, "boards").inner_text("#ranks-key")


def test_about_explains_what_the_suites_pages_show(visit, site):
    terms = visit().open(site, "about").locator("dt").all_inner_texts()
    assert {"Log loss", "Mean rank"} <= set(terms)
    assert "Kappa" not in terms


def test_slices_are_pythons(visit, suite, site):
    visitor, levels = visit(), suite.boards["blur"].score().by("level").values()
    expected = [next(x.log_loss for x in each.results if x.method == "large") for each in levels]
    visitor.open(site, "boards/blur/slices")
    _, worst, *scores = visitor.rows(".grid")[0]
    assert (worst.split()[-1], [*map(float, scores)]) == ("10", approx(expected, abs=1e-3))
    assert visitor.drawn("#curve-0-0", "y")[0] == approx(expected, abs=1e-4)


def test_reliability_and_verdicts_over_runs_are_pythons(visit, suite, site):
    visitor, scored = visit(), suite.boards["blur"].score()
    page, best = visitor.open(site, "boards/blur/method"), scored.results[0]
    assert percent(best.ece) in page.inner_text("main")
    assert approx(
        [100 * each.accuracy for each in best.reliability if each.share], abs=0.01
    ) in visitor.drawn("#reliability", "y")
    page = visitor.open(site, "boards/blur/compare", a="small", b="large")
    assert page.inner_text("#verdict").startswith(scored.compare("small", "large").verdict)


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed")
@pytest.mark.parametrize(("scheme", "width"), [("light", 390), ("dark", 1280)])
def test_every_page_fits_and_is_accessible(visit, site, scheme, width):
    visitor = visit(color_scheme=scheme, viewport={"width": width, "height": 800})
    for name in PAGES:
        page = visitor.open(site, name)
        assert (name, page.evaluate("document.documentElement.scrollWidth") <= width) == (name, True)
        assert (name, serious_faults(page)) == (name, [])


def test_any_two_methods_have_both_answers_and_their_differences_by_board(visit, suite, site):
    visitor = visit()
    scored = suite.score()
    for a, b in [("small", "wasteful"), ("wasteful", "small"), ("partial", "large")]:
        page = visitor.open(site, "compare", a=a, b=b)
        expected = scored.compare(a, b)
        in_order_of_rank = scored.compare(*sorted((a, b), key=[*SKILLS, "partial"].index))
        assert page.inner_text("#verdict") == in_order_of_rank.headline
        assert page.inner_text("#across") == in_order_of_rank.across_boards
        measure = expected.measure
        assert [row[:3] for row in visitor.rows("#by-board")] == [
            [
                name,
                measure.number(each.difference) + "real" * (each.outcome == "real"),
                measure.span(each.interval),
            ]
            for name, each in expected.boards.items()
        ]
        # A lower loss is the better, so the bars of the leader are those that point right.
        ahead, behind = visitor.drawn("#leads", "x")
        assert sorted(ahead + behind) == approx(sorted(-each.difference for each in expected.boards.values()))
    assert visitor.click("#by-board a").title().startswith("partial against large")
