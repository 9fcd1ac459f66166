"""Other people's trees and labels, held to figures that were computed independently."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from taxoboard import TaxoboardError, evaluate

pytestmark = pytest.mark.slow

OF_TREE = ("hierarchical_precision", "hierarchical_recall", "hierarchical_f1")


def test_imagenet_on_wordnet(shared):
    folder = shared / "imagenet"
    ids = pd.read_csv(folder / "classes.csv")["id"].to_numpy()
    parents = {
        child: parent
        for parent, child in map(str.split, (folder / "wordnet-edges.txt").read_text().splitlines())
    }
    methods = {name: folder / "top1" / f"pytorch-{name}.npy" for name in ("alexnet", "resnet50")}
    best = ids[np.load(methods["resnet50"])]
    is_unsure = np.load(folder / "top5" / "pytorch-resnet50-probs.npy").max(axis=1) < 0.5
    methods["hedging"] = np.where(is_unsure, [parents[answer] for answer in best], best)
    leaderboard = evaluate(
        folder / "labels.csv",
        methods,
        categories=folder / "classes.csv",
        taxonomies=[folder / "wordnet-edges.txt"],
    )
    found = {result.method: result for result in leaderboard.results}
    for method, keys, figures in (
        ("alexnet", (*OF_TREE, "mistake_height"), [0.817344, 0.816504, 0.814732, 8.081762]),
        ("resnet50", (*OF_TREE, "mistake_height"), [0.908039, 0.907573, 0.906737, 7.290721]),
        (
            "hedging",
            (*OF_TREE, "accuracy", "coarse_share"),
            [0.916056, 0.901935, 0.907403, 0.6959, 8617 / 50000],
        ),
    ):
        assert [getattr(found[method], key) for key in keys] == approx(figures, abs=1e-6)


def test_imagenets_reassessed_labels(shared):
    folder = shared / "imagenet"
    labels = folder / "reassessed-even.csv"
    ids = pd.read_csv(folder / "labels.csv")["id"]
    methods = {
        name: pd.Series(np.load(folder / "top1" / f"{name}.npy"), ids)[pd.read_csv(labels)["id"]]
        for name in ("keras-nasnetlarge", "pytorch-resnet50")
    }
    leaderboard = evaluate(labels, methods, categories=folder / "classes.csv", acceptable="acceptable")
    assert [result.item_accuracy for result in leaderboard.results] == approx([0.862255, 0.819802], abs=1e-6)
    with pytest.raises(TaxoboardError, match="--acceptable"):
        evaluate(labels, methods)


def test_levels_and_acceptable_stages_of_sleep(shared):
    folder = shared / "sleep"
    methods = {name: folder / "predictions" / f"{name}.npy" for name in ("SimpleNet", "DeepSleepNet")}
    options = {"categories": folder / "classes.txt", "taxonomies": [folder / "tree.yaml"]}
    levels = evaluate(folder / "labels.csv", methods, **options).by_level().filter(method="SimpleNet")
    assert levels["accuracy"][:2].to_list() == approx([0.953450, 0.936075], abs=1e-6)
    lenient = evaluate(folder / "labels.csv", methods, acceptable="acceptable", **options)
    assert [result.item_accuracy for result in lenient.results] == approx([0.969323, 0.961169], abs=1e-6)
