"""Invented boards and predictions of any size."""

import shutil

import numpy as np
import polars as pl

from taxoboard import Board
from taxoboard.board.folder import BoardFolder


def invented_answers(truth, categories, skill, rng):
    """Half of the mistakes go to a near category and half anywhere, which is hard on sparse storage."""
    near = (truth + rng.integers(1, 8, len(truth))) % categories
    wrong = np.where(rng.random(len(truth)) < 0.5, near, rng.integers(categories, size=len(truth)))
    return np.where(rng.random(len(truth)) < skill, truth, wrong)


def invented_paths(categories, seed):
    """Three levels of groups. Seed 0 keeps near categories together."""
    places = np.random.default_rng(seed).permutation(categories) if seed else np.arange(categories)
    fork = max(2, round(categories**0.25))
    return [tuple(f"level {level} part {place // fork**level}" for level in (3, 2, 1)) for place in places]


def write_huge_scores(path, items, categories):
    """An npy file of float16 scores that get half of the items right. It returns their labels."""
    rng = np.random.default_rng(0)
    truth = rng.integers(categories, size=items)
    scores = np.lib.format.open_memmap(path, "w+", np.float16, (items, categories))
    scores.reshape(-1, 100, categories)[:] = rng.random((100, categories))
    scores[np.arange(0, items, 2), truth[::2]] = 2
    scores.flush()
    return truth


class Workload:
    """A board with two trees, and for each method a shuffled CSV file with text ids and labels."""

    def __init__(self, folder, *, categories, methods, items=116, **protocol):
        self.folder, self.labels = folder, folder / "labels.csv"
        names = pl.Series([f"{n + 1:03}.thing-{n}" for n in range(categories)]).sort()
        label = names.gather(np.repeat(np.arange(categories), items))
        file = pl.Series([f"/{n // items + 1:03}_{n % items:04}.jpg" for n in range(categories * items)])
        pl.DataFrame({"id": label + file, "label": label}).write_csv(self.labels)
        trees = [folder / f"tree{seed}.csv" for seed in (0, 1)]
        for seed, tree in enumerate(trees):
            pl.DataFrame(
                {"category": names, "path": list(map("/".join, invented_paths(categories, seed)))}
            ).write_csv(tree)
        board = BoardFolder(
            Board.init(folder / "empty", labels=self.labels, taxonomies=trees, **protocol).path
        ).visible

        experiments = board.experiments
        item = np.concatenate([each.items for each in experiments])
        rows = pl.DataFrame(
            {
                "n_train": np.concatenate([np.full(len(each.items), each.n_train) for each in experiments]),
                "trial": np.concatenate([each.row_trials + 1 for each in experiments]),
                "id": board.dataset.ids.gather(item),
            }
        )
        self.files, rng = [folder / f"method-{n:03}.csv" for n in range(methods)], np.random.default_rng(0)
        for path in self.files:
            answers = invented_answers(board.dataset.labels[item], categories, rng.uniform(0.3, 0.8), rng)
            rows.with_columns(predicted=names.gather(answers))[rng.permutation(len(item))].write_csv(path)

    def fresh_board(self):
        shutil.rmtree(self.folder / "board", ignore_errors=True)
        return shutil.copytree(self.folder / "empty", self.folder / "board")
