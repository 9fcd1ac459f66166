"""The one check that all answers pass: each test item of each trial, exactly once."""

from collections.abc import Sequence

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
    widths = [each.ranked.shape[1] for each in answers]
    padded = [np.pad(each.ranked, ((0, 0), (0, max(widths) - each.ranked.shape[1]))) for each in answers]
    ranked = np.concatenate(padded, dtype=code_type(len(target.categories)), casting="unsafe")
    width = np.repeat(np.array(widths, dtype=np.int8), [len(each.ranked) for each in answers])
    repeats = np.flatnonzero((row_of_slot[slots] != np.arange(len(slots))) & (slots >= 0))
    if len(repeats):
        shared = ranked[:, : min(widths)]
        conflicts = repeats[(shared[repeats] != shared[row_of_slot[slots[repeats]]]).any(axis=1)]
        problems.found += [
            _conflict(parts, row_of_slot[slots[row]], row, slots[row], target) for row in conflicts[:3]
        ]
        if len(conflicts) > 3:
            problems.add(f"{source}: {count(len(conflicts) - 3, 'more row')} contradict an earlier one.")
        context.warnings.append(f"{source}: {count(len(repeats), 'repeated row')}, counted once.")

    votes = _all_votes(answers)
    return {
        n_train: Answers(ranked[rows, : width[rows].min()], _votes_of(votes, rows, len(slots)))
        for n_train, rows in entered.items()
    }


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
    other_file = "" if a == b else f"{parts[b].name}, "
    return (
        f"{parts[a].name}: {parts[a].where(first - starts[a])} and "
        f"{other_file}{parts[b].where(second - starts[b])} "
        f"give {quote(item)} different answers in {target.name_of(split)}. Keep one."
    )


def _all_votes(answers: Sequence[Answers]) -> Ints | None:
    starts = np.cumsum([0, *(len(each.ranked) for each in answers)])
    pairs = zip(answers, starts, strict=False)
    votes = [each.votes + np.array([start, 0]) for each, start in pairs if each.votes is not None]
    return np.concatenate(votes) if votes else None


def _votes_of(votes: Ints | None, rows: Ints, height: int) -> Ints | None:
    """The votes of the rows that one experiment takes, renumbered as its own and sorted."""
    if votes is None:
        return None
    own = np.full(height, -1)
    own[rows] = np.arange(len(rows))
    kept = np.column_stack([own[votes[:, 0]], votes[:, 1]])
    return np.unique(kept[kept[:, 0] >= 0], axis=0).astype(np.int32)
