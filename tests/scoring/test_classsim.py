from dataclasses import astuple

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy.cluster.hierarchy import cut_tree, linkage

from support import CATEGORIES, as_json, fixed_board, invent, ok, refused, truth_of, zoo
from taxoboard import Board, evaluate
from taxoboard.scoring import classsim
from taxoboard.scoring.classsim import Cells
from taxoboard.scoring.clustering import cluster_levels


def pairs(document):
    return {(pair["a"], pair["b"]): pair["classsim"] for pair in document["pairs"]}


def test_one_vs_rest_counts_every_vote_and_answers_alphabetically(tmp_path):
    board = fixed_board(tmp_path, "ccaab", classes="cab")
    scores = [[0.9, 0.6, 0.7], [0.8, 0.5, 0.1], [0.1, 0.2, 0.3], [0.6, 0.9, 0.0], [0.0, 0.0, 0.51]]
    board.submit(np.array(scores), name="m", kind="one-vs-rest")
    assert board.score().results[0].accuracy == approx((0.5 + 0.5 + 1) / 3)
    votes = as_json("classsim", "m", "--board", board.path)
    assert (votes["kind"], pairs(votes)) == ("one-vs-rest", {("c", "a"): 0.5, ("c", "b"): 0.25})
    assert pairs(as_json("classsim", "m", "--kind", "multi-class", "--board", board.path)) == {
        ("c", "a"): 0.25
    }

    np.save(tmp_path / "logits.npy", np.array(scores) * 3)
    assert "row 1 has a score outside 0 to 1" in refused(
        board.path, "submit", tmp_path / "logits.npy", "--kind", "one-vs-rest"
    )
    assert "--kind one-vs-rest" in refused(board.path, "classsim", "--kind", "one-vs-rest")


def test_the_papers_table_gives_14_similar_sets(tmp_path, shared):
    table = pl.read_csv(shared / "classsim-paper" / "one-vs-rest.csv")
    names, rates = table.columns[1:], table[:, 1:].fill_null(1).to_numpy()
    board = fixed_board(tmp_path, np.repeat(names, 1000), classes=names)
    claimed = np.arange(1000)[None, :, None] < np.round(rates * 1000)[:, None, :]
    board.submit(claimed.reshape(-1, 16) * 1.0, name="paper", kind="one-vs-rest")
    result = board.classsim("paper")
    assert set(names) - set(result.similar_sets) == {"birds", "face"}
    assert result.most_similar["bay"] == [
        ("beach", approx(0.626)),
        ("ocean", approx(0.32)),
        ("city", approx(0.301)),
    ]


@pytest.fixture
def confusing(tmp_path):
    """One method takes ducks for jets; the other, half the cats for dogs and half the dogs for geese."""
    board = zoo(tmp_path, fixed=True)
    truth = truth_of(board.splits()[0].test_ids)
    board.submit(np.where(truth == 2, 4, truth), name="a")
    board.submit(np.where((truth < 2) & (np.arange(len(truth)) % 2 == 0), 2 * truth + 1, truth), name="b")
    return board


def test_the_board_wide_mean_and_its_groups(confusing):
    mean = as_json("classsim", "--board", confusing.path)
    assert list(pairs(mean)) == [("duck", "jet"), ("cat", "dog"), ("dog", "goose")]
    assert list(pairs(mean).values()) == approx([0.25, 0.125, 0.125])
    assert mean["merge_groups"] == [["cat", "dog", "goose"], ["duck", "jet"]]
    assert confusing.classsim(threshold=0.125).similar_sets == {"duck": ["jet"], "jet": ["duck"]}


def test_disagreements_with_the_tree(confusing):
    result = confusing.classsim()
    assert [(each.a, each.b, each.distance) for each in result.confused_but_far] == [("duck", "jet", 3)]
    assert [(each.a, each.b, each.classsim) for each in result.close_but_distinct] == [
        ("duck", "goose", 0),
        ("cat", "dog", approx(0.125)),
    ]


def test_a_clustered_tree_is_a_taxonomy_that_forgives_the_confusions(tmp_path, confusing):
    tree = tmp_path / "clustered.yaml"
    ok("classsim", "--export-tree", tree, "--board", confusing.path)
    assert "would be overwritten" in refused(confusing.path, "classsim", "--export-tree", tree)
    again = Board.init(
        tmp_path / "again",
        labels=tmp_path / "labels.csv",
        classes=tmp_path / "classes.txt",
        taxonomies=[tree],
        fixed=True,
    )
    truth = truth_of(again.splits()[0].test_ids)
    again.submit(np.where(truth == 2, 4, truth), name="a")
    assert again.score().results[0].mistake_severity == approx(0.5)


def test_none_is_the_worst_mistake_and_no_confusion(board):
    board.submit(
        {split: np.full(4 * len(CATEGORIES), -1) for split in invent(board)}, name="silent", allow_none=True
    )
    assert board.score().results[0].hierarchical_similarity == approx(-1)
    assert board.classsim("silent").pairs == []


@pytest.mark.parametrize("size", [1, 2, 9, 60, 200])
def test_clusters_are_those_of_scipys_average_linkage(size):
    row, column = np.triu_indices(size, 1)
    values = np.random.default_rng(size).random(len(row)) ** 4
    levels = cluster_levels(Cells(size, row, column, values))
    for level, power in zip(levels.T, (1 / 3, 2 / 3), strict=True):
        expected = cut_tree(linkage(1 - values, "average"), round(size**power)) if size > 1 else [0]
        assert level.tolist() == np.ravel(expected).tolist()


def test_categories_that_are_never_confused_are_clustered_too():
    """Two triangles and two loners: only the triangles have anything to go by."""
    row, column = np.array([[0, 0, 1, 1, 2, 3], [2, 4, 3, 5, 4, 5]])
    levels = cluster_levels(Cells(8, row, column, np.array([0.3, 0.1, 0.2, 0.2, 0.1, 0.2])))
    assert levels[:, 1].tolist() == [0, 1, 0, 1, 0, 1, 2, 3]
    assert len(set(levels[:, 0])) == 2


@pytest.mark.parametrize("categories", [3, 128, 400])
def test_repeated_cells_add_up(categories):
    rng = np.random.default_rng(categories)
    row, column = rng.integers(categories, size=5000), rng.integers(-1, categories, size=5000)
    value, dense = rng.random(5000), np.zeros((categories, categories + 1))
    np.add.at(dense, (row, column + 1), value)
    cells = Cells.summing(categories, row, column, value)
    assert np.array_equal((cells.row, cells.column.astype(int) + 1), np.nonzero(dense))
    assert cells.value == approx(dense[dense > 0])


@pytest.mark.parametrize("size", [127, 128, 129])
def test_the_last_category_fits_the_narrow_types(size):
    result = evaluate(range(size), [size - 1, *range(1, size - 1), 0]).classsim()
    assert [astuple(each) for each in result.pairs] == [("0", str(size - 1), 1.0)]
    assert result.most_similar[str(size - 1)] == [("0", 1.0)]
    assert result.tree().paths[0][:2] == result.tree().paths[-1][:2]


def test_the_nearest_are_the_first_of_all_neighbours():
    rng = np.random.default_rng(0)
    pairs = classsim.classsim(40, *rng.integers(40, size=(2, 600)), rng.integers(1, 4, size=600) / 10)
    assert classsim.neighbours(pairs, most=3) == [each[:3] for each in classsim.neighbours(pairs)]
