"""Answers that name other nodes of the tree, and the measures of the tree and of a table of costs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from pytest import approx
from sklearn.metrics import confusion_matrix

from support import as_json, refused, write, write_rows
from taxoboard import Board, Runs, TaxoboardError, evaluate

TREE = {
    "life": {
        "animal": {
            "dog": ["beagle", {"pug": ["black pug", "fawn pug"]}],
            "bird": {"water bird": ["duck", "goose"]},
        },
        "plant": ["oak"],
    }
}
PATHS = {
    "life": (),
    "animal": ("animal",),
    "plant": ("plant",),
    "dog": ("animal", "dog"),
    "bird": ("animal", "bird"),
    "water bird": ("animal", "bird", "water bird"),
    "beagle": ("animal", "dog", "beagle"),
    "pug": ("animal", "dog", "pug"),
    "duck": ("animal", "bird", "water bird", "duck"),
    "goose": ("animal", "bird", "water bird", "goose"),
    "oak": ("plant", "oak"),
}
CATEGORIES = ["beagle", "duck", "goose", "oak", "pug"]
COSTS = pd.DataFrame(np.arange(25).reshape(5, 5) * (1 - np.eye(5)), CATEGORIES, CATEGORIES)


def below(path):
    return [category for category in CATEGORIES if PATHS[category][: len(path)] == path]


def common(first, second):
    return next(first[:depth] for depth in range(len(first), -1, -1) if first[:depth] == second[:depth])


def tree_cost(truth, answer):
    distance = (len(PATHS[truth]) + len(PATHS[answer])) / 2 - len(common(PATHS[truth], PATHS[answer]))
    return np.interp(distance, [0, 1, 2, 3], [0, 0.5, 1, 2])


def figures_of(truth, answer):
    """One item's figures, as the manual defines them."""
    answer = "pug" if answer.endswith(" pug") else answer
    path = PATHS.get(answer, ())
    ancestor = common(PATHS[truth], path)
    is_none = answer == "none"
    similarity = -1 if is_none else 1 - np.mean([tree_cost(truth, each) for each in below(path)])
    height = max(len(PATHS[each]) for each in below(ancestor)) - len(ancestor)
    return {
        "truth": truth,
        "accuracy": float(answer == truth),
        "hierarchical_precision": len(ancestor) / len(path) if path else 1,
        "hierarchical_recall": len(ancestor) / len(PATHS[truth]),
        "hierarchical_f1": 2 * len(ancestor) / (len(path) + len(PATHS[truth])),
        "hierarchical_similarity": similarity,
        "mistake_height": np.nan if answer == truth else height,
        "mean_cost": COSTS.loc[truth].max() if is_none else COSTS.loc[truth, below(path)].mean(),
        "coarse_share": float(answer not in (*CATEGORIES, "none")),
    }


@given(st.lists(st.sampled_from(CATEGORIES), max_size=20), st.data())
def test_the_measures_of_the_tree_follow_their_definitions(more_labels, data):
    truth = [*CATEGORIES, *more_labels]
    answers = [data.draw(st.sampled_from([*PATHS, "black pug", "fawn pug", "none"])) for _ in truth]
    options = {"taxonomies": [TREE], "costs": COSTS, "allow_none": True, "as_given": True}
    (result,) = evaluate(truth, pd.DataFrame({"predicted": answers}), **options).results
    items = pd.DataFrame(map(figures_of, truth, answers)).set_index("truth")
    for key in items:
        is_over_items = key in ("mistake_height", "mean_cost", "coarse_share")
        expected = items[key].mean() if is_over_items else items[key].groupby("truth").mean().mean()
        assert getattr(result, key) == (None if np.isnan(expected) else approx(expected)), key


RNG = np.random.default_rng(0)
TRUTH = RNG.choice(CATEGORIES, 900, p=[0.4, 0.3, 0.1, 0.1, 0.1])
SHARP = np.where(RNG.random(900) < 0.7, TRUTH, RNG.choice(CATEGORIES, 900))
VAGUE = np.where(RNG.random(900) < 0.5, SHARP, [PATHS[answer][-2] for answer in SHARP])


@pytest.mark.parametrize("key", ["hierarchical_precision", "hierarchical_f1", "mistake_height", "mean_cost"])
def test_standard_errors_are_near_a_bootstraps(key):
    items = pd.DataFrame(map(figures_of, TRUTH, VAGUE))
    resamples = (items.sample(frac=1, replace=True, random_state=seed) for seed in range(400))
    is_over_items = not key.startswith("hierarchical")
    scores = [
        (each[key] if is_over_items else each.groupby("truth")[key].mean()).mean() for each in resamples
    ]
    estimate = evaluate(TRUTH, VAGUE, taxonomies=[TREE], costs=COSTS).estimate("method", key)
    assert estimate.standard_error == approx(np.std(scores), rel=0.12)


def test_a_matrix_has_the_same_measures_as_its_answers():
    methods = {"answers": SHARP, "matrix": confusion_matrix(TRUTH, SHARP)}
    answers, matrix = evaluate(TRUTH, methods, taxonomies=[TREE], costs=COSTS).results
    for key in (
        "hierarchical_precision",
        "hierarchical_recall",
        "hierarchical_f1",
        "mistake_height",
        "mean_cost",
    ):
        assert getattr(answers, key) > 0
        assert getattr(matrix, key) == approx(getattr(answers, key))


def test_tables_say_how_many_answers_were_coarse_and_precision_cannot_rank():
    table = repr(evaluate(TRUTH, {"sharp": SHARP, "vague": VAGUE}, taxonomies=[TREE]))
    assert "Coarse" in table
    assert f"{np.mean(VAGUE != SHARP):.2%}" in table
    assert "Coarse" not in repr(evaluate(TRUTH, SHARP, taxonomies=[TREE]))
    with pytest.raises(TaxoboardError, match="'hierarchical_precision' is not one of the measures"):
        evaluate(TRUTH, SHARP, taxonomies=[TREE], rank_by="hierarchical_precision")


def test_an_answer_above_a_level_is_still_coarse():
    answers = ["dog", "water bird", "animal", "life", "black pug"]
    leaderboard = evaluate(CATEGORIES, answers, taxonomies=[TREE])
    shares = [
        (level.item_accuracy, level.coarse_share)
        for (level,) in (leaderboard.at_level(n).results for n in (1, 2, 3))
    ]
    assert shares == [(0.8, 0.2), (0.6, 0.4), (0.4, 0.6)]
    (merged,) = leaderboard.merged({"hound": ["beagle", "pug"]}).results
    assert (merged.item_accuracy, merged.coarse_share) == (0.4, 0.6)


@pytest.mark.parametrize(
    "answers",
    [
        ["Dog", "water_bird", "bird/water bird", "oak", "fawn pug"],
        dict(enumerate(["dog", "water bird", "water bird", "oak", "pug"])),
        [["dog", "oak"], ["water bird", "duck"], ["water bird", "pug"], ["oak", "dog"], ["pug", "bird"]],
        pd.DataFrame({"predicted": ["dog", "water bird", "water bird", "3", "4"]}),
        pd.DataFrame({"predicted": ["dog", "water bird", "water bird", "oak", "pug"], "confidence": 0.9}),
        Runs(
            [
                ["dog", "water bird", "water bird", "oak", "pug"],
                ["dog", "water bird", "water bird", "oak", "black pug"],
            ]
        ),
    ],
)
def test_forms_of_such_answers(answers):
    (result,) = evaluate(CATEGORIES, answers, taxonomies=[TREE]).results
    assert (result.accuracy, result.coarse_share, result.hierarchical_precision) == approx((0.4, 0.6, 1))


def test_a_name_that_fits_two_branches_is_refused():
    tree = {"animal": {"air": ["duck"], "land": ["cat"]}, "vehicle": {"air": ["jet"]}}
    with pytest.raises(
        TaxoboardError, match=r"row 2: 'air' fits several branches.*'animal/air', 'vehicle/air'"
    ):
        evaluate(["cat", "duck", "jet"], ["cat", "air", "jet"], taxonomies=[tree])
    by_path = evaluate(["cat", "duck", "jet"], ["cat", "animal/air", "jet"], taxonomies=[tree])
    assert by_path.at_level(2).results[0].accuracy == 1


@pytest.mark.parametrize(
    "tree", [{"all": {"yes": ["yes"], "not-yes": ["no", "unsure"]}}, {"yes": [], "not-yes": ["no", "unsure"]}]
)
def test_three_answers_to_a_task_of_two(tmp_path, tree):
    truth = ["yes"] * 4 + ["not-yes"] * 4
    methods = {"good": ["yes"] * 3 + ["no"] * 3 + ["unsure"] * 2, "lazy": ["yes"] * 8}
    with pytest.raises(TaxoboardError, match=r"If they are kinds of a category.* give a tree that has them"):
        evaluate(truth, methods)
    board = Board.init(tmp_path, labels=truth, fixed=True, taxonomies=[tree])
    for name, answers in methods.items():
        board.submit(answers, name=name)
    for leaderboard in (evaluate(truth, methods, taxonomies=[tree]), board.score()):
        assert [(result.method, result.accuracy) for result in leaderboard.results] == [
            ("good", 0.875),
            ("lazy", 0.5),
        ]


def test_stored_answers_follow_a_change_of_the_tree_or_are_invalid(tmp_path):
    board = Board.init(tmp_path, labels=CATEGORIES, fixed=True, taxonomies=[TREE])
    board.submit(["dog", "duck", "goose", "oak", "black pug"], name="vague")
    board.submit(CATEGORIES, name="sharp")
    (tree,) = (tmp_path / "taxonomies").iterdir()
    assert board.score().estimate("vague").value == 0.8

    write(tree, "pets: {dog: [beagle: [black pug], pug]}\nwild: [duck, goose, oak]")
    vague = board.score().results[1]
    assert (vague.accuracy, vague.coarse_share) == (0.6, 0.2)

    write(tree, "pets: [beagle, pug: [black pug]]\nwild: [duck, goose, oak]")
    assert [result.method for result in board.score().results] == ["sharp"]
    assert "it answers 'dog', which the board's first tree no longer has" in board.score().invalid[0].problem


@pytest.mark.parametrize(
    "costs",
    [
        COSTS.to_numpy(),
        COSTS.to_numpy().tolist(),
        COSTS.iloc[::-1, [1, 0, 4, 2, 3]],
        COSTS.reset_index(drop=True),
        COSTS.iloc[::-1].reset_index(names="truth").iloc[:, ::-1],
        COSTS.to_dict("index"),
        COSTS.stack().rename_axis(["truth", "answer"]).reset_index(name="cost").query("truth != answer"),
    ],
)
def test_forms_of_a_table_of_costs(costs):
    expected = np.mean([COSTS.loc[pair] for pair in zip(TRUTH, SHARP, strict=True)])
    assert evaluate(TRUTH, SHARP, costs=costs).results[0].mean_cost == approx(expected)


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        (COSTS.drop(columns="oak"), "it has no column for 'oak'"),
        (COSTS.drop(index="pug"), "it has no row for 'pug'"),
        (COSTS.mask(COSTS == 1), "it has no cost for taking 'beagle' for 'duck'"),
        (COSTS.drop(columns="oak").to_dict("index"), "it has no cost for taking 'beagle' for 'oak'"),
        (COSTS * 0, "all its costs are the same"),
    ],
)
def test_a_table_of_costs_must_be_whole(costs, message):
    with pytest.raises(TaxoboardError, match=message):
        evaluate(TRUTH, SHARP, costs=costs)


@pytest.mark.parametrize("names", [["well", "ill"], [1, 0]])
def test_a_board_ranks_by_its_own_costs(tmp_path, names):
    well, ill = names
    costs = write_rows(tmp_path / "costs.csv", [("", *names), (well, 0, 1), (ill, 10, 0)])
    board = Board.init(
        tmp_path / "b", labels=[well] * 8 + [ill] * 2, fixed=True, costs=costs, rank_by="mean_cost"
    )
    board.submit([well] * 9 + [ill], name="bold")
    board.submit([well] * 3 + [ill] * 7, name="wary")
    results = as_json("score", "--board", board.path)["results"]
    assert [(result["method"], result["mean_cost"]) for result in results] == [
        ("wary", approx(0.5)),
        ("bold", approx(1)),
    ]
    write(board.path / "protocol" / "costs.csv", f",{well}\n{well},0")
    assert f"no column for '{ill}'" in refused(board.path, "check")
