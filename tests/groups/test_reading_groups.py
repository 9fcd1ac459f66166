"""Groups are read as declared, found by their heading, or taken from an index that repeats items."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from support import accuracy, write
from taxoboard import Runs, TaxoboardError, evaluate
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.benchmark.labels import read_labels

IDS = [f"i{number}" for number in range(8)]
TRUTH = [*"aabbabab"]
PATIENTS = [*"ppqqrrss"]
FRAME = pd.DataFrame({"id": IDS, "label": TRUTH})
REPEATED = pd.Series([*"abbaabba"], index=[7, 3, 5, 9, 9, 5, 3, 7])


def read(labels, groups=None, **options):
    return read_labels(labels, LabelOptions(command="evaluate", groups=groups, **options)).dataset


def label_names(dataset):
    return [dataset.categories.ids[label] for label in dataset.labels]


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical, pd.Index, pl.Series])
def test_a_value_for_each_item(form):
    groups = read(TRUTH, form(PATIENTS)).groups
    assert groups.values.to_list() == PATIENTS
    assert (groups.column, groups.is_declared) == (None, True)


def test_groups_from_pandas_are_matched_by_index():
    groups = read(pd.Series(TRUTH, IDS), pd.Series(PATIENTS, IDS)[::-1]).groups
    assert groups.values.to_list() == PATIENTS


@pytest.mark.parametrize("choice", ["night", "Night", "3"])
def test_a_declared_column_comes_before_a_found_one(choice):
    groups = read(FRAME.assign(night=PATIENTS, patient=[*"xxxxyyyy"]), choice).groups
    assert groups.values.to_list() == PATIENTS
    assert (groups.column, groups.is_declared) == ("night", True)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([*PATIENTS[:7], None], "1 item has no group, the first in row 8"),
        ([*PATIENTS[:7], float("nan")], "1 item has no group"),
        ([*PATIENTS[:7], " "], "1 item has no group"),
        (np.array([1, 1, np.nan, np.nan, 2, 2, 3, 3]), "2 items have no group, the first in row 3"),
        (pd.array([*PATIENTS[:7], pd.NA]), "1 item has no group"),
        (PATIENTS[:7], "one value for each of the 8 labels, and has 7"),
        (["p"] * 8, "all items are in one group, 'p'"),
        ("night", "no column 'night'"),
        (True, "`groups`: it holds a single value"),
    ],
)
def test_faulty_declared_groups_are_refused(groups, message):
    with pytest.raises(TaxoboardError, match=message):
        evaluate(FRAME, TRUTH, groups=groups)


def test_values_that_look_alike_are_one_group():
    assert read(TRUTH, ["Zo\u00eb K", "Zoe\u0308\u00a0K", *PATIENTS[2:]]).groups.count == 4


def test_an_excluded_item_needs_no_group():
    dataset = read(["x", *TRUTH], [None, *PATIENTS], exclude=["x"])
    assert dataset.groups.values.to_list() == PATIENTS


@pytest.mark.parametrize("heading", ["patient", "Patient ID", "participant_id", "SPEAKER", "subjectId"])
def test_a_column_of_people_is_found(heading, tmp_path):
    path = write(tmp_path / "labels.csv", FRAME.assign(**{heading: PATIENTS}).to_csv(index=False))
    groups = read(path).groups
    assert groups.values.to_list() == PATIENTS
    assert (groups.column, groups.is_declared, groups.is_repeated_index) == (heading, False, False)
    assert read(path, False).groups is None
    assert read(path, "none").groups is None


@pytest.mark.parametrize(
    "columns", [{"subject": PATIENTS}, {"patient": "p"}, {"patient": None}, {"patient": IDS}]
)
def test_a_column_that_tells_nothing_is_passed_over(columns):
    dataset = read(FRAME.assign(**columns))
    assert dataset.groups is None
    assert dataset.ids.to_list() == IDS


def test_the_first_column_that_joins_items_is_taken():
    assert read(FRAME.assign(speaker="s", patient=PATIENTS, participant=TRUTH)).groups.column == "patient"


def test_each_blank_is_a_group_of_its_own():
    groups = read(FRAME.assign(patient=["p", "p", None, "", "NA", "NA", "q", "q"])).groups
    assert groups.count == 6
    assert groups.numbers(np.arange(8)).tolist() == [0, 0, 2, 3, 4, 5, 1, 1]


@pytest.mark.parametrize("groups", [None, False])
@pytest.mark.parametrize(
    "labels",
    [
        pd.DataFrame({"id": IDS, "patient": PATIENTS, "diagnosis": TRUTH}),
        pd.DataFrame({"patient": PATIENTS, "diagnosis": TRUTH}),
        pd.DataFrame({"patient": [*"ppqrstuv"], "label": TRUTH}),
        pd.DataFrame({"scan": IDS, "patient": [*"ppqrstuv"], "label": TRUTH}),
        pd.get_dummies(TRUTH).assign(id=IDS, patient=PATIENTS),
        pd.Series(TRUTH, pd.Index(PATIENTS, name="patient")),
        pd.Series(TRUTH, pd.MultiIndex.from_arrays([PATIENTS, IDS], names=["patient", "visit"])),
    ],
)
def test_a_column_of_people_is_neither_the_label_nor_the_id(labels, groups):
    dataset = read(labels, groups)
    assert label_names(dataset) == TRUTH
    assert (dataset.groups is None) == (groups is False)


def test_people_with_one_item_each_are_the_ids_where_there_are_no_others():
    dataset = read(pd.DataFrame({"patient_id": IDS, "label": TRUTH}))
    assert dataset.ids.to_list() == IDS
    assert dataset.groups is None


@pytest.mark.parametrize(
    "labels", [pd.DataFrame({"id": IDS, "speaker": PATIENTS}), pd.DataFrame({"speaker": PATIENTS}, IDS)]
)
def test_speakers_that_are_to_be_told_apart_are_no_groups(labels):
    dataset = read(labels)
    assert label_names(dataset) == PATIENTS
    assert dataset.groups is None


def test_answers_under_the_same_index_of_patients_go_by_their_order():
    labels = pd.Series(TRUTH, pd.Index([3, 3, 2, 2, 1, 1, 0, 0], name="patient"))
    assert accuracy(labels, labels) == 1


@pytest.mark.parametrize("labels", [REPEATED, REPEATED.rename_axis("image"), REPEATED.to_frame("label")])
def test_a_repeated_item_is_one_group(labels):
    groups = read(labels).groups
    assert groups.values.to_list() == [*"73599537"]
    assert groups.is_repeated_index
    assert read(labels, False).groups is None


@pytest.mark.parametrize("name", [None, "image"])
def test_answers_find_their_repeated_items(name):
    labels = REPEATED.rename_axis(name)
    once_each = labels[:4].sort_index()
    for answers in (labels, labels.to_numpy(), labels.sort_index(), once_each, Runs([once_each])):
        assert accuracy(labels, answers) == 1


def test_an_index_names_no_items_if_labels_differ_or_there_are_ids():
    assert read(pd.Series(TRUTH, [0, 1, 2, 3] * 2)).groups is None
    assert read(pd.DataFrame({"id": IDS, "label": [*"abab"] * 2}, [0, 1, 2, 3] * 2)).groups is None


def test_counters_that_restart_are_refused_with_both_remedies():
    labels = pd.concat([pd.Series([*"abba"]), pd.Series([*"abb"])])
    with pytest.raises(TaxoboardError, match=r"groups=labels\.index.*labels\.reset_index\(drop=True\)"):
        evaluate(labels, labels)
    assert read(labels, labels.index).groups.count == 4
    assert read(labels.reset_index(drop=True)).groups is None
    assert accuracy(labels, labels, groups=labels.index) == 1
    assert accuracy(labels.reset_index(drop=True), labels) == 1
    assert accuracy(labels, labels, groups=False) == 1
