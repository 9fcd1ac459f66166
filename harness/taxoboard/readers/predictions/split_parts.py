"""Joins a list that has the answers of each split in turn.

They are read as one, since a fold's few rows may look like a matrix, or lack the number that shows a base.
"""

from collections.abc import Mapping, Sequence, Sized
from typing import Any

import numpy as np

from taxoboard.core.arrays import Array
from taxoboard.core.splits import Experiment, split_name
from taxoboard.errors import TaxoboardError, count, naming
from taxoboard.readers.formats.loaders import as_table
from taxoboard.readers.formats.objects import load_object
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.target import Target


def is_list_of_parts(answers: Any, target: Target) -> bool:
    """Whether some answers are a part for each trial of the one experiment, and not a row for each item."""
    experiment, *others = target.experiments
    if others or experiment.trials == 1 or not len(experiment.items):
        return False
    if not isinstance(answers, list | tuple) or not answers:
        return False
    if not all(isinstance(part, Sized) and not isinstance(part, str | Mapping) for part in answers):
        return False
    if len(answers) in target.row_counts - set(target.test_sizes):  # as in leave-one-out
        return len(answers) == experiment.trials and all(len(part) == 1 for part in answers)
    are_matrices = all(np.shape(part) == (len(target.categories),) * 2 for part in answers)
    return not are_matrices or [len(part) for part in answers] == target.test_sizes


def joined_parts(parts: Sequence[Any], experiment: Experiment) -> Table | Array:
    """The parts end to end. Each must have a row for every item that its trial tests."""
    if len(parts) != experiment.trials:
        raise TaxoboardError(
            f"it has {count(len(parts), 'part')}, but there are {experiment.trials} splits. Give one each."
        )
    names = [split_name(None, trial + 1, experiment.trials) for trial in range(experiment.trials)]
    contents: list[Table | Array] = []
    for name, part, test in zip(names, parts, experiment.test, strict=True):
        with naming(name):
            content = load_object(part)
            contents.append(content if isinstance(content, np.ndarray) else as_table(content))
            _check_fits(contents[-1], contents[0], len(test))

    arrays = [content.reshape(len(content), -1) for content in contents if isinstance(content, np.ndarray)]
    if len(arrays) == len(contents):
        return np.concatenate(arrays)
    return Table.stacked(dict(zip(names, map(as_table, contents), strict=True)))


def _check_fits(content: Table | Array, first: Table | Array, items: int) -> None:
    height, width = _shape(content)
    if height != items:
        raise TaxoboardError(f"it has {count(height, 'answer')}, but the split tests {count(items, 'item')}.")
    if width != _shape(first)[1]:
        raise TaxoboardError(
            f"it has {count(width, 'column')}, but the first split has {_shape(first)[1]}. A model that was "
            "trained without some category still needs a column for it."
        )
    if isinstance(content, Table) and isinstance(first, Table) and content.header != first.header:
        raise TaxoboardError("its columns are not those of the first split, in the same order.")


def _shape(content: Table | Array) -> tuple[int, int]:
    if isinstance(content, Table):
        return content.height, content.width
    return len(content), int(np.prod(content.shape[1:]))
