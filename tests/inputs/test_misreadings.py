"""A reading that the labels show to be wrong is refused, with the option that gives the right score."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from support import accuracy, fixed_board, refusal, refused, results, run, write, write_rows
from taxoboard import Board, TaxoboardError, evaluate


def model(truth, size, skill=0.85, seed=0):
    """Probabilities whose best is right about `skill` of the time."""
    rng = np.random.default_rng(seed)
    answers = np.where(rng.random(len(truth)) < skill, truth, rng.integers(size, size=len(truth)))
    return 0.6 * np.eye(size)[answers] + 0.4 * rng.dirichlet(np.ones(size), len(truth))


def advice_in(message):
    """The keywords that a refusal says to add."""
    keywords = re.search(r"If so, add (.*?)\. If the method", message)[1]
    return eval(f"dict({keywords.replace(' and ', ', ')})")


@pytest.mark.parametrize("form", ["positions", "scores", "frame", "positions from 1"])
@pytest.mark.parametrize(("size", "items"), [(2, 60), (3, 60), (10, 200), (100, 1500)])
def test_any_other_order_is_refused_with_the_order_that_fits(size, items, form):
    rng = np.random.default_rng(size)
    order = np.roll(np.array([f"c{number:03}" for number in range(size)]), 1)
    order[1:-1] = rng.permutation(order[1:-1])
    codes = rng.permutation(np.arange(items) % size)
    scores = model(codes, size)
    best = scores.argmax(axis=1)
    answers = {
        "positions": best,
        "scores": scores,
        "frame": pd.DataFrame(scores),
        "positions from 1": best + 1,
    }
    options = {"index_base": 1} if form == "positions from 1" else {}

    advice = advice_in(refusal(order[codes], answers[form], **options))
    assert advice == {"class_order": list(order)}
    assert accuracy(order[codes], answers[form], **options, **advice) == approx(
        balanced_accuracy_score(codes, best)
    )
    assert accuracy(order[codes], answers[form], **options, as_given=True) < 0.4


def test_the_order_of_first_mention_is_found_on_few_items():
    labels = [f"c{number}" for number in np.random.default_rng(0).permutation(30)]
    assert advice_in(refusal(labels, list(range(30)))) == {"class_order": labels}


def test_a_categoricals_own_order():
    labels = pd.Categorical(["high", "low", "mid"] * 20, ["low", "mid", "high"])
    assert advice_in(refusal(labels, labels.codes)) == {"class_order": ["low", "mid", "high"]}


def test_two_swapped_categories_among_ten():
    codes = np.arange(600) % 10
    scores = model(codes, 10)[:, [1, 0, *range(2, 10)]]
    assert advice_in(refusal(codes, scores))["class_order"][:3] == ["1", "0", "2"]


def test_a_wrong_order_is_noticed_beside_one_large_category():
    positions = [0] * 200 + [*range(12)] * 10
    assert advice_in(refusal([f"c{position + 1}" for position in positions], positions)) == {
        "class_order": "natural"
    }


def test_numbers_that_were_sorted_as_text():
    labels = np.arange(240) % 12
    positions = np.argsort(sorted(range(12), key=str))[labels]
    assert accuracy(labels, positions, **advice_in(refusal(labels, positions))) == 1


def test_an_order_with_commas_and_spaces_survives_the_shell(tmp_path):
    names = ["sea lion", 'a "b", c', "ox"]
    board = fixed_board(tmp_path, names * 20).path
    np.save(tmp_path / "m.npy", [0, 1, 2] * 20)
    message = refused(board, "submit", tmp_path / "m.npy")
    assert """--class-order 'sea lion,"a ""b"", c",ox'""" in message
    run("submit", tmp_path / "m.npy", "--class-order", 'sea lion,"a ""b"", c",ox', "--board", board)
    assert results(board)[0]["accuracy"] == 1


@pytest.mark.parametrize("order", ["nature", ["a", "b"], ["a", "b", "b"], "a,b,c,d"])
def test_an_order_must_list_each_category_once(order):
    assert "list each of the 3 categories once" in refusal([*"abc"], [0, 1, 2], class_order=order)


def test_what_a_name_or_an_option_settles_is_scored():
    labels = np.array([*"abc"] * 40)
    wrong = np.eye(3)[[1, 2, 0] * 40]
    assert accuracy(labels, np.roll(labels, 1)) == 0
    assert accuracy(labels, pd.DataFrame(wrong, columns=[*"abc"])) == 0
    assert accuracy(labels, wrong, categories=[*"abc"]) == 0
    assert accuracy(labels, wrong, class_order="text") == 0
    assert accuracy([0, 1] * 50, [1, 0] * 50) == 0


def test_hidden_labels_give_an_entrant_no_hint(tmp_path):
    board = Board.init(tmp_path / "b", labels=[*"abc"] * 60, fixed=True, hidden=True)
    labels = dict(board.reveal()["id", "label"].iter_rows())
    (split,) = board.splits()
    wrong = ["bca".index(labels[item]) for item in split.test_ids]
    with pytest.raises(TaxoboardError, match="class_order"):
        board.submit(wrong, name="by its keeper")
    (board.path / "private" / "key").unlink()
    assert board.submit(wrong, name="by an entrant").warnings == ()


def test_answers_count_as_the_labels_do(tmp_path):
    labels = [1, 1, 2, 2, 3]
    assert evaluate(labels, [1, 1, 2, 2, 1], categories=[*"abc"]).results[0].item_accuracy == 0.8
    board = Board.init(tmp_path, labels=labels, classes=[*"abc"], fixed=True)
    (split,) = board.splits()
    board.submit([1, 1, 2, 2, 1], name="from 1")
    board.submit([0, 0, 1, 1, 0], name="from 0")
    board.submit({split: [1, 0, 1, 1, 2]}, name="as a split's labels")
    board.submit([1, 1, 1, 1, 2], name="said", index_base=0)
    scores = {result.method: result.item_accuracy for result in board.score().results}
    assert scores == approx({"from 1": 0.8, "from 0": 0.8, "as a split's labels": 0.8, "said": 0.6})


def test_one_zero_makes_every_file_count_from_zero(tmp_path):
    splits = pd.DataFrame({"trial": [1, 1, 2, 2], "role": "test", "id": [0, 1, 1, 2]})
    board = Board.init(tmp_path, labels=[1, 2, 3], classes=[*"abc"], splits=splits)
    assert board.submit({(None, 1): [0, 1], (None, 2): [1, 2]}, name="m").accuracy == {None: 1}


def test_a_base_that_hidden_labels_may_not_settle_is_asked_for(tmp_path):
    board = Board.init(tmp_path, labels=[1, 2, 3] * 9, classes=[*"abc"], fixed=True, hidden=True)
    with pytest.raises(TaxoboardError, match="index_base=0 or index_base=1"):
        board.submit([1, 1, 2] * 9, name="m")
    assert board.submit([1, 3, 2] * 9, name="m").folder.exists()


def test_labels_that_could_count_from_either_are_refused():
    assert "index_base=0 or index_base=1" in refusal([1, 2, 2], [1, 2, 2], categories=[*"abcd"])
    leaderboard = evaluate([1, 2, 2], [1, 2, 2], categories=[*"abcd"], index_base=1)
    assert leaderboard.by_category("method")["support"].to_list() == [1, 2, 0, 0]


def test_a_series_is_matched_by_its_index():
    labels = pd.Series([*"abc"] * 30)
    shuffled = labels.sample(frac=1, random_state=0)
    assert accuracy(labels, shuffled) == accuracy(labels, pd.get_dummies(shuffled, dtype=float)) == 1


def test_an_index_or_an_order_that_fits_far_worse_than_the_other_is_refused():
    labels = pd.Series([*"abc"] * 30)
    shuffled = labels.sample(frac=1, random_state=0)
    stale_index = pd.Series(labels.to_numpy(), shuffled.index)
    assert "give its .reset_index(drop=True)" in refusal(labels, stale_index)
    assert accuracy(labels, stale_index.reset_index(drop=True)) == 1
    assert "give its .sort_index().reset_index(drop=True)" in refusal(labels.to_numpy(), shuffled)
    assert accuracy(labels.to_numpy(), shuffled.sort_index().reset_index(drop=True)) == 1


def test_a_probability_of_the_first_category(tmp_path):
    labels = ["cancer"] * 20 + ["healthy"] * 80
    probability = [0.4] * 20 + [0.1] * 80
    assert advice_in(refusal(labels, probability)) == {"positive": "cancer"}
    assert evaluate(labels, probability, positive="cancer").results[0].auroc == 1
    assert "give the column for 'healthy'" in refusal(labels, probability, positive="healthy")
    assert evaluate(labels, probability, positive="healthy", as_given=True).results[0].auroc == 0
    assert evaluate(labels, pd.DataFrame({"P(cancer)": probability})).results[0].auroc == 1
    assert "'healthy'" in evaluate(labels, 1 - np.array(probability)).understood[0]

    board = Board.init(tmp_path, labels=labels, fixed=True, positive="cancer")
    board.submit(probability, name="as the board says")
    board.submit(1 - np.array(probability), name="of the other", positive="healthy")
    assert [result.auroc for result in Board(tmp_path).score().results] == [1, 1]


def test_a_positive_must_be_one_of_two():
    assert "but the categories are 'a', 'b'" in refusal([*"ab"], [0.1, 0.9], positive="c")
    assert "but there are 3" in refusal([*"abc"], [*"abc"], positive="c")


def test_ranked_labels_whose_best_is_not_first():
    codes = np.arange(400) % 100
    best_first = np.argsort(-model(codes, 100), axis=1)[:, :5]
    assert accuracy(codes, best_first) > 0.8
    assert "place 5. If so, put the best first" in refusal(codes, best_first[:, ::-1])
    assert "look unsorted" in refusal(codes, np.sort(best_first, axis=1))


@pytest.mark.parametrize(
    ("header", "cells", "advice"),
    [
        ("mine", ["a", "b", "b", "b"], ["--label-column", "mine"]),
        ("label", ["a", "b", "b", "b"], ["--label-column", "label"]),
        ("prob", [0.1, 0.6, 0.7, 0.9], ["--label-column", "prob"]),
        ("a,b", ["0.9,0.1", "0.4,0.6", "0.3,0.7", "0.1,0.9"], ["--kind", "scores"]),
    ],
)
def test_the_samples_placeholder_beside_real_answers(tmp_path, header, cells, advice):
    board = fixed_board(tmp_path, "aabb")
    lines = (board.kit(tmp_path / "kit") / "sample-submission.csv").read_text().splitlines()
    path = write(tmp_path / "m.csv", "\n".join(map("{},{}".format, lines, [header, *cells])))
    message = refused(board.path, "submit", path)
    assert "as a sample does" in message
    assert advice[0] in message
    run("submit", path, *advice, "--board", board.path)
    assert results(board.path)[0]["accuracy"] == 0.75


def test_a_method_that_always_gives_one_answer_is_no_placeholder():
    labels = [*"aaab"]
    assert accuracy(labels, pd.DataFrame({"y_true": labels, "y_pred": "a"})) == 0.5
    assert accuracy(labels, pd.DataFrame({"predicted": "a", "prob": [0.1, 0.2, 0.1, 0.4]})) == 0.5


def test_a_files_own_truth_may_lack_a_few_corrections(tmp_path):
    labels = [*"abcd"] * 25
    board = fixed_board(tmp_path, labels)
    board.relabel({"i0": "b", "i1": "a"})
    path = write_rows(
        tmp_path / "m.csv", [("y_true", "y_pred"), *zip(labels, ["b", *labels[1:]], strict=True)]
    )
    assert "own truth is not that of the labels in 2 rows" in board.submit(path, name="m").warnings[0]


@pytest.mark.parametrize(
    ("header", "cells"), [("label,prob", [0.6, 0.2, 0.4, 0.9]), ("answer,top_labels", ["a b", "b a"] * 2)]
)
def test_a_column_that_may_be_the_truth(tmp_path, header, cells):
    board = fixed_board(tmp_path, "aabb").path
    path = write(tmp_path / "m.csv", "\n".join([header, *map("{},{}".format, "aabb", cells)]))
    assert "may be the truth" in refused(board, "submit", path)


def honest_model(rng):
    """Labels, and the answers of a model that may be as bad as chance, biased, and blind within families."""
    size = int(rng.choice([2, 2, 2, 3, 3, 5, 10, 40]))
    items = int(rng.choice([20, 20, 30, 50, 100, 400]))
    shares = rng.dirichlet(np.full(size, rng.choice([1, 100])))
    names, truth = np.unique([0, 1, *rng.choice(size, items - 2, p=shares)], return_inverse=True)
    size = len(names)
    family = np.arange(size) // rng.choice([1, 1, 2, 5])
    skill = rng.choice([0, 0, 0.3, 1, 3])
    bias = rng.normal(size=size) * rng.choice([0, 2])
    logits = rng.normal(size=(items, size)) + skill * (family[truth, None] == family) + bias
    scores = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    forms = [
        scores,
        scores.argmax(axis=1),
        scores[:, 1] if size == 2 else np.argsort(-scores)[:, : min(5, size - 1)],
    ]
    return [f"c{code:02}" for code in truth], forms[rng.integers(3)]


@pytest.mark.slow
def test_under_one_honest_model_in_a_thousand_is_refused():
    rng = np.random.default_rng(0)
    refusals = []
    models = 4000
    for _ in range(models):
        labels, answers = honest_model(rng)
        try:
            evaluate(labels, answers, kind="predictions" if answers.dtype.kind == "i" else "scores")
        except TaxoboardError as error:
            refusals.append(str(error))
    assert all("as_given" in message for message in refusals)
    assert len(refusals) < models / 1000


def test_one_groups_items_are_not_taken_for_many():
    """A model that guesses once for each patient is wrong on all of a patient's items together."""
    patient = np.repeat(np.arange(6), 50)
    labels = np.array([*"ab"])[patient % 2]
    scores = np.array([0.9, 0.2, 0.7, 0.3, 0.6, 0.4])[patient]
    assert "positive=" in refusal(labels, scores)
    assert evaluate(labels, scores, groups=patient).results[0].auroc == roc_auc_score(labels, scores)


def test_the_files_of_runs_are_not_taken_for_methods(tmp_path):
    board = fixed_board(tmp_path, "aabb")
    runs = [write(tmp_path / "net" / f"seed{seed}.txt", "\n".join(f"a{seed}bb")) for seed in "ab"]
    assert "add --name" in refused(board.path, "submit", *runs, "--runs")
    assert run("submit", *runs, "--runs", "--name", "net", "--board", board.path).status == 0
    assert [(each["runs"], each["accuracy"]) for each in results(board.path)] == [(2, 0.875)]

    labels = write(tmp_path / "truth.txt", "\n".join("aabb"))
    assert "give a folder that holds them" in run("evaluate", labels, *runs, "--runs").err
    assert "87.50" in run("evaluate", labels, tmp_path / "net", "--runs").out


def test_a_list_of_runs_is_pointed_to_runs():
    labels = [*"abcabc"]
    assert "Runs([...])" in refusal(labels, {"net": [labels, labels[::-1]]})
