"""The one check that all answers pass: each test item of each trial, exactly once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from taxoboard.core.arrays import Ints, code_type
from taxoboard.core.predictions import Answers
from taxoboard.core.splits import Experiment, NTrain
from taxoboard.errors import Problems, count, few, quote
from taxoboard.readers.matching.target import Context, Target
from taxoboard.readers.predictions.rows import Rows


def assemble(
    parts: Sequence[Rows], source: str, context: Context, problems: Problems
) -> dict[NTrain, Answers]:
    """Put rows in their slots. The result counts only if no problem is added."""
    target = context.target
    slots = np.concatenate([part.slots for part in parts])
    # Of several rows for one slot the last assignment holds, so reversing keeps the first. Slot −1 is spare.
    row_of_slot = np.full(target.starts[-1] + 1, -1)
    row_of_slot[slots[::-1]] = np.arange(len(slots))[::-1]

    entered = {}
    for experiment in target.experiments:
        start = target.starts[target.first_split(experiment)]
        rows = row_of_slot[start : start + len(experiment.items)]
        if rows.max() >= 0:
            entered[experiment.n_train] = rows
            problems.found += [f"{source}: {gap}" for gap in _gaps(experiment, rows, target)]

    answers = [part.answers for part in parts if part.answers is not None]
    if len(answers) < len(parts):
        return {}
    kind = code_type(len(target.categories))
    answers = [replace(each, ranked=each.ranked.astype(kind)) for each in answers]
    if np.count_nonzero(row_of_slot[:-1] >= 0) < np.count_nonzero(slots >= 0):
        repeats = np.flatnonzero((row_of_slot[slots] != np.arange(len(slots))) & (slots >= 0))
        shared = Answers.joined([Answers(each.ranked) for each in answers]).ranked
        conflicts = repeats[(shared[repeats] != shared[row_of_slot[slots[repeats]]]).any(axis=1)]
        problems.found += [
            _conflict(parts, row_of_slot[slots[row]], row, slots[row], target) for row in conflicts[:3]
        ]
        if len(conflicts) > 3:
            problems.add(f"{source}: {count(len(conflicts) - 3, 'more row')} contradict an earlier one.")
        context.warnings.append(f"{source}: {count(len(repeats), 'repeated row')}, counted once.")

    return {n_train: _gather(answers, rows) for n_train, rows in entered.items() if rows.min() >= 0}


def _gather(parts: Sequence[Answers], rows: Ints) -> Answers:
    """`rows` count through all parts. An experiment keeps whatever its own parts have."""
    if len(parts) == 1:
        return parts[0].take(rows)
    sizes = np.array([len(part.ranked) for part in parts])
    owner = np.repeat(np.arange(len(parts)), sizes)
    is_used = np.bincount(owner[rows], minlength=len(parts)) > 0
    skipped = np.cumsum(sizes * ~is_used)[owner[rows]]
    return Answers.joined([*compress(parts, is_used)]).take(rows - skipped)


def missing_trials(experiment: Experiment, absent: Sequence[int]) -> str:
    within = "" if experiment.n_train is None else f" of N_train {experiment.n_train}"
    trials = f"trial {absent[0]}" if len(absent) == 1 else f"trials {few(absent, shown=10)}"
    return f"nothing for {trials}{within}. Send all {experiment.trials} trials together."


def _gaps(experiment: Experiment, rows: Ints, target: Target) -> list[str]:
    missing = np.flatnonzero(rows < 0)
    trials = experiment.row_trials[missing]
    absent = np.flatnonzero(np.bincount(trials, minlength=experiment.trials) == np.diff(experiment.starts))
    gaps = [missing_trials(experiment, (absent + 1).tolist())] if len(absent) else []
    if len(missing := missing[~np.isin(trials, absent)]):
        ids = few(target.item_ids.gather(experiment.items[missing[:3]]).to_list(), len(missing))
        split = target.name_of(target.first_split(experiment) + experiment.row_trials[missing[0]])
        gaps.append(
            f"{count(len(missing), 'id')} missing, starting in {split}: {ids}. "
            "Every test item needs an answer."
        )
    return gaps


def _conflict(parts: Sequence[Rows], first: int, second: int, slot: int, target: Target) -> str:
    starts = np.cumsum([0, *(len(part.slots) for part in parts)])
    a, b = np.searchsorted(starts, [first, second], side="right") - 1
    split = int(np.searchsorted(target.starts, slot, side="right")) - 1
    experiment, trial = target.splits[split]
    item = target.item_ids[int(experiment.test[trial][slot - target.starts[split]])]
    remedy = "Keep one." + " If they are of different runs, add --runs." * (experiment.trials == 1)
    other_file = "" if a == b else f"{parts[b].name}, "
    return (
        f"{parts[a].name}: {parts[a].where(first - starts[a])} and "
        f"{other_file}{parts[b].where(second - starts[b])} "
        f"give {quote(item)} different answers in {target.name_of(split)}. {remedy}"
    )
