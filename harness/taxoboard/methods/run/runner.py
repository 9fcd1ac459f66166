"""Trains and tests a method on a board's splits, and submits the result like anyone's."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean

import numpy as np

from taxoboard.board.challenge.admission import Sender, check_free, with_team
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.manifest import About
from taxoboard.board.submissions.submit import Receipt, submit
from taxoboard.core.predictions import Runs
from taxoboard.core.training import Split
from taxoboard.errors import TaxoboardError, count
from taxoboard.methods.features.cache import FeatureCache, content_digest
from taxoboard.methods.protocol import Factory, Setup
from taxoboard.methods.run.checkpoints import Checkpoints
from taxoboard.methods.run.extraction import describe_missing
from taxoboard.methods.run.jobs import Job, Outcome, split_seed
from taxoboard.methods.run.progress import Reporter
from taxoboard.methods.run.recipes import Recipe, make_recipe
from taxoboard.methods.run.workers import Workers, cluster
from taxoboard.options import ReadOptions, RunOptions
from taxoboard.readers.runs import takes_runs


def run(board: BoardFolder, method: str | Factory, images: Path, options: RunOptions) -> Receipt:
    """The board changes only at the end. Until then finished splits are kept, and the same call resumes."""
    splits, seed, scheduler = _chosen_splits(board, options.n_train), options.seed, options.scheduler
    cache = FeatureCache(board.scratch.absolute() / "features")
    network = options.backbone, options.input_size, options.device
    recipe = make_recipe(method, cache, *network, on_cluster=scheduler is not None)
    _check_splits(board, splits, recipe, options.runs)
    about = About.of(
        name=recipe.name if options.name is None else options.name,
        team=options.team,
        description=recipe.description,
        extra_data=options.extra_data or recipe.pretrained,
    )
    if not options.replace:
        check_free(Referee(board), with_team(board, about, Sender()))

    ids = sorted({item for split in splits for item in (*split.train_ids, *split.test_ids)})
    paths = dict(zip(ids, board.image_paths(images.absolute(), ids), strict=True))
    digests = {path: content_digest(path) for path in paths.values()}
    work = [_job(recipe, split, seed, run, paths, digests) for run in range(options.runs) for split in splits]
    checkpoints, reporter = Checkpoints(board.scratch / "runs"), Reporter(quiet=options.quiet)
    local = Workers(options.jobs or (None if recipe.is_reference else 1))
    with cluster(scheduler) if scheduler is not None else nullcontext(local) as workers:
        # Several processes would only compete for one GPU's memory.
        describers = Workers(1) if recipe.device != "cpu" and scheduler is None else workers
        describe_missing(recipe.descriptors, digests, cache, describers, reporter)
        outcomes = _finish(work, workers, checkpoints, reporter, restart=options.restart)

    settings = recipe.settings | {"seed": str(seed)} | _learned(splits * options.runs, outcomes)
    answers = (outcome.predictions for outcome in outcomes)
    runs = [dict(zip(splits, answers, strict=False)) for _ in range(options.runs)]
    predictions = Runs(runs) if options.runs > 1 else runs[0]
    about = about.model_copy(update={"settings": settings})
    receipt = submit(board, predictions, about, _read_options(recipe, outcomes[0]), replace=options.replace)
    for job in work:
        checkpoints.discard(job.key)
    return receipt


def _chosen_splits(board: BoardFolder, n_train: int | Sequence[int] | None) -> list[Split]:
    splits = board.visible.training_splits()
    sizes = [] if n_train is None else np.atleast_1d(n_train).tolist()
    if sizes:
        offered = dict.fromkeys(split.n_train for split in splits if split.n_train is not None)
        if absent := [size for size in sizes if size not in offered]:
            listed = ", ".join(map(str, offered)) or "none, so leave out --n-train"
            raise TaxoboardError(f"this board has no N_train {absent[0]}; it has {listed}.")
        splits = [split for split in splits if split.n_train in sizes]
    return splits


def _check_splits(board: BoardFolder, splits: Sequence[Split], recipe: Recipe, runs: int) -> None:
    if runs > 1 and not takes_runs(board.target):
        raise TaxoboardError("this board's trials each train afresh already. Leave out --runs.")
    if recipe.is_reference and any(len(set(split.train_labels.tolist())) < 2 for split in splits):
        raise TaxoboardError(
            "a method needs training items of two categories or more in every split, and this board lacks "
            "them. Make one with `taxoboard init --n-train` or `--splits`, or train elsewhere and `submit`."
        )


def _job(
    recipe: Recipe, split: Split, seed: int, run: int, paths: dict[str, Path], digests: dict[Path, str]
) -> Job:
    setup = Setup(split.categories, split_seed(seed, split, run), recipe.device)
    train, test = ([paths[item] for item in ids] for ids in (split.train_ids, split.test_ids))
    contents = [[digests[path] for path in images] for images in (train, test)]
    features = [descriptor.key for descriptor in recipe.descriptors]
    inputs = (recipe.code, recipe.settings, features, setup, split.train_labels.tolist(), contents)
    return Job(hashlib.sha256(repr(inputs).encode()).hexdigest(), recipe.factory, setup, split, train, test)


def _finish(
    work: Sequence[Job], workers: Workers, checkpoints: Checkpoints, reporter: Reporter, *, restart: bool
) -> list[Outcome]:
    """Return every job's outcome, running only those that an earlier run did not finish."""
    if restart:
        for job in work:
            checkpoints.discard(job.key)
    done = {job.key: outcome for job in work if (outcome := checkpoints.load(job.key))}
    if done:
        reporter.say(
            f"Resuming with {len(done)} of {count(len(work), 'split')} done; --restart does them again."
        )
    with reporter.counting("Splits", len(done), len(work)) as advance:
        for outcome in workers.map(Job.run, [job for job in work if job.key not in done]):
            checkpoints.save(outcome)
            done[outcome.key] = outcome
            advance(1)
    return [done[job.key] for job in work]


def _learned(splits: Sequence[Split], outcomes: Sequence[Outcome]) -> dict[str, str]:
    """Average what the method learned over the trials of each experiment."""
    experiments: dict[str, list[Outcome]] = defaultdict(list)
    for split, outcome in zip(splits, outcomes, strict=True):
        heading = "learned" if split.n_train is None else f"learned at N_train {split.n_train}"
        experiments[heading].append(outcome)
    record = {}
    for heading, trials in experiments.items():
        means = {figure: fmean(trial.learned[figure] for trial in trials) for figure in trials[0].learned}
        if means:
            record[heading] = ", ".join(f"{figure} {round(mean, 3):g}" for figure, mean in means.items())
    return record


def _read_options(recipe: Recipe, outcome: Outcome) -> ReadOptions:
    if outcome.predictions.ndim == 1:
        return ReadOptions(kind="predictions", labels_are="positions", allow_none=True)
    return ReadOptions(kind="one-vs-rest" if recipe.one_vs_rest else "scores")
