"""Items for which several answers are right."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from support import as_json, close_challenge, ok, write_rows
from taxoboard import Board, TaxoboardError, evaluate

LABELS = ["cat", "cat", "dog", "dog", "sea lion", "sea lion"]
LISTS = [["cat", "dog"], ["cat"], ["dog", "sea lion", "cat"], ["dog"], ["sea lion", "cat"], ["sea lion"]]
ANSWERS = ["dog", "dog", "cat", "dog", "dog", "sea lion"]
AS_COUNTED = ["cat", "dog", "dog", "dog", "dog", "sea lion"]
IDS = [f"i{number}" for number in range(6)]


@pytest.mark.parametrize(
    ("labels", "acceptable"),
    [
        (LABELS, LISTS),
        (LABELS, [set(own[1:]) for own in LISTS]),
        (LABELS, ["dog", None, "sea lion; cat", np.nan, "cat", "sea lion"]),
        (pd.DataFrame({"label": LABELS, "all": LISTS}), "all"),
        (pd.DataFrame({"id": IDS, "all": LISTS}), "all"),
        (pd.DataFrame({"id": IDS, "all": list(map(str, LISTS))}), "all"),
        (pd.DataFrame({"id": IDS, "label": ["|".join(own) for own in LISTS]}), "label"),
        (pd.DataFrame({"label": [None, *LABELS[1:]], "all": LISTS}), "all"),
    ],
)
def test_an_acceptable_answer_counts_as_the_label(tmp_path, labels, acceptable):
    board = Board.init(tmp_path, labels=labels, acceptable=acceptable, fixed=True)
    assert board.submit(ANSWERS, name="method").accuracy == approx({None: 4 / 6})
    expected = evaluate(LABELS, AS_COUNTED).results
    assert evaluate(labels, ANSWERS, acceptable=acceptable).results == expected
    assert board.score().results == expected


def test_one_table_may_hold_the_answers_too(tmp_path):
    rows = zip(LABELS, map(";".join, LISTS), ANSWERS, strict=True)
    path = write_rows(tmp_path / "all.csv", [("truth", "acceptable", "predicted"), *rows])
    assert as_json("evaluate", path, "--acceptable", "acceptable")["results"][0]["accuracy"] == approx(4 / 6)


def test_numbers_count_as_the_labels_do():
    (result,) = evaluate(
        [1, 2, 3], ["b", "b", "a"], categories=["a", "b", "c"], acceptable=["1 2", "2", "3"]
    ).results
    assert result.accuracy == approx(2 / 3)


def test_measures_of_one_true_categorys_probability_are_null():
    probabilities = np.eye(3)[[1, 1, 0, 1, 1, 2]] * 0.7 + 0.1
    (result,) = evaluate(LABELS, probabilities, acceptable=LISTS, rank_by="log_loss").results
    assert (result.log_loss, result.brier, result.auroc, result.average_precision) == (None,) * 4
    assert result.ece == approx(0.8 - 4 / 6)
    assert "several are acceptable" in result.unranked_reason


def test_a_level_takes_them_along():
    tree = {"pet": ["cat", "dog"], "wild": ["sea lion"]}
    assert evaluate(LABELS, ANSWERS, acceptable=LISTS, taxonomies=[tree]).at_level(1).results[0].accuracy == 1


@pytest.mark.parametrize(
    ("answers", "acceptable", "message"),
    [
        (ANSWERS, [["cow"], *LISTS[1:]], "among the acceptable labels: 'cow' is not a category"),
        (ANSWERS, LISTS[1:], "one list for each of the 6 labels, and has 5"),
        (np.eye(3) * 2, LISTS, "a matrix cannot say which answers were acceptable"),
    ],
)
def test_what_does_not_fit_is_refused(answers, acceptable, message):
    with pytest.raises(TaxoboardError, match=message):
        evaluate(LABELS, answers, acceptable=acceptable)


def test_items_and_corrections_know_of_them(tmp_path):
    board = Board.init(tmp_path, labels=pd.DataFrame({"id": IDS, "all": LISTS}), acceptable="all", fixed=True)
    board.submit(["cat", *ANSWERS[1:]], name="method")
    assert sorted(board.items(wrong="method")["id", "also_acceptable"].rows()) == [("i1", ""), ("i4", "cat")]
    assert "Also acceptable" in ok("items", "--board", board.path).out

    told = repr(board.relabel({"i0": "sea lion"}))
    assert "other acceptable ones still are, for 'i0'" in told
    assert board.score().results[0].item_accuracy == approx(3 / 6)
    board.relabel(undo=1)
    assert board.score().results[0].item_accuracy == approx(4 / 6)


def test_a_challenge_hides_them(tmp_path):
    labels = pd.DataFrame(
        {"label": ["ash", "elm", "oak"] * 20, "also": ["oak", "", ""] * 20, "girth": np.arange(60) % 7}
    )
    board = Board.init(tmp_path / "b", labels=labels, acceptable="also", fixed=True, hidden=True)
    board.submit(["oak"] * 60, name="oaks")
    assert board.score().results[0].accuracy == approx(2 / 3)
    assert not (board.path / "protocol" / "acceptable.csv").exists()
    board.kit(tmp_path / "kit", data=labels)
    assert (tmp_path / "kit" / "test.csv").read_text().startswith("id,girth\n")
    board.relabel(drop=["1"])
    close_challenge(board)
    assert board.score().results[0].accuracy == approx(2 / 3)


def test_a_column_for_each_rater_is_read_and_marks_are_refused():
    raters = pd.DataFrame([[*own, None, None][:3] for own in LISTS])
    assert evaluate(LABELS, ANSWERS, acceptable=raters).results[0].accuracy == approx(4 / 6)
    with pytest.raises(TaxoboardError, match="has a 0 or a 1 for each category"):
        evaluate([0, 1, 2], [1, 2, 0], acceptable=np.eye(3, dtype=int))


def test_lists_beside_shuffled_labels_must_say_their_order():
    frame = pd.DataFrame({"label": LABELS, "all": LISTS, "answer": ANSWERS})
    shuffled = frame.iloc[::-1]
    with pytest.raises(TaxoboardError, match=r"the labels are shuffled.*\.loc\[labels.index\]"):
        evaluate(shuffled["label"], shuffled["answer"], acceptable=frame["all"])
    result = evaluate(shuffled["label"], shuffled["answer"], acceptable=frame["all"].loc[shuffled.index])
    assert result.results[0].accuracy == approx(4 / 6)
