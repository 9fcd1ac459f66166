"""The one check that all answers pass: each test item of each trial, exactly once.

Rows are counted through all the parts of a run, end to end.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from taxoboard.core.arrays import Ints, code_type, is_ascending
from taxoboard.core.predictions import Answers
from taxoboard.core.splits import Experiment, NTrain
from taxoboard.errors import Problems, count, few, quote
from taxoboard.readers.matching.target import NO_SLOT, Context, Target
from taxoboard.readers.predictions.slots import PartAnswers

_NO_ROW = -1
_CONFLICTS_SHOWN = 3


class Assembled(NamedTuple):
    """One experiment's answers, and the true labels that their files gave beside them, if all did."""

    answers: Answers
    own_truth: Ints | None


def assemble(
    parts: Sequence[PartAnswers], source: str, context: Context, problems: Problems
) -> dict[NTrain, Assembled]:
    """The answers of each experiment, in the order of its slots. They count only if no problem is added."""
    target = context.target
    if len(parts) == 1 and (whole := _as_it_stands(parts[0], target)):
        return whole
    slot_of_row = np.concatenate([part.slots for part in parts])
    placed_rows = np.flatnonzero(slot_of_row != NO_SLOT)
    # Of several rows for one slot the last assignment holds, so going backwards keeps the first.
    backwards = placed_rows[::-1]
    row_of_slot = np.full(target.starts[-1], _NO_ROW)
    row_of_slot[slot_of_row[backwards]] = backwards

    rows_by_n_train = {}
    for experiment in target.experiments:
        start = target.starts[target.first_split(experiment)]
        rows = row_of_slot[start : start + len(experiment.items)]
        is_missing = rows == _NO_ROW
        if not is_missing.any():
            rows_by_n_train[experiment.n_train] = rows
        elif not is_missing.all():  # a whole experiment may be left out
            for gap in _gaps(experiment, np.flatnonzero(is_missing), target):
                problems.add(f"{source}: {gap}")

    answers = [part.answers for part in parts if part.answers is not None]
    if len(answers) < len(parts):
        return {}
    dtype = code_type(len(target.categories))
    answers = [replace(part, ranked=part.ranked.astype(dtype)) for part in answers]

    repeats = placed_rows[row_of_slot[slot_of_row[placed_rows]] != placed_rows]
    if len(repeats):
        originals = row_of_slot[slot_of_row[repeats]]
        ranked = Answers.joined([Answers(part.ranked) for part in answers]).ranked
        conflicts = repeats[(ranked[repeats] != ranked[originals]).any(axis=1)]
        for row in conflicts[:_CONFLICTS_SHOWN]:
            slot = slot_of_row[row]
            problems.add(_conflict(parts, row_of_slot[slot], row, slot, context))
        if len(conflicts) > _CONFLICTS_SHOWN:
            more_rows = count(len(conflicts) - _CONFLICTS_SHOWN, "more row")
            problems.add(f"{source}: {more_rows} contradict an earlier one.")
        context.warnings.append(f"{source}: {count(len(repeats), 'repeated row')}, counted once.")

    own_truths = [part.own_truth for part in parts if part.own_truth is not None]
    own_truth = np.concatenate(own_truths) if len(own_truths) == len(parts) else None
    return {
        n_train: Assembled(_gather(answers, rows), None if own_truth is None else own_truth[rows])
        for n_train, rows in rows_by_n_train.items()
    }


def _as_it_stands(part: PartAnswers, target: Target) -> dict[NTrain, Assembled]:
    """A part that fills the slots of the only experiment in their order, or else nothing."""
    experiment, *others = target.experiments
    fills_slots = (
        len(part.slots) == len(experiment.items) > 0 and part.slots[0] == 0 and is_ascending(part.slots)
    )
    if others or part.answers is None or not fills_slots:
        return {}
    ranked = part.answers.ranked.astype(code_type(len(target.categories)))
    return {experiment.n_train: Assembled(replace(part.answers, ranked=ranked), part.own_truth)}


def missing_trials(experiment: Experiment, absent: Sequence[int]) -> str:
    """The problem of an experiment that lacks some trials, which count from 1."""
    within = "" if experiment.n_train is None else f" of N_train {experiment.n_train}"
    trials = f"trial {absent[0]}" if len(absent) == 1 else f"trials {few(absent, shown=10)}"
    return f"nothing for {trials}{within}. Send all {experiment.trials} trials together."


def _gather(parts: Sequence[Answers], rows: Ints) -> Answers:
    """The answers in some rows. Only their own parts are joined, so they keep whatever all those have."""
    if len(parts) == 1:
        return parts[0].take(rows)
    sizes = np.array([len(part.ranked) for part in parts])
    part_of_row = np.repeat(np.arange(len(parts)), sizes)[rows]
    is_used = np.bincount(part_of_row, minlength=len(parts)) > 0
    unused_rows_before = np.cumsum(np.where(is_used, 0, sizes))[part_of_row]
    joined = Answers.joined([parts[index] for index in np.flatnonzero(is_used).tolist()])
    return joined.take(rows - unused_rows_before)


def _gaps(experiment: Experiment, missing: Ints, target: Target) -> list[str]:
    """The problems of an experiment whose `missing` rows have no answer: whole trials, then single items."""
    gaps = []
    trials = experiment.row_trials[missing]
    missing_per_trial = np.bincount(trials, minlength=experiment.trials)
    absent_trials = np.flatnonzero(missing_per_trial == np.diff(experiment.starts))
    if len(absent_trials):
        gaps.append(missing_trials(experiment, (absent_trials + 1).tolist()))

    scattered = missing[~np.isin(trials, absent_trials)]
    if len(scattered):
        first_ids = target.item_ids.gather(experiment.items[scattered[:3]]).to_list()
        split = target.first_split(experiment) + experiment.row_trials[scattered[0]]
        gaps.append(
            f"{count(len(scattered), 'id')} missing, starting in {target.name_of(split)}: "
            f"{few(first_ids, total=len(scattered))}. Every test item needs an answer."
        )
    return gaps


def _conflict(parts: Sequence[PartAnswers], first: int, second: int, slot: int, context: Context) -> str:
    """The problem of two rows that give one slot different answers."""
    target = context.target
    first_part, first_place = _find_row(parts, first)
    second_part, second_place = _find_row(parts, second)
    if second_part is not first_part:
        second_place = f"{second_part.name}, {second_place}"
    split = target.split_of_slot(slot)
    experiment, _ = target.splits[split]
    remedy = "Keep one."
    if experiment.trials == 1:
        remedy += f" If they are of different runs, add {context.option('runs', True)}."
    return (
        f"{first_part.name}: {first_place} and {second_place} give {quote(target.id_of_slot(slot))} "
        f"different answers in {target.name_of(split)}. {remedy}"
    )


def _find_row(parts: Sequence[PartAnswers], row: int) -> tuple[PartAnswers, str]:
    """The part that a row belongs to, and where it stands in that."""
    starts = np.cumsum([0, *(len(part.slots) for part in parts)])
    index = int(np.searchsorted(starts, row, side="right")) - 1
    return parts[index], parts[index].origins.where(row - starts[index])
