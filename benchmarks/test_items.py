"""Suspected labels on ImageNet: how often they are wrong, and what finding and publishing them costs."""

import json

import numpy as np
import polars as pl
import pytest

from processes import TAXOBOARD, in_turns, measure, megabytes
from support import init_imagenet, ok, share_rejected
from taxoboard import evaluate


def test_the_cost_of_items(benchmark, report, rounds, tmp_path, shared, full):
    board, models = init_imagenet(tmp_path, shared), sorted((shared / "imagenet" / "top1").iterdir())
    ok("submit", *models[: None if full else 4], "--board", board)
    asked = ["--format", "json", "--board", board]
    score, items = in_turns(
        benchmark,
        rounds,
        score=lambda: measure([TAXOBOARD, "score", *asked]),
        items=lambda: measure([TAXOBOARD, "items", "--suspects", *asked]),
    )
    sizes = []
    for flag in ("--no-items", "--items"):
        ok("build", flag, "--board", board)
        sizes.append(megabytes(board / "reports" / "site"))
    suspects = json.loads(items.output)["items"]
    assert sizes[0] < sizes[1]
    report(
        f"ImageNet: items --suspects {items}, {items.seconds / score.seconds:.2f} of score's time ({score})"
    )
    report(f"  the Items page adds {sizes[1] - sizes[0]:.1f} MB to {sizes[0]:.1f} MB")
    report(f"  raters rejected {share_rejected(suspects[:1000], shared):.1%} of the first 1,000 suspects")


@pytest.mark.filterwarnings("ignore:With only")
@pytest.mark.parametrize("models", [["resnet50"], ["resnet50", "resnet152"]], ids=len)
def test_what_probabilities_add(report, shared, models):
    data, found = shared / "imagenet", {}
    labels, categories = pl.read_csv(data / "labels.csv"), pl.read_csv(data / "classes.csv")
    methods = {"answers": {}, "probabilities": {}}
    for name in models:
        best, sure = (np.load(data / "top5" / f"pytorch-{name}-{x}.npy") for x in ("preds", "probs"))
        order = np.argsort(-sure, axis=1, kind="stable")
        best, sure = (np.take_along_axis(each, order, axis=1) for each in (best, sure.astype(float)))
        columns = {f"pred_{n + 1}": best[:, n] for n in range(5)} | {
            f"prob_{n + 1}": sure[:, n] for n in range(5)
        }
        methods["answers"][name], methods["probabilities"][name] = best[:, 0], pl.DataFrame(columns)
    for kind, given in methods.items():
        suspects = evaluate(labels, given, categories=categories).items(suspects=True, limit=1000)
        found[kind] = share_rejected(suspects.to_dicts(), shared)
    assert found["probabilities"] > found["answers"]
    report(f"  from {' and '.join(models)}: " + ", ".join(f"{x:.1%} by {kind}" for kind, x in found.items()))
