"""Trains and tests a method on a board's splits, and submits the result like anyone's."""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from taxoboard.board.challenge.admission import Sender, check_free, with_team
from taxoboard.board.challenge.referee import Referee
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.manifest import About
from taxoboard.board.submit import Receipt, submit_as_keeper
from taxoboard.core.arrays import Array
from taxoboard.core.predictions import Runs
from taxoboard.core.training import Split
from taxoboard.errors import TaxoboardError, count
from taxoboard.methods.features.cache import BATCH_SIZE, FeatureCache, batches, content_digest
from taxoboard.methods.progress import ProgressReporter
from taxoboard.methods.protocol import Factory, Setup
from taxoboard.methods.run.parallel import WorkerPool, cluster_pool
from taxoboard.methods.run.recipes import Recipe, make_recipe
from taxoboard.methods.run.split_jobs import Checkpoints, SplitJob, SplitOutcome
from taxoboard.options import ReadOptions, RunOptions
from taxoboard.readers.runs import takes_runs

_IMAGES_PER_TASK = 4 * BATCH_SIZE


def run(board: BoardFolder, method: str | Factory, images: Path, options: RunOptions) -> Receipt:
    """Run a method on the board's splits, submit its predictions, and return the receipt.

    The board changes only at the end. Until then finished splits are kept, and the same call resumes.
    """
    splits = _chosen_splits(board, options.n_train)
    cache = FeatureCache(board.scratch.absolute() / "features")
    recipe = make_recipe(method, cache, options)
    _check_splits(board, splits, recipe, options.runs)
    about = About.of(
        name=recipe.name if options.name is None else options.name,
        team=options.team,
        description=recipe.description,
        extra_data=options.extra_data or recipe.pretrained,
    )
    if not options.replace:
        check_free(Referee(board), with_team(board, about, Sender()))

    image_files = _find_images(board, images, splits)
    jobs = _plan_jobs(recipe, splits, image_files, options)
    checkpoints = Checkpoints(board.scratch / "runs")
    reporter = ProgressReporter(quiet=options.quiet)
    with _worker_pool(recipe, options) as pool:
        _fill_cache(cache, recipe, image_files, pool, reporter)
        if options.restart:
            checkpoints.discard(jobs)
        outcomes = _finish_jobs(jobs, checkpoints, pool, reporter)

    settings = recipe.settings | {"seed": str(options.seed)} | _learned_settings(jobs, outcomes)
    receipt = submit_as_keeper(
        board,
        _predictions(jobs, outcomes),
        about.model_copy(update={"settings": settings}),
        _read_options(recipe, outcomes[0]),
        replace=options.replace,
    )
    checkpoints.discard(jobs)
    return receipt


def _chosen_splits(board: BoardFolder, n_train: int | Sequence[int] | None) -> list[Split]:
    """Return the splits of the experiments that `n_train` names, or of all if it names none."""
    splits = board.visible.training_splits()
    wanted = [] if n_train is None else np.atleast_1d(n_train).tolist()
    if not wanted:
        return splits
    offered = dict.fromkeys(split.n_train for split in splits if split.n_train is not None)
    for size in wanted:
        if size not in offered:
            choices = ", ".join(map(str, offered)) or "none, so leave out --n-train"
            raise TaxoboardError(f"this board has no N_train {size}; it has {choices}.")
    return [split for split in splits if split.n_train in wanted]


def _check_splits(board: BoardFolder, splits: Sequence[Split], recipe: Recipe, n_runs: int) -> None:
    """Refuse splits on which the method cannot be trained, or cannot be trained `n_runs` times."""
    if n_runs > 1 and not takes_runs(board.target):
        raise TaxoboardError("this board's trials each train afresh already. Leave out --runs.")
    if recipe.is_reference and any(len(np.unique(split.train_labels)) < 2 for split in splits):
        raise TaxoboardError(
            "a method needs training items of two categories or more in every split, and this board lacks "
            "them. Make one with `taxoboard init --n-train` or `--splits`, or train elsewhere and `submit`."
        )


@dataclass(frozen=True)
class _ImageFile:
    """Where an item's image is, and the hash of its bytes."""

    path: Path
    digest: str


def _find_images(board: BoardFolder, folder: Path, splits: Sequence[Split]) -> dict[str, _ImageFile]:
    """Return the image of every item that the splits train or test on, by its id."""
    used_ids: set[str] = set()
    for split in splits:
        used_ids.update(split.train_ids, split.test_ids)
    ids = sorted(used_ids)
    paths = board.image_paths(folder.absolute(), ids)
    return {item: _ImageFile(path, content_digest(path)) for item, path in zip(ids, paths, strict=True)}


def _plan_jobs(
    recipe: Recipe, splits: Sequence[Split], image_files: Mapping[str, _ImageFile], options: RunOptions
) -> list[SplitJob]:
    """Return a job for each split of each run, run by run."""
    jobs = []
    for run_index in range(options.runs):
        for split in splits:
            setup = Setup(split.categories, _split_seed(options.seed, split, run_index), recipe.device)
            job = SplitJob(
                key=_job_key(recipe, setup, split, image_files),
                factory=recipe.factory,
                setup=setup,
                split=split,
                run_index=run_index,
                train_images=[image_files[item].path for item in split.train_ids],
                test_images=[image_files[item].path for item in split.test_ids],
            )
            jobs.append(job)
    return jobs


def _split_seed(seed: int, split: Split, run_index: int) -> int:
    """Return the seed of one split in one run. It is the same whichever others are run, and in any order."""
    sequence = np.random.SeedSequence([seed, split.n_train or 0, split.trial])
    seeds_of_runs = sequence.generate_state(run_index + 1)
    return int(seeds_of_runs[run_index])


def _job_key(recipe: Recipe, setup: Setup, split: Split, image_files: Mapping[str, _ImageFile]) -> str:
    """Return a hash of everything on which the outcome of a split depends."""
    inputs = (
        recipe.code_digest,
        recipe.settings,
        [descriptor.key for descriptor in recipe.descriptors],
        setup,
        split.train_labels.tolist(),
        [image_files[item].digest for item in split.train_ids],
        [image_files[item].digest for item in split.test_ids],
    )
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def _worker_pool(recipe: Recipe, options: RunOptions) -> AbstractContextManager[WorkerPool]:
    """Return the workers that the options ask for. By default a user's own method gets one process."""
    if options.scheduler is not None:
        return cluster_pool(options.scheduler)
    default_processes = None if recipe.is_reference else 1
    return nullcontext(WorkerPool(options.jobs or default_processes))


def _fill_cache(
    cache: FeatureCache,
    recipe: Recipe,
    image_files: Mapping[str, _ImageFile],
    pool: WorkerPool,
    reporter: ProgressReporter,
) -> None:
    """Compute the features that the cache lacks, so that no two splits describe the same image."""
    if recipe.device != "cpu" and not pool.on_cluster:
        # Several processes would only compete for one GPU's memory.
        pool = WorkerPool(processes=1)
    path_by_digest = {file.digest: file.path for file in image_files.values()}
    total = len(path_by_digest)

    for descriptor in recipe.descriptors:
        stored = cache.stored_digests(descriptor)
        missing = [path for digest, path in path_by_digest.items() if digest not in stored]
        if not missing:
            continue
        store = functools.partial(cache.store, descriptor)
        stage = f"{type(descriptor).__name__} features"
        with reporter.counting(stage, done=total - len(missing), total=total) as advance:
            for n_stored in pool.map(store, batches(missing, _IMAGES_PER_TASK)):
                advance(n_stored)


def _finish_jobs(
    jobs: Sequence[SplitJob], checkpoints: Checkpoints, pool: WorkerPool, reporter: ProgressReporter
) -> list[SplitOutcome]:
    """Return every job's outcome, in order. Only those that an earlier call did not finish are run."""
    outcomes = {}
    unfinished = []
    for job in jobs:
        outcome = checkpoints.load(job)
        if outcome is None:
            unfinished.append(job)
        else:
            outcomes[job.key] = outcome
    if outcomes:
        reporter.say(
            f"Resuming with {len(outcomes)} of {count(len(jobs), 'split')} done; --restart does them again."
        )

    with reporter.counting("Splits", done=len(outcomes), total=len(jobs)) as advance:
        for outcome in pool.map(SplitJob.run, unfinished):
            checkpoints.save(outcome)
            outcomes[outcome.key] = outcome
            advance(1)
    return [outcomes[job.key] for job in jobs]


def _predictions(jobs: Sequence[SplitJob], outcomes: Sequence[SplitOutcome]) -> dict[Split, Array] | Runs:
    """Return the predictions as a user would submit them: by split, and as `Runs` if there are several."""
    runs: dict[int, dict[Split, Array]] = defaultdict(dict)
    for job, outcome in zip(jobs, outcomes, strict=True):
        runs[job.run_index][job.split] = outcome.predictions
    return Runs(runs.values()) if len(runs) > 1 else runs[0]


def _learned_settings(jobs: Sequence[SplitJob], outcomes: Sequence[SplitOutcome]) -> dict[str, str]:
    """Return a setting for each experiment: what the method learned, averaged over its trials and runs."""
    learned_by_n_train: dict[int | None, list[dict[str, float]]] = defaultdict(list)
    for job, outcome in zip(jobs, outcomes, strict=True):
        learned_by_n_train[job.split.n_train].append(outcome.learned)

    settings = {}
    for n_train, trials in learned_by_n_train.items():
        phrases = []
        for figure in trials[0]:
            mean = fmean(learned[figure] for learned in trials)
            phrases.append(f"{figure} {round(mean, 3):g}")
        if phrases:
            heading = "learned" if n_train is None else f"learned at N_train {n_train}"
            settings[heading] = ", ".join(phrases)
    return settings


def _read_options(recipe: Recipe, outcome: SplitOutcome) -> ReadOptions:
    """Return the options that tell the board how to read predictions like those of `outcome`."""
    if outcome.predictions.ndim == 1:
        return ReadOptions(
            kind="predictions", labels_are="positions", index_base=0, allow_none=True, as_given=True
        )
    return ReadOptions(kind="one-vs-rest" if recipe.one_vs_rest else "scores", as_given=True)
