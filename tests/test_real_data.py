"""Other people's predictions, through the command line, held to figures computed independently."""

from functools import partial
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from support import as_json, init_imagenet, ok, read_rows, refused, results, share_rejected, write, write_rows
from taxoboard import Board, Suite, evaluate
from taxoboard.board.folder import BoardFolder
from taxoboard.options import NEED_TWO_CATEGORIES, RankBy

pytestmark = pytest.mark.slow

CIFAR_10 = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]


@pytest.fixture(scope="module")
def imagenet(tmp_path_factory, shared):
    board = init_imagenet(tmp_path_factory.mktemp("imagenet"), shared)
    assert ok("submit", *(shared / "imagenet" / "top1").iterdir(), "--board", board).err == ""
    return board


def test_imagenet_scores(imagenet, shared):
    found = {result["method"]: result for result in results(imagenet)}
    published = {
        row["method"]: float(row["top1_percent"]) for row in read_rows(shared / "imagenet" / "published.csv")
    }
    published["pytorch-resnet152"] = 77.61  # its float16 scores tie
    assert {name: 100 * result["accuracy"] for name, result in found.items()} == approx(
        published, abs=0.00501
    )
    keys = (
        "accuracy",
        "hierarchical_similarity",
        "mistake_severity",
        "standard_error",
        "credit",
        "originality",
    )
    for name, figures in {
        "keras-nasnetlarge": (0.80826, 0.711005, 1.507223, 0.0016449, 0.044816, 0.00880),
        "pytorch-resnet50": (0.75062, 0.614685, 1.545092, 0.0018074, 0.026688, 0.00036),
        "pytorch-alexnet": (0.54502, 0.236905, 1.677206, 0.0020616, 0.016127, 0),
    }.items():
        assert [found[name][key] for key in keys] == approx(figures, abs=5e-7)
        assert found[name]["standard_error"] == approx(figures[3], abs=5e-8)


def test_imagenet_items_and_suspects(imagenet, shared):
    leaderboard = Board(imagenet).score()
    missed = leaderboard.items().filter(share_right=0)
    assert (missed.height, missed.filter(rival_share=1).height) == (3379, 561)
    suspects = as_json("items", "--suspects", "--limit", 1000, "--board", imagenet)["items"]
    assert share_rejected(suspects, shared) >= 0.58


def test_evaluate_gives_the_same_figures_with_no_board(imagenet, shared):
    data = shared / "imagenet"
    result = evaluate(
        pd.read_csv(data / "labels.csv")["label"],
        {path.stem: np.load(path) for path in (data / "top1").iterdir()},
        categories=pd.read_csv(data / "classes.csv"),
        taxonomies=data / "wordnet-edges.txt",
    )
    assert result.results == Board(imagenet).score().results
    assert (len(result.results), result.results[0].accuracy) == (34, approx(0.80826))
    assert result.compare("pytorch-resnet152", "keras-xception").p_value == approx(0.004698, abs=5e-7)


def test_imagenet_comparisons(imagenet):
    close = as_json("compare", "pytorch-resnet152", "keras-xception", "--board", imagenet)
    keys = ("difference", "p_value", "a_better", "b_better", "tied")
    assert [close[key] for key in keys] == approx([0.0043, 0.004698, 444, 374, 182], abs=5e-7)
    twins = as_json("compare", "pytorch-squeezenet1_0", "pytorch-squeezenet1_1", "--board", imagenet)
    assert twins["p_value"] == approx(0.6868, abs=5e-5)


def test_imagenet_top_five(tmp_path, shared):
    board, top5 = init_imagenet(tmp_path / "board", shared), shared / "imagenet" / "top5"
    assert "look unsorted" in refused(board, "submit", top5 / "pytorch-resnet50-preds.npy")
    order = np.argsort(-np.load(top5 / "pytorch-resnet50-probs.npy"), axis=1)
    np.save(
        tmp_path / "sorted.npy",
        np.take_along_axis(np.load(top5 / "pytorch-resnet50-preds.npy"), order, axis=1),
    )
    assert (
        ok("submit", tmp_path / "sorted.npy", shared / "wild" / "timm-topk_ids.csv", "--board", board).err
        == ""
    )
    timm, resnet = results(board)
    (published,) = (
        row for row in read_rows(shared / "imagenet" / "published.csv") if row["method"] == "pytorch-resnet50"
    )
    assert (timm["accuracy"], timm["top5"]) == approx((0.76670, 0.93352))
    assert (resnet["accuracy"], resnet["top5"]) == approx(
        (0.75062, float(published["top5_percent"]) / 100), abs=5e-5
    )


def test_caltech_256(tmp_path, shared):
    data, board = shared / "caltech256", tmp_path / "board"
    sources = [
        "--labels",
        data / "labels.csv",
        "--classes",
        data / "categories.csv",
        "--exclude",
        "257.clutter",
    ]
    ok("init", board, *sources, "--taxonomy", data / "griffin-paths.csv", "--fixed")
    ok("submit", data / "cross-validated.csv", "--board", board)
    (result,) = results(board)
    keys = ("accuracy", "item_accuracy", "hierarchical_similarity", "mistake_severity", "standard_error")
    assert [result[key] for key in keys] == approx(
        [0.836219, 0.849228, 0.773000, 1.386001, 0.0022113], abs=5e-7
    )
    (result,) = as_json("score", "--rank-by", "macro_f1", "--board", board)["results"]
    assert (result["macro_f1"], result["macro_precision"]) == approx((0.837118, 0.840382), abs=5e-7)
    assert result["ranking_standard_error"] == approx(0.0022, abs=5e-5)
    assert as_json("classsim", "cross-validated", "--board", board)["pairs"][:2] == [
        {"a": "191.sneaker", "b": "255.tennis-shoes", "classsim": approx(0.305038, abs=5e-7)},
        {"a": "060.duck", "b": "089.goose", "classsim": approx(0.146238, abs=5e-7)},
    ]
    settings = (board / "board.yaml").read_text()
    for half_steps, similarity in (("down", 0.7925), ("up", 0.7535)):
        write(board / "board.yaml", settings.replace("half_steps: interpolate", f"half_steps: {half_steps}"))
        assert results(board)[0]["hierarchical_similarity"] == approx(similarity, abs=5e-5)


def test_the_preset_restates_griffins_tree(tmp_path, shared):
    data = shared / "caltech256"
    ok("init", tmp_path / "board", "--preset", "caltech256", "--labels", data / "labels.csv", "--fixed")
    board = BoardFolder(tmp_path / "board")
    assert ["/".join(path) for path in board.hierarchy.trees[0].paths] == [
        f"{row['path']}/{row['category']}" for row in read_rows(data / "griffin-paths.csv")
    ]
    ok("submit", data / "cross-validated.csv", "--board", board.path)
    assert results(board.path)[0]["accuracy"] == approx(0.836219, abs=5e-7)


@pytest.mark.parametrize(
    ("name", "classes", "accuracy", "warning"),
    [
        ("faces-savetxt.txt", range(39), 0.838816, "incomplete"),
        ("hebrew-truncated.csv", range(27), 0.604824, ""),
        ("cifar10-matlab.mat", CIFAR_10, 0.4371, ""),
        ("cifar10-pandas.xlsx", CIFAR_10, 0.9524, ""),
    ],
)
def test_wild_matrices(tmp_path, shared, name, classes, accuracy, warning):
    ok(
        "init",
        tmp_path / "b",
        "--classes",
        write_rows(tmp_path / "classes.txt", [[n] for n in classes]),
        "--fixed",
    )
    told = ok("submit", shared / "wild" / name, "--board", tmp_path / "b").err
    assert warning in told if warning else not told
    assert results(tmp_path / "b")[0]["accuracy"] == approx(accuracy, abs=5e-7)


def test_wild_birds_by_item_and_as_a_matrix(tmp_path, shared):
    items, matrix = shared / "wild" / "birds-preds_val.csv", shared / "wild" / "birds-confusion.csv"
    ok("init", tmp_path / "b", "--labels", items, "--fixed")
    ok("submit", items, matrix, "--board", tmp_path / "b")
    assert [result["accuracy"] for result in results(tmp_path / "b")] == approx([0.924826] * 2, abs=5e-7)


def test_wild_probabilities(tmp_path, shared):
    ok("init", tmp_path / "b", "--labels", shared / "wild" / "cifar10-labels.npy", "--fixed")
    ok("submit", shared / "wild" / "cifar10-pyx.npy", "--board", tmp_path / "b")
    keys = ("accuracy", "macro_f1", "mcc", "log_loss", "brier", "ece", "auroc")
    expected = (0.9294, 0.929491, 0.921577, 0.249171, 0.109952, 0.032588, 0.996449)
    assert [results(tmp_path / "b")[0][key] for key in keys] == approx(expected, abs=2e-5)
    (direct,) = evaluate(shared / "wild" / "cifar10-labels.npy", shared / "wild" / "cifar10-pyx.npy").results
    assert [getattr(direct, key) for key in keys] == approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "accuracy", "ece"), [("resnet110", 0.7148, 0.184805), ("densenet40", 0.7, 0.211563)]
)
def test_a_label_with_its_confidence(tmp_path, shared, name, accuracy, ece):
    path = shared / "calibration" / f"{name}-cifar100.csv"
    ok("init", tmp_path / "b", "--labels", path, "--fixed")
    ok("submit", path, "--board", tmp_path / "b")
    assert [results(tmp_path / "b")[0][key] for key in ("accuracy", "ece")] == approx(
        [accuracy, ece], abs=2e-5
    )
    assert as_json("evaluate", path, path)["results"][0]["ece"] == approx(ece, abs=1e-6)


@pytest.fixture(scope="module")
def bootstrap(shared):
    """Real probabilities on categories of unequal size, scored on 500 resamples of the items."""
    truth, probabilities = (np.load(shared / "wild" / f"cifar10-{name}.npy") for name in ("labels", "pyx"))
    members = [np.flatnonzero(truth == category)[: 100 * (10 - category)] for category in range(10)]
    tree, rng = {"vehicles": [0, 1, 8, 9], "animals": [2, 3, 4, 5, 6, 7]}, np.random.default_rng(0)

    costs = np.abs(np.subtract.outer(range(10), range(10)))

    def score(rows, **options):
        return evaluate(truth[rows], probabilities[rows], taxonomies=tree, costs=costs, **options).results[0]

    items = np.concatenate(members)
    return partial(score, items), [score(rng.choice(items, len(items))) for _ in range(500)]


@pytest.mark.filterwarnings("ignore::taxoboard.TaxoboardWarning")
@pytest.mark.parametrize("rank_by", [key for key in get_args(RankBy) if key not in NEED_TWO_CATEGORIES])
def test_each_standard_error_is_near_a_bootstraps(bootstrap, rank_by):
    score, resamples = bootstrap
    expected = np.std([getattr(each, rank_by) for each in resamples], ddof=1)
    print(f"{rank_by}: {score(rank_by=rank_by).ranking_standard_error / expected:.3f} of the bootstrap's")
    assert score(rank_by=rank_by).ranking_standard_error == approx(expected, rel=0.1)


def test_wild_ids_with_odd_signs_are_read_whole(tmp_path, shared):
    path = shared / "wild" / "timm-odd-names.csv"
    labels = write_rows(
        tmp_path / "labels.csv",
        [("id", "label"), *(line.split(",")[:2] for line in path.read_text().splitlines())],
    )
    ok(
        "init",
        tmp_path / "b",
        "--labels",
        labels,
        "--classes",
        write_rows(tmp_path / "c.txt", [[n] for n in range(1000)]),
        "--fixed",
    )
    assert "66 answers" in ok("submit", path, "--board", tmp_path / "b").out
    assert results(tmp_path / "b")[0]["accuracy"] == approx(1)


@pytest.mark.parametrize(
    ("name", "child", "leaves", "pair", "distance", "greatest"),
    [
        ("inat2019-edges.txt", 1, 1010, ("0", "1"), 1, 7),
        ("nabirds-child-parent.txt", 0, 555, ("295", "296"), 2, 3.5),
    ],
)
def test_real_trees(tmp_path, shared, name, child, leaves, pair, distance, greatest):
    edges = [line.split() for line in (shared / "trees" / name).read_text().splitlines()]
    ids = sorted({edge[child] for edge in edges} - {edge[1 - child] for edge in edges})
    ok(
        "init",
        tmp_path / "b",
        "--classes",
        write(tmp_path / "c.txt", "\n".join(ids)),
        "--taxonomy",
        shared / "trees" / name,
    )
    everyone = np.arange(leaves)
    distances = BoardFolder(tmp_path / "b").hierarchy.distances(everyone[:, None], everyone[None, :])
    assert (len(ids), distances[ids.index(pair[0]), ids.index(pair[1])], distances.max()) == (
        leaves,
        distance,
        greatest,
    )


def test_imagenets_groups_get_their_names(tmp_path, shared):
    data = shared / "imagenet"
    given = {"classes": data / "classes.csv", "taxonomies": data / "wordnet-edges.txt"}
    Board.init(tmp_path / "a", **given)
    Board.init(tmp_path / "b", **given, group_names=data / "group-names.csv")
    plain, named = (BoardFolder(tmp_path / name).hierarchy for name in "ab")
    everyone = np.arange(1000)
    assert np.array_equal(*(each.distances(everyone[:, None], everyone[None, :]) for each in (plain, named)))
    assert named.trees[0].paths[0][:2] == ("entity", "physical entity")


def test_sleep_by_items_and_by_nights(tmp_path, shared):
    data = shared / "sleep"
    files = [data / "predictions" / f"{name}.npy" for name in ("SimpleNet", "DeepSleepNet")]
    sources = ["--labels", data / "labels.csv", "--classes", data / "classes.txt", "--fixed"]
    ok("init", tmp_path, *sources, "--groups", "night")
    ok("submit", *files, "--board", tmp_path)
    by_nights = Board(tmp_path).score()
    by_items = evaluate(
        data / "labels.csv", {file.stem: file for file in files}, categories=data / "classes.txt"
    )
    figures = [
        (night.accuracy, item.standard_error, night.standard_error, night.groups)
        for night, item in zip(by_nights.results, by_items.results, strict=True)
    ]
    assert figures[0] == approx((0.818617, 0.002530, 0.010359, 53), abs=5e-7)
    assert figures[1] == approx((0.797419, 0.002556, 0.012130, 53), abs=5e-7)
    assert by_items.pairs()[0].p_value == approx(2e-13, abs=5e-14)
    (pair,) = by_nights.pairs()
    assert (pair.standard_error, pair.p_value) == (approx(0.01128, abs=5e-6), approx(0.066, abs=5e-4))
    assert by_nights._scores.tables[0].tests.error.freedom[0, 1] == approx(48.5, abs=0.05)
    assert "53 groups of the column 'night'" in repr(by_nights)
    assert "53 groups" in by_nights.build().read_text(encoding="utf-8")


def test_the_distortions(tmp_path, shared):
    for folder in sorted((shared / "distortions").iterdir()):
        board = Board.init(tmp_path / folder.name, labels=folder / "labels.csv", fixed=True, slices="level")
        ok("submit", *(folder / "predictions").iterdir(), "--board", board.path)
    boards = sorted(tmp_path.iterdir())
    related = Suite.create(tmp_path / "related", boards).score()
    independent = Suite.create(tmp_path / "independent", boards, related=False).score()
    found = {
        each.method: [each.accuracy, each.standard_error, other.standard_error, each.mean_rank]
        for each, other in zip(related.results, independent.results, strict=True)
    }
    assert found["19-all-but-uniform-noise"] == approx([0.754855, 0.004182, 0.001531, 4.125], abs=1e-6)
    assert found["18-all-but-salt-and-pepper"] == approx([0.752718, 0.004004, 0.001460, 4.25], abs=1e-6)
    assert found["01-standard"] == approx([0.410672, 0.004590, 0.001660, 15.25], abs=1e-6)
    pair = related.pairs()[0]
    figures = [pair.difference, pair.standard_error, pair.wins_a, pair.p_across_boards]
    assert figures == approx([0.002137, 0.003615, 5, 0.84375], abs=1e-6)
    levels = related.boards["uniform-noise"].by("level")
    standard = [x.accuracy for n in ("0.00", "0.10") for x in levels[n].results if x.method == "01-standard"]
    assert standard == approx([0.659821, 0.127679], abs=1e-6)
