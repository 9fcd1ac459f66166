"""All of the leaderboard follows its filters; and facts are columns, with their Pareto front."""

import csv

import numpy as np
import pytest
from pytest import approx

from support import invent, zoo
from taxoboard import Measure, evaluate

pytestmark = pytest.mark.slow

TRUTH = np.arange(800) % 4
SPEEDS = {"ResNet-152": 100, "resnet50": 400, "vgg16_bn": 90, "vgg16": 900, "=tiny": 950, "slow": 5}
NAMES = [*SPEEDS, "m7", "m8", "m9", "last"]


@pytest.fixture(scope="module")
def leaderboard():
    methods = {name: (TRUTH + (np.arange(800) < 40 * place)) % 4 for place, name in enumerate(NAMES, 1)}
    facts = {name: {"images per second": speed, "family": name[0].lower()} for name, speed in SPEEDS.items()}
    slices = {"contrast": np.repeat(["c01", "c05", "c10", "c100"], 200)}
    tree = {"low": ["0", "1"], "high": ["2", "3"]}
    return evaluate(TRUTH, methods, facts=facts, slices=slices, taxonomies=[tree])


@pytest.fixture(scope="module")
def models(leaderboard, tmp_path_factory):
    return leaderboard.build(tmp_path_factory.mktemp("models")).parent


def shown(visitor):
    visitor.settled()
    return [row[1].split()[0] for row in visitor.rows(".standings")]


def downloaded(visitor, folder):
    with visitor.download("[data-download]", folder / "table.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("resnet 50", ["resnet50"]),
        ("resnet152", ["ResNet-152"]),
        ("vgg bn", ["vgg16_bn"]),
        ("bn VGG", ["vgg16_bn"]),
    ],
)
def test_a_search_finds_words_however_they_are_joined(visit, models, words, found):
    visitor = visit()
    visitor.open(models, "index").fill("[type=search]", words)
    assert shown(visitor) == found
    assert visitor.page.is_visible("[type=search]")


def test_the_headline_the_links_and_the_download_follow_a_filter(visit, leaderboard, models, tmp_path):
    visitor = visit()
    page = visitor.open(models, "index", q="vgg", sort="-rank")
    assert page.inner_text(".verdict") == leaderboard.compare("vgg16_bn", "vgg16").verdict
    assert page.locator("[data-compare]").locator("visible=true").evaluate_all(
        "all => all.map(a => a.ariaLabel)"
    ) == [
        "Compare vgg16 with vgg16_bn",
        "Compare vgg16_bn with vgg16",
    ]
    assert visitor.drawn("#levels", "name") == ["vgg16_bn", "vgg16"]
    assert [(row["method"], float(row["accuracy"])) for row in downloaded(visitor, tmp_path)] == [
        (name, leaderboard.estimate(name).value) for name in ("vgg16", "vgg16_bn")
    ]
    assert visitor.click("text=See where they differ").title().startswith("vgg16_bn against vgg16")

    assert "=tiny is the only ranked method shown" in visitor.open(models, "index", q="tiny").inner_text(
        ".verdict"
    )
    assert downloaded(visitor, tmp_path)[0]["method"] == "'=tiny"
    page.fill("[type=search]", "")
    assert visitor.settled().inner_text(".verdict") == leaderboard.pairs()[0].verdict


def test_a_level_follows_a_filter(visit, leaderboard, models, tmp_path):
    visitor = visit()
    page = visitor.open(models, "index", q="vgg", level=1)
    assert [row[0] for row in visitor.rows("[data-at-level]")] == ["vgg16_bn", "vgg16"]
    assert page.inner_text(".verdict").startswith("vgg16_bn leads those shown")
    assert [float(row["score"]) for row in downloaded(visitor, tmp_path)] == approx(
        [leaderboard.at_level(1).estimate(name).value for name in ("vgg16_bn", "vgg16")]
    )


@pytest.mark.parametrize("way", [["nav >> text=About"], [".standings th.name a", "nav >> text=Categories"]])
def test_a_filter_outlasts_a_visit_to_other_pages(visit, models, way):
    visitor = visit()
    visitor.open(models, "index", **{"q": "16", "fact.family": "v"})
    for link in way:
        visitor.click(link)
    assert not visitor.page.locator("#search").count() or visitor.page.input_value("#search") == ""
    visitor.click("nav >> text=Leaderboard")
    assert shown(visitor) == ["vgg16_bn", "vgg16"]
    assert visitor.page.input_value("[name='fact.family']") == "v"


def test_every_n_train_follows_a_filter_whose_box_stays(visit, tmp_path):
    board = zoo(tmp_path)
    board.submit(invent(board, 0.9), name="both")
    board.submit({split: own for split, own in invent(board).items() if split.n_train == 5}, name="five")
    visitor = visit()
    page = visitor.open(board.build().parent, "index", q="five")
    assert [row[0] for table in ("#raw-performance", "#similarity") for row in visitor.rows(table)] == [
        "five"
    ] * 2
    assert [(row["method"], row["n_train"]) for row in downloaded(visitor, tmp_path)] == [("five", "5")]
    visitor.click("#experiments [value='2']")
    assert page.locator("[type=search]").locator("visible=true").input_value() == "five"
    assert page.locator(".verdict").locator("visible=true").inner_text() == "No method fits."


def test_the_menu_leads_to_methods_that_are_shown(visit, models):
    visitor = visit()
    visitor.open(models, "index", q="vgg", m="slow")
    visitor.click("nav a:text('Compare')")
    assert [visitor.chosen("#a"), visitor.chosen("#b")] == ["vgg16_bn", "vgg16"]
    visitor.open(models, "index", q="vgg")
    assert visitor.click("nav a:text('Methods')").inner_text("h1") == "vgg16_bn"


def test_a_headline_names_its_level(visit, models):
    assert "At Level 1: 2 categories." in visit().open(models, "index", level=1).inner_text(".headline")


def test_facts_are_columns_that_sort(visit, models):
    visitor = visit()
    visitor.open(models, "index")
    visitor.click("th[data-key='fact.images per second'] button")
    assert shown(visitor)[:6] == sorted(SPEEDS, key=SPEEDS.get)[::-1]
    visitor.click("th[data-key='fact.family'] button")
    assert [row[-2] for row in visitor.rows(".standings")][:7] == ["=", "r", "r", "s", "v", "v", "–"]


def test_the_front_is_named_and_marked_and_knows_that_speed_is_good(visit, models):
    visitor = visit()
    page = visitor.open(models, "index")

    def front():
        marked = [row[1].split()[0] for row in visitor.rows(".standings") if "Pareto front" in row[1]]
        assert sorted(page.locator("#pareto .annotation-text").all_text_contents()) == sorted(marked)
        return marked

    assert front() == ["ResNet-152", "resnet50", "vgg16", "=tiny"]
    page.select_option("[name='fact.images per second']", "900")
    assert shown(visitor) == front() == ["vgg16", "=tiny"]
    visitor.back().select_option("#better", "less")
    visitor.settled()
    assert front() == ["ResNet-152", "vgg16_bn", "slow"]


def test_the_chosen_method_is_drawn_and_stands_out(visit, leaderboard, models):
    visitor = visit()
    visitor.open(models, "method", m="last")
    page = visitor.click("#figures a[href^=slices]")
    assert visitor.drawn("#curve-0-0", "name") == ["<b>last</b>", *NAMES[:7]]
    assert set(visitor.drawn("#curve-0-0", "mode")) == {"lines+markers"}
    scores = [100 * sliced.estimate("last").value for sliced in leaderboard.by("contrast").values()]
    assert visitor.drawn("#curve-0-0", "y")[0] == approx(scores)
    assert page.inner_text("#finding").startswith("last does worst at contrast c01")
    assert page.inner_text("tr.chosen th") == "last"
    visitor.click("nav >> text=Leaderboard")
    assert visitor.drawn("#levels", "name")[0] == "<b>last</b>"


def test_learning_curves_have_the_chosen_method(visit, tmp_path):
    board = zoo(tmp_path)
    for place in range(10):
        board.submit(invent(board, 1 - place / 10), name=f"m{place}")
    visitor = visit()
    visitor.open(board.build().parent, "index", m="m9")
    assert visitor.drawn("#curves", "name") == ["<b>m9</b>", *(f"m{place}" for place in range(7))]


def test_an_axis_has_the_title_of_a_users_measure_as_text(visit, tmp_path):
    title = "Hits <b>&amp; misses"
    hits = Measure(lambda truth, answers: float(np.mean(truth == answers)), title=title)
    methods = {"a": TRUTH, "b": np.minimum(TRUTH, 2)}
    site = evaluate(TRUTH, methods, measures={"hits": hits}, rank_by="hits").build(tmp_path).parent
    assert visit().open(site, "index").text_content("#intervals .xtitle") == title
