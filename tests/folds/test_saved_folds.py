"""Cross-validation as tools save it, with the truth beside the answers."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import RepeatedStratifiedKFold

from support import as_json, write
from taxoboard import TaxoboardError, evaluate

RNG = np.random.default_rng(0)
TRUTH = RNG.choice(["ash", "elm", "oak"], size=90)
PAIRS = list(RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0).split(TRUTH, TRUTH))
PARTS = [np.where(RNG.random(len(test)) < 0.6, TRUTH[test], "elm") for _, test in PAIRS]
ROWS = pd.concat(
    pd.DataFrame({"row": test, "truth": TRUTH[test], "answer": part, "fold": place % 3, "repeat": place // 3})
    for place, ((_, test), part) in enumerate(zip(PAIRS, PARTS, strict=True))
).reset_index(drop=True)
ONCE = ROWS[ROWS["repeat"] == 0].drop(columns=["repeat", "row"]).rename(columns={"answer": "predicted"})


def figures(leaderboard):
    result = leaderboard.results[0]
    return [result.accuracy, result.trials, *result.interval]


REPEATED = figures(evaluate(TRUTH, PARTS, splits=PAIRS))
SINGLE = figures(evaluate(TRUTH, PARTS[:3], splits=PAIRS[:3]))
TOOLS = {
    "caret": {
        "pred": ROWS["answer"],
        "obs": ROWS["truth"],
        "rowIndex": ROWS["row"] + 1,
        "Resample": [
            f"Fold{fold + 1}.Rep{repeat + 1}" for fold, repeat in ROWS[["fold", "repeat"]].to_numpy()
        ],
    },
    "tidymodels": {
        "id": [f"Repeat{repeat + 1}" for repeat in ROWS["repeat"]],
        "id2": [f"Fold{fold + 1}" for fold in ROWS["fold"]],
        ".pred_class": ROWS["answer"],
        ".row": ROWS["row"] + 1,
        "truth": ROWS["truth"],
    },
    "OpenML": {
        "repeat": ROWS["repeat"],
        "fold": ROWS["fold"],
        "row_id": ROWS["row"],
        "prediction": ROWS["answer"],
        "truth": ROWS["truth"],
    },
}


@pytest.mark.parametrize("tool", TOOLS)
def test_repeated_folds_in_one_table(tmp_path, tool):
    frame = pd.DataFrame(TOOLS[tool])
    frame.sample(frac=1, random_state=0).to_csv(tmp_path / "saved.csv", index=False)
    assert figures(evaluate(frame)) == approx(REPEATED)
    assert figures(evaluate(tmp_path / "saved.csv")) == approx(REPEATED)


def test_repeats_with_no_ids_are_refused():
    with pytest.raises(TaxoboardError, match="no column says which item a row is"):
        evaluate(pd.DataFrame(TOOLS["caret"]).drop(columns="rowIndex"))


BY_INDEX = pd.DataFrame(
    {"truth": ROWS["truth"], "predicted": ROWS["answer"], "fold": 3 * ROWS["repeat"] + ROWS["fold"]}
).set_axis(ROWS["row"].to_numpy())


@pytest.mark.parametrize("methods", [["a"], ["a", "b"]])
def test_an_index_tells_which_items_the_folds_repeat(tmp_path, methods):
    frame = pd.concat([BY_INDEX.assign(model=method) for method in methods])
    frame.to_csv(tmp_path / "saved.csv")
    for fold, rows in BY_INDEX.groupby("fold"):
        write(tmp_path / "net" / f"fold{fold}.csv", rows.drop(columns="fold").to_csv())
    by_levels = pd.concat(dict.fromkeys(methods, BY_INDEX), names=["model"])
    by_fold = pd.concat(dict(list(BY_INDEX.drop(columns="fold").groupby(BY_INDEX["fold"]))), names=["fold"])
    for source in (frame, by_levels, by_fold, tmp_path / "saved.csv", tmp_path / "net"):
        assert figures(evaluate(source)) == approx(REPEATED)


def test_an_index_tells_repeats_with_no_folds_however_many_methods_there_are(tmp_path):
    pooled = BY_INDEX.drop(columns="fold")
    frame = pd.concat([pooled.assign(model="a"), pooled.assign(model="b")])
    frame.to_csv(tmp_path / "saved.csv")
    expected = figures(evaluate(pooled["truth"], pooled["predicted"].to_numpy(), groups=pooled.index))
    for source in (pooled, frame, tmp_path / "saved.csv"):
        assert figures(evaluate(source)) == approx(expected)


@pytest.mark.parametrize("heading", ["model", "seed"])
def test_a_saved_index_that_numbers_all_methods_or_runs_is_no_ids(tmp_path, heading):
    first = ONCE.drop(columns="fold").assign(**{heading: 1})
    frame = pd.concat([first, first.assign(predicted="elm", **{heading: 2})], ignore_index=True)
    frame.to_csv(tmp_path / "saved.csv")
    assert figures(evaluate(tmp_path / "saved.csv")) == approx(figures(evaluate(frame)))


BY_FILE = BY_INDEX.assign(filename=[f"{row}.png" for row in BY_INDEX.index]).reset_index(drop=True)


@pytest.mark.parametrize("counter", ["index", "id"])
def test_a_counter_of_rows_gives_way_to_names_that_repeat(counter):
    assert figures(evaluate(BY_FILE.reset_index(names=counter))) == approx(REPEATED)


@pytest.mark.filterwarnings("ignore:.*items of the same groups")
@pytest.mark.parametrize(
    "frame",
    [
        BY_FILE.drop(columns="fold"),
        BY_FILE.assign(fold=BY_FILE["fold"] // 2),
        BY_INDEX.assign(fold=BY_INDEX["fold"] // 2),
    ],
)
def test_repeats_that_no_folds_tell_apart_are_groups(frame):
    assert evaluate(frame).results[0].groups == len(TRUTH)


def test_labels_that_were_saved_apart_keep_their_repeats(tmp_path):
    BY_INDEX["truth"].to_csv(tmp_path / "labels.csv")
    BY_INDEX["predicted"].to_csv(tmp_path / "net.csv")
    expected = figures(evaluate(BY_INDEX["truth"], BY_INDEX["predicted"]))
    assert figures(evaluate(tmp_path / "labels.csv", tmp_path / "net.csv")) == approx(expected)


def test_the_files_of_folds_keep_their_own_repeats(tmp_path):
    for (repeat, fold), rows in BY_INDEX.groupby([ROWS["repeat"].to_numpy(), "fold"]):
        own = rows.drop(columns="fold")
        write(tmp_path / "repeats" / f"fold{fold}.csv", own.assign(repeat=repeat).to_csv(index=False))
        if not repeat:
            write(tmp_path / "once" / f"fold{fold}.csv", own.assign(seed=fold).to_csv(index=False))
    with pytest.raises(TaxoboardError, match="no column says which item a row is"):
        evaluate(tmp_path / "repeats")
    assert figures(evaluate(tmp_path / "once")) == approx(SINGLE)


def test_texts_show_repeats_though_some_are_doubled_or_missing():
    texts = [f"text {max(row, 2)}" if row else None for row in BY_INDEX.index]
    frame = BY_INDEX.assign(text=texts).reset_index(drop=True)
    with pytest.raises(TaxoboardError, match="'text' recur in several folds"):
        evaluate(frame)
    assert evaluate(frame, groups=False).results[0].accuracy == approx(REPEATED[0])


def test_a_measurement_that_recurs_exactly_shows_repeats():
    frame = BY_INDEX.assign(height=RNG.random(len(TRUTH))[BY_INDEX.index]).reset_index(drop=True)
    with pytest.raises(TaxoboardError, match="'height' recur in several folds"):
        evaluate(frame)


def test_methods_are_not_pooled_because_one_lacks_a_row():
    frame = pd.concat([ONCE.assign(model="a"), ONCE.assign(model="b")[1:]], ignore_index=True)
    with pytest.raises(TaxoboardError, match="the values of 'model' have different labels"):
        evaluate(frame)
    assert list(evaluate(frame, slices="model", splits=False).by("model")) == ["a", "b"]


def test_seeds_that_each_drew_a_test_set_are_not_pooled():
    frame = ONCE.drop(columns="fold").assign(seed=np.arange(len(ONCE)) // 40)
    with pytest.raises(TaxoboardError, match="'seed' have different labels"):
        evaluate(frame)


def test_a_level_of_the_index_with_no_name_is_refused():
    with pytest.raises(TaxoboardError, match="a level with no name"):
        evaluate(pd.concat({"a": BY_INDEX, "b": BY_INDEX}))


def test_ids_of_repeated_items_under_any_name_are_not_passed_over():
    frame = BY_INDEX.reset_index(names="test_position")
    with pytest.raises(TaxoboardError, match=r"'test_position' recur in several folds.* id_column"):
        evaluate(frame)
    assert figures(evaluate(frame, id_column="test_position")) == approx(REPEATED)


@pytest.mark.parametrize("heading", ["rep", "repetition", "random_state"])
def test_repeats_under_other_headings(heading):
    frame = pd.DataFrame(TOOLS["OpenML"]).rename(columns={"repeat": heading})
    assert figures(evaluate(frame)) == approx(REPEATED)
    with pytest.raises(TaxoboardError, match="no column says which item a row is"):
        evaluate(frame.drop(columns="row_id"))


def test_a_category_called_rep_numbers_no_repeats():
    chance = RNG.random(len(ONCE))
    truth = np.where(RNG.random(len(ONCE)) < chance, "rep", "dem")
    frame = pd.DataFrame({"truth": truth, "dem": 1 - chance, "rep": chance, "fold": ONCE["fold"]})
    assert evaluate(frame).results[0].trials == 3


def test_one_test_set_that_every_folds_model_answers_is_not_taken_for_new_items():
    answers = [np.where(RNG.random(len(TRUTH)) < 0.6, TRUTH, "elm") for _ in range(3)]
    frame = pd.concat(
        pd.DataFrame({"truth": TRUTH, "predicted": own, "fold": fold}) for fold, own in enumerate(answers)
    )
    with pytest.raises(TaxoboardError, match="as if all tested the same items"):
        evaluate(frame.reset_index(drop=True))
    numbered = frame.reset_index(names="id")
    named = numbered.assign(id="item " + numbered["id"].astype(str))
    for source in (frame, numbered, numbered.sample(frac=1, random_state=0)):
        assert figures(evaluate(source)) == approx(figures(evaluate(named)))


def test_a_column_of_folds_is_found_named_or_declined():
    assert figures(evaluate(ONCE)) == approx(SINGLE)
    assert figures(evaluate(ONCE.rename(columns={"fold": "part"}), splits="part")) == approx(SINGLE)
    (pooled,) = evaluate(ONCE, splits=False).results
    assert (pooled.accuracy, pooled.trials) == (
        approx(balanced_accuracy_score(ONCE["truth"], ONCE["predicted"])),
        1,
    )


def test_numbers_that_start_anew_in_each_fold_are_no_ids():
    numbered = ONCE.assign(index=ONCE.groupby("fold").cumcount())
    assert figures(evaluate(numbered)) == approx(SINGLE)
    assert figures(evaluate(numbered.sample(frac=1, random_state=0))) == approx(SINGLE)


def test_several_methods_by_column_or_by_row():
    wide = ONCE.rename(columns={"predicted": "a"}).assign(b="elm")
    long = pd.concat([ONCE.assign(model="a"), ONCE.assign(model="b", predicted="elm")], ignore_index=True)
    for frame in (wide, long):
        leaderboard = evaluate(frame)
        assert [result.method for result in leaderboard.results] == ["a", "b"]
        assert figures(leaderboard) == approx(SINGLE)
        assert leaderboard.results[1].accuracy == approx(1 / 3)


def save_folds(folder, name, frame=ONCE):
    paths = []
    for fold, rows in frame.groupby("fold"):
        paths.append(folder / name.format(fold))
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        rows.drop(columns="fold").reset_index(drop=True).to_csv(paths[-1])
    return paths


@pytest.mark.parametrize("name", ["fold{}.csv", "{}/predictions.csv"])
def test_a_file_for_each_fold(tmp_path, name):
    paths = save_folds(tmp_path / "forest", name)
    write(paths[0].with_name("metadata.json"), '{"framework": "forest", "seed": 1}')
    assert figures(evaluate(tmp_path / "forest")) == approx(SINGLE)
    assert figures(evaluate(paths)) == approx(SINGLE)
    save_folds(tmp_path / "oracle", name, ONCE.assign(predicted=ONCE["truth"]))
    results = as_json("evaluate", tmp_path / "forest", tmp_path / "oracle")["results"]
    assert {result["method"]: result["accuracy"] for result in results} == approx(
        {"oracle": 1, "forest": SINGLE[0]}
    )


def test_the_files_of_folds_may_be_listed_on_the_command_line(tmp_path):
    (result,) = as_json("evaluate", *save_folds(tmp_path, "fold_{}.csv"))["results"]
    assert result["accuracy"] == approx(SINGLE[0])


@pytest.mark.parametrize(("row", "fault"), [(",elm", " has no label"), ("elm,", ": no prediction")])
def test_a_fault_in_one_fold_names_its_file(tmp_path, row, fault):
    write(tmp_path / "fold1.csv", "truth,predicted\nash,ash\nelm,elm\n")
    write(tmp_path / "fold2.csv", f"truth,predicted\nash,elm\n{row}\nelm,ash\n")
    with pytest.raises(TaxoboardError, match=f"line 3 of fold2.csv{fault}"):
        evaluate(tmp_path)


def test_files_that_are_not_the_same_folds_are_refused(tmp_path):
    save_folds(tmp_path / "a", "fold{}.csv")
    save_folds(tmp_path / "b", "fold{}.csv", ONCE.assign(fold=np.arange(len(ONCE)) % 3))
    with pytest.raises(TaxoboardError, match="the folds of 'b' have other items or labels than those of 'a'"):
        evaluate({"a": tmp_path / "a", "b": tmp_path / "b"})

    same_items = pd.concat([ONCE.assign(fold=18), ONCE.assign(fold=50)])
    save_folds(tmp_path / "methods", "resnet{}.csv", same_items)
    with pytest.raises(TaxoboardError, match="do not look like one method's folds"):
        evaluate(tmp_path / "methods")
    save_folds(tmp_path / "seeds", "split0_seed{}.csv", same_items)
    once = evaluate(ONCE, splits=False).results[0]
    assert evaluate(tmp_path / "seeds").results[0].standard_error == approx(once.standard_error)


def test_folds_with_equal_labels_need_a_sign_that_they_are_folds(tmp_path):
    rows = pd.DataFrame(
        {"truth": ["ash", "elm"] * 2, "predictions": ["ash"] * 3 + ["elm"], "fold": [0, 0, 1, 1]}
    )
    first, _ = save_folds(tmp_path, "{}/predictions.csv", rows)
    with pytest.raises(TaxoboardError, match="do not look like one method's folds"):
        evaluate(tmp_path)
    write(first.with_name("metadata.json"), '{"fold": 0}')
    assert evaluate(tmp_path).results[0].accuracy == 0.75


def test_the_files_of_folds_may_order_their_columns_differently(tmp_path):
    *_, last = save_folds(tmp_path, "fold{}.csv")
    pd.read_csv(last, index_col=0).iloc[:, ::-1].assign(remark="late").to_csv(last)
    assert figures(evaluate(tmp_path)) == approx(SINGLE)


@pytest.mark.parametrize(("heading", "word"), [("Resample", "Resample"), ("id", "Slice")])
def test_resamples_whose_ids_do_not_overlap(heading, word):
    rows = ROWS[ROWS["repeat"] == 0]
    frame = ONCE.drop(columns="fold").assign(
        rowIndex=rows["row"], **{heading: word + rows["fold"].astype(str)}
    )
    assert figures(evaluate(frame)) == approx(SINGLE)
