"""Reads which split a file is for from the numbers in its name."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from taxoboard.core.splits import NTrain
from taxoboard.readers.matching.target import Context

_N_TRAIN = re.compile(r"(?:train[_=-]?|conf|(?<![a-z])n[_=-]?)([0-9]{1,9})|([0-9]{1,9})[_-]?shot")
_TRIAL = re.compile(r"(?:trial|fold|split|(?<![a-z])t)[ _=-]?([0-9]{1,9})")
_REPEAT = re.compile(r"(?:run|seed|rep(?:eat)?)[ _=-]?([0-9]{1,9})")
_LETTER_AND_NUMBER = re.compile(r"([a-z]?)([0-9]{1,9})")


@dataclass(frozen=True)
class Place:
    """The split that a file is for. A field is None where neither a flag nor the file's name says."""

    n_train: int | None
    trial: int | None
    first_trial: int = 1
    """What its own numbers for the trials count from. `trial` always counts from 1."""
    holds_splits: bool = False
    """Whether it is known to be all the splits' answers, end to end."""


class _BareNumber(NamedTuple):
    """A number in a name, with no word to say what it is."""

    value: int
    varies: bool
    """Whether it changes from file to file."""


def locate(tags: Sequence[str], context: Context) -> list[Place]:
    """The place of each part. Flags come first, then marks such as `n5` and `trial3`, then bare numbers."""
    tags = _with_repeats_as_trials([tag.lower() for tag in tags])
    unmarked = [_TRIAL.sub("_", _without_n_train(tag, context)) for tag in tags]
    places = [
        _place(_marked_place(tag), bare_numbers, context)
        for tag, bare_numbers in zip(tags, _bare_numbers(unmarked), strict=True)
    ]
    trials = {place.trial for place in places}
    if 0 in trials and len(trials) > 1:
        return [Place(place.n_train, None if place.trial is None else place.trial + 1, 0) for place in places]
    return places


def _with_repeats_as_trials(tags: list[str]) -> list[str]:
    """The names with `trial` for `run` or `seed`, if those tell the files apart and none has a trial."""
    repeats = {tuple(_REPEAT.findall(tag)) for tag in tags}
    if len(repeats) > 1 and not any(_TRIAL.search(tag) for tag in tags):
        return [_REPEAT.sub(r"trial\1", tag) for tag in tags]
    return tags


def _without_n_train(tag: str, context: Context) -> str:
    """The name without its mark of N_train. Where a flag gives that, the mark's number may be the trial."""
    return _N_TRAIN.sub("_", tag) if context.options.n_train is None else tag


def _marked_place(tag: str) -> Place:
    """What the marks in a name say. The last of a kind holds."""
    n_trains = [int(after_word or before_word) for after_word, before_word in _N_TRAIN.findall(tag)]
    trials = [int(number) for number in _TRIAL.findall(tag)]
    return Place(n_train=n_trains[-1] if n_trains else None, trial=trials[-1] if trials else None)


def _bare_numbers(tags: Sequence[str]) -> list[list[_BareNumber]]:
    """The numbers of each name, from which the marks are gone."""
    matches_by_tag = [_LETTER_AND_NUMBER.findall(tag) for tag in tags]
    numbers_by_tag = []
    for matches in matches_by_tag:
        numbers = []
        for index, (letter, digits) in enumerate(matches):
            varies = any(index >= len(other) or other[index] != (letter, digits) for other in matches_by_tag)
            # The 50 of resnet50 is part of a word, unless it changes from file to file.
            if varies or not letter:
                numbers.append(_BareNumber(int(digits), varies))
        numbers_by_tag.append(numbers)
    return numbers_by_tag


def _place(marked: Place, numbers: Sequence[_BareNumber], context: Context) -> Place:
    """The place of one part, from the flags, its marks and its bare numbers."""
    experiments = context.target.experiments
    n_trains = {experiment.n_train for experiment in experiments}

    n_train = context.options.n_train
    if n_train is None and None not in n_trains:
        n_train = marked.n_train
    trial = context.options.trial
    if trial is None:
        has_trials = any(experiment.trials > 1 for experiment in experiments)
        trial = marked.trial if has_trials else 1

    if n_train is None and len(n_trains) > 1:
        index = _index_of_n_train(numbers, n_trains, lacks_trial=trial is None)
        if index is not None:
            n_train = numbers[index].value
            numbers = numbers[index + 1 :]
    if trial is None:
        trial = next((number.value for number in reversed(numbers) if number.varies), None)
    return Place(n_train, trial)


def _index_of_n_train(
    numbers: Sequence[_BareNumber], n_trains: Collection[NTrain], *, lacks_trial: bool
) -> int | None:
    """Which of a name's bare numbers is its N_train: the last that the board has."""
    fitting = [index for index, number in enumerate(numbers) if number.value in n_trains]
    if not fitting:
        return None
    may_end_in_trial = lacks_trial and numbers[-1].varies and numbers[-1].value in n_trains
    if may_end_in_trial and len(fitting) > 1:
        return fitting[-2]  # in 20_5, the 5 is the trial
    return fitting[-1]
