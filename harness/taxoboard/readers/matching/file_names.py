"""Reads which split a file is for from the numbers in its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from taxoboard.readers.matching.target import Context

_N_TRAIN = re.compile(r"(?:train[_=-]?|conf|(?<![a-z])n[_=-]?)([0-9]{1,9})|([0-9]{1,9})[_-]?shot")
_TRIAL = re.compile(r"(?:trial|fold|split|(?<![a-z])t)[ _=-]?([0-9]{1,9})")
_REPEAT = re.compile(r"(?:run|seed|rep(?:eat)?)[ _=-]?([0-9]{1,9})")
_ANY_NUMBER = re.compile(r"([a-z]?)([0-9]{1,9})")


@dataclass(frozen=True)
class Place:
    """None where neither a flag nor the name says."""

    n_train: int | None
    trial: int | None


def locate(tags: Sequence[str], context: Context) -> list[Place]:
    """The place of each part. Flags come first, then `n5` and `trial3`, then bare numbers."""
    options, experiments = context.options, context.target.experiments
    n_trains = {experiment.n_train for experiment in experiments}
    tags = [tag.lower() for tag in tags]
    # A run or a seed is a trial only where it tells the files apart.
    if len({tuple(_REPEAT.findall(tag)) for tag in tags}) > 1 and not any(map(_TRIAL.search, tags)):
        tags = [_REPEAT.sub(r"trial\1", tag) for tag in tags]
    marked = [_marked(tag, with_n_train=options.n_train is None) for tag in tags]
    unmarked = [_ANY_NUMBER.findall(rest) for _, rest in marked]

    places = []
    for (place, _), numbers in zip(marked, unmarked, strict=True):
        n_train = options.n_train if options.n_train is not None or None in n_trains else place.n_train
        trial = options.trial if options.trial is not None else place.trial
        if options.trial is None and all(experiment.trials == 1 for experiment in experiments):
            trial = 1
        # The 50 of resnet50 is part of a word, unless it changes from file to file.
        varies = [any(other[i : i + 1] != [number] for other in unmarked) for i, number in enumerate(numbers)]
        pairs = zip(numbers, varies, strict=True)
        bare = [(int(digits), moves) for (letter, digits), moves in pairs if moves or not letter]
        if n_train is None and len(n_trains) > 1:
            fitting = [index for index, (number, _) in enumerate(bare) if number in n_trains]
            ends_in_trial = (
                trial is None and len(fitting) > 1 and fitting[-1] == len(bare) - 1 and bare[-1][1]
            )
            if ends_in_trial:
                fitting.pop()  # in 20_5, the 5 is the trial
            if fitting:
                n_train, bare = bare[fitting[-1]][0], bare[fitting[-1] + 1 :]
        if trial is None:
            trial = next((number for number, moves in reversed(bare) if moves), None)
        places.append(Place(n_train, trial))
    return places


def _marked(tag: str, *, with_n_train: bool) -> tuple[Place, str]:
    """The numbers that say what they are, and the rest of the name."""
    n_trains = [int(before or after) for before, after in _N_TRAIN.findall(tag)]
    trials = [int(number) for number in _TRIAL.findall(tag)]
    rest = _TRIAL.sub("_", _N_TRAIN.sub("_", tag) if with_n_train else tag)
    return Place(n_trains[-1] if n_trains else None, trials[-1] if trials else None), rest
