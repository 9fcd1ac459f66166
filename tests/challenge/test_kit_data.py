"""The kit's tables give entrants the data, and nothing of the hidden labels."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.datasets import load_wine
from sklearn.metrics import balanced_accuracy_score
from sklearn.naive_bayes import GaussianNB

from challenges import KINDS, served
from support import ok, refused
from taxoboard import Board, TaxoboardError

SPLITS = {"hidden": True, "n_train": 20, "n_test": 20, "trials": 1}


@pytest.fixture
def table():
    """Sorted by label, as such tables are, and full of columns that would give that away."""
    rng = np.random.default_rng(0)
    codes = np.repeat(range(3), 60)
    kinds = np.array(KINDS)[codes]
    frame = pd.DataFrame(
        {
            "Specimen": [f"{kind}-{number}" for number, kind in enumerate(kinds)],
            "weight": (codes + rng.normal(size=180)).round(3),
            "Kind": kinds,
            "code": codes * 7,
            "is_insect": codes < 2,
            "also": [f"{kind} cow" if number % 2 else kind for number, kind in enumerate(kinds)],
            "seen": pd.date_range("2020-01-01", periods=180).astype(str),
            "counter": range(1000, 1180),
            "site": rng.choice(["north", "south"], 180),
            "path": [f"{number}.png" for number in rng.permutation(180)],
            "ward": [f"w{number // 2}" for number in range(180)],
            "remark": rng.choice(['=1+1, "big"', "007", "small"], 180),
        }
    )
    return frame.assign(region=frame.site.str[0])


@pytest.fixture
def board(tmp_path, table):
    table.to_csv(tmp_path / "table.csv")
    columns = {"id_column": "Specimen", "label_column": "Kind", "slices": "site", "groups": "ward"}
    return Board.init(tmp_path / "board", labels=tmp_path / "table.csv", **columns, **SPLITS)


def read(source):
    return pd.read_csv(source, dtype=str)


def test_only_the_features_are_written(tmp_path, board, table):
    hidden = board.reveal()
    board.relabel({hidden["id"][0]: KINDS[KINDS.index(hidden["label"][0]) - 1]})
    said = ok("kit", tmp_path / "kit", "--data", tmp_path / "table.csv", "--board", board.path).out
    assert "'id', 'weight', 'remark'" in said

    (split,) = board.splits()
    by_old_id = table.set_index("Specimen").astype(str)
    test = read(tmp_path / "kit" / "test.csv")
    assert list(test.columns) == ["id", "weight", "remark"]
    assert tuple(test.id) == split.test_ids
    originals = dict(hidden["id", "original"].rows())
    assert (
        test.to_numpy()[:, 1:].tolist()
        == by_old_id.loc[test.id.map(originals), ["weight", "remark"]].to_numpy().tolist()
    )

    train = read(tmp_path / "kit" / "train.csv")
    assert set(train.id) == set(split.train_ids)
    assert train.label.tolist() == by_old_id.Kind[train.id].tolist()


def test_a_share_that_the_table_marks_is_left_out(tmp_path, table):
    marks = {"Usage": ["Public", "Private"] * 90, "leaderboard": [1, 0] * 90}
    table = table[["Specimen", "Kind", "weight"]].assign(**marks)
    board = Board.init(
        tmp_path / "b", labels=table, id_column="Specimen", label_column="Kind", fixed=True, hidden=True
    )
    assert list(read(board.kit(tmp_path / "kit", data=table) / "test.csv").columns) == ["id", "weight"]


def test_a_student_can_train_on_a_table_that_had_no_ids(tmp_path):
    wine = load_wine(as_frame=True).frame
    board = Board.init(tmp_path / "b", labels=wine.target, **SPLITS)
    kit = board.kit(tmp_path / "kit", data=wine)
    train = pd.read_csv(kit / "train.csv", index_col="id")
    test = pd.read_csv(kit / "test.csv", index_col="id")
    assert list(test.columns) == list(wine.columns[:-1])
    hidden = board.reveal()
    tested = wine.loc[hidden["original"].cast(int)].set_axis(hidden["id"])
    assert test.loc[tested.index].to_numpy() == approx(tested.to_numpy()[:, :-1])
    assert train.to_numpy() == approx(wine.loc[train.index].to_numpy())

    # The lists are drawn afresh for every challenge, so the score is held to that of the same draw.
    model = GaussianNB().fit(train.drop(columns="label"), train.label)
    answers = pd.Series(model.predict(test), test.index)
    public = tested.target[hidden["public"].to_numpy()]
    expected = balanced_accuracy_score(public, answers[public.index])
    assert board.submit(answers, name="m").accuracy[20] == approx(expected)
    assert "pull request" not in (kit / "README.md").read_text()
    assert "n_train" not in (kit / "README.md").read_text()

    with pytest.raises(TaxoboardError, match="does not hold this board's labels"):
        board.kit(tmp_path / "kit", data=wine.sample(frac=1, random_state=0).reset_index(drop=True))


def test_a_table_that_lacks_items_is_refused(tmp_path, board, table):
    table.head(100).to_csv(tmp_path / "part.csv")
    assert "it has no row for" in refused(
        board.path, "kit", tmp_path / "kit", "--data", tmp_path / "part.csv"
    )


@pytest.mark.slow
def test_the_server_hands_out_the_same(tmp_path, board):
    with served(board, "--data", tmp_path / "table.csv") as server:
        kit = zipfile.ZipFile(io.BytesIO(server.request("/kit.zip")[1]))
    assert list(read(kit.open("kit/test.csv")).columns) == ["id", "weight", "remark"]
