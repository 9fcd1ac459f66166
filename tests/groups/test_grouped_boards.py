"""A board stores its groups, keeps them together in what it draws, and hides them with its labels."""

import re

import numpy as np
import pandas as pd
import pytest

from support import ok, run, snapshot, write
from taxoboard import Board, TaxoboardError, TaxoboardWarning
from taxoboard.board.folder import BoardFolder

DRAWN = {"n_train": [4, 10], "n_test": 20, "trials": 3}


def patients(spanning=False, number=60):
    """Patients with two to six items, who have one label each unless they span the categories."""
    stream = np.random.default_rng(0)
    patient = np.repeat(np.arange(number), stream.integers(2, 7, number))
    labels = stream.integers(3, size=len(patient)) if spanning else patient % 3
    columns = {"label": np.array([*"abc"])[labels], "patient": [f"person{person}" for person in patient]}
    return pd.DataFrame({"id": [f"i{item}" for item in range(len(patient))], **columns})


def stored(board, share=None):
    """The group of each item, by its id."""
    dataset = BoardFolder(board.path).benchmark(share).dataset
    return dict(zip(dataset.ids, dataset.groups.values, strict=True))


def groups_of(board, share=None):
    return BoardFolder(board.path).benchmark(share).dataset.groups


def rewrite(path, pattern, new):
    write(path, re.sub(pattern, new, path.read_text()))


@pytest.mark.parametrize("spanning", [False, True])
def test_no_drawn_split_divides_a_group(tmp_path, spanning):
    labels = patients(spanning)
    board = Board.init(tmp_path, labels=labels, **DRAWN)
    by_id = labels.set_index("id")
    for split in board.splits():
        train = by_id.loc[list(split.train_ids)]
        test = by_id.loc[list(split.test_ids)]
        assert not set(train.patient) & set(test.patient)
        assert train.label.value_counts().tolist() == [split.n_train] * 3
        assert test.label.value_counts().tolist() == [20] * 3
    assert len({split.test_ids for split in board.splits()}) == 6
    assert stored(board) == by_id.patient.to_dict()
    assert "60 groups by 'patient'" in board.describe()


def test_a_draw_does_not_depend_on_the_order_of_rows(tmp_path):
    labels = patients(spanning=True)
    labels.loc[::7, "patient"] = None
    boards = [Board.init(tmp_path / str(step), labels=labels[::step], **DRAWN) for step in (1, -1)]
    first, second = ([set(split.test_ids) for split in board.splits()] for board in boards)
    assert first == second


def test_without_groups_the_splits_are_as_if_there_were_no_column(tmp_path):
    labels = patients()
    Board.init(tmp_path / "plain", labels=labels[["id", "label"]], **DRAWN)
    Board.init(tmp_path / "declined", labels=labels, groups=False, **DRAWN)
    Board.init(tmp_path / "distinct", labels=labels.assign(patient=labels.id), **DRAWN)
    plain = snapshot(tmp_path / "plain/protocol")
    assert snapshot(tmp_path / "declined/protocol") == plain
    assert snapshot(tmp_path / "distinct/protocol") == plain


@pytest.mark.parametrize("spanning", [False, True])
@pytest.mark.parametrize("splitting", [DRAWN, {"fixed": True}])
def test_a_challenge_keeps_groups_together_and_secret(tmp_path, spanning, splitting):
    labels = patients(spanning)
    patient = labels.set_index("id").patient
    board = Board.init(tmp_path / "board", labels=labels, hidden=True, **splitting)
    secrets = pd.DataFrame(board.reveal().to_dict(as_series=False))
    assert secrets["group:patient"].tolist() == patient[secrets.original].tolist()
    assert (secrets.groupby("group:patient").public.nunique() == 1).all()
    assert secrets.groupby("label").public.mean().between(0.2, 0.6).all()
    for split in board.splits():
        assert not set(patient[list(split.train_ids)]) & set(secrets["group:patient"])
    neighbours = secrets["group:patient"] == secrets["group:patient"].shift()
    assert neighbours.mean() < 0.25

    board.relabel(drop=[secrets.id[0]])
    for share in ("public", "final"):
        by_id = stored(board, share)
        groups = groups_of(board, share)
        assert [by_id[item] for item in secrets.id] == secrets["group:patient"].tolist()
        assert (groups.column, groups.is_declared) == ("patient", False)

    board.kit(tmp_path / "kit")
    board.build()
    assert not [name for name, content in snapshot(tmp_path).items() if re.search(rb"person\d", content)]


def test_init_says_where_a_category_has_too_few_groups(tmp_path):
    labels = patients()
    labels.loc[labels.label == "c", "patient"] = "lone"
    with pytest.warns(TaxoboardWarning, match="1 category has too few groups: 'c', the first with 1"):
        board = Board.init(tmp_path, labels=labels, **DRAWN)
    assert "fewer than 20 items of 'c', the first as few as 0" in board.describe()
    assert all(2 in split.train_labels for split in board.splits())


@pytest.mark.parametrize("options", [DRAWN, {"fixed": True, "hidden": True}])
def test_groups_that_cannot_be_kept_together_are_refused_only_if_declared(tmp_path, options):
    labels = patients()
    labels["patient"] = labels.label
    with pytest.raises(TaxoboardError, match="too few groups"):
        Board.init(tmp_path, labels=labels, groups="patient", **options)
    with pytest.warns(TaxoboardWarning) as warnings:
        Board.init(tmp_path, labels=labels, **options)
    assert "items of the same groups by 'patient'" in str(warnings[-1].message)


def test_supplied_splits_that_divide_a_group(tmp_path):
    labels = write(tmp_path / "labels.csv", patients().to_csv(index=False))
    rows = ["trial,role,id", "1,train,i0", "1,test,i50", "2,train,i0", "2,test,i1"]
    splits = write(tmp_path / "s.csv", "\n".join(rows))
    command = ["init", tmp_path / "b", "--labels", labels, "--splits", splits]
    fault = "trial 2 trains and tests on items of the same group by 'patient': 'person0'"
    refusal = run(*command, "--groups", "patient")
    assert refusal.status == 2
    assert fault in refusal.err
    assert not (tmp_path / "b").exists()
    assert fault in ok(*command).err


def test_marked_shares_that_divide_a_declared_group(tmp_path):
    labels = patients()
    labels["Usage"] = np.where(labels.index % 2, "Public", "Private")
    with pytest.raises(TaxoboardError, match="the public and the final share hold items of the same groups"):
        Board.init(tmp_path, labels=labels, groups="patient", fixed=True, hidden=True)


def test_a_repeated_index_is_stored_as_such(tmp_path):
    board = Board.init(tmp_path, labels=pd.Series([*"abba"] * 2, [5, 6, 7, 8] * 2), fixed=True)
    assert groups_of(board).is_repeated_index
    assert groups_of(board).count == 4


def test_the_stored_file_may_be_edited_and_saved_again(tmp_path):
    board = Board.init(tmp_path, labels=patients(), groups="patient", fixed=True)
    expected = stored(board) | {"i0": "other"}
    path = tmp_path / "protocol/groups.csv"
    header, *rows = path.read_text().replace("i0,person0", "i0, other").replace(",", ";").splitlines()
    path.write_text("\r\n".join([header.upper(), *rows[::-1], ";"]), encoding="utf-8-sig")
    assert stored(board) == expected
    assert groups_of(board).is_declared


@pytest.mark.parametrize(
    ("pattern", "new", "message"),
    [
        ("i0,person0", "i0,", "no group for 1 test item: 'i0'"),
        ("i0,", "0,", "no group for 1 test item: 'i0'"),
        ("i0,person0", "i0,person0\ni0,other", "more than one group to 'i0'"),
        (r"person\d+", "all", "all items are in one group"),
        ("group:patient", "who", "no column group"),
        (None, None, "the groups are missing"),
    ],
)
def test_damage_to_the_stored_file_is_refused_until_groups_are_declined(tmp_path, pattern, new, message):
    board = Board.init(tmp_path, labels=patients(), groups="patient", fixed=True)
    if pattern is None:
        (tmp_path / "protocol/groups.csv").unlink()
    else:
        rewrite(tmp_path / "protocol/groups.csv", pattern, new)
    with pytest.raises(TaxoboardError, match=rf"groups\.csv: .*{message}"):
        board.check()
    rewrite(tmp_path / "board.yaml", "groups: declared", "groups: none")
    assert groups_of(board) is None


@pytest.mark.parametrize("hidden", [False, True])
def test_an_earlier_board_takes_its_groups_from_a_slice(tmp_path, hidden):
    board = Board.init(tmp_path, labels=patients(), slices="patient", groups=False, fixed=True, hidden=hidden)
    assert groups_of(board) is None
    rewrite(tmp_path / "board.yaml", "groups: none", "")
    groups = groups_of(board)
    assert (groups.column, groups.is_declared, groups.count) == ("patient", False, 60)
