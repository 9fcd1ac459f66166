"""Tells several methods' answers from one method's, and names each."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from taxoboard.core.names import tidy_name
from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.loaders import is_path
from taxoboard.readers.formats.table import SAMPLE_ROWS
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.readers.matching.target import Target


def lone_name(source: Any) -> str:
    """The name of a method that was given none: its file's, or else "method"."""
    return Path(Path(source).name.removesuffix(".gz")).stem if is_path(source) else "method"


def answers_by_method(predictions: Any, target: Target) -> dict[str, Any]:
    """Each method's answers, by its name."""
    if not isinstance(predictions, Mapping) or _is_one_method(predictions, target):
        return {lone_name(predictions): predictions}
    return with_tidy_names(predictions)


def with_tidy_names(methods: Mapping[Any, Any], what: str = "method") -> dict[str, Any]:
    try:
        by_name = {tidy_name(str(name)): answers for name, answers in methods.items()}
    except ValueError as error:
        raise TaxoboardError(f"the {what}'s name {error}.") from None
    if not by_name or len(by_name) < len(methods):
        raise TaxoboardError(f"give one {what} or more, each with a name of its own.")
    return by_name


def _is_one_method(predictions: Mapping[Any, Any], target: Target) -> bool:
    """Whether a mapping holds one method's answers, by column or by id, and not several methods."""
    if not predictions:
        return False
    keys = [str(key) for key in islice(predictions, SAMPLE_ROWS)]
    values = list(islice(predictions.values(), SAMPLE_ROWS))
    if _is_one_label(values[0]):
        return True

    id_columns = column_names.matching(keys, column_names.ITEM[:1])
    if len(keys) > 1 and id_columns:  # but a method may be called ID
        is_named = bool(column_names.matching(keys, column_names.PREDICTED))
        return is_named or _holds_ids(values[id_columns[0]], target)

    item_count = len(target.item_ids)
    could_cover_items = 2 * len(predictions) > item_count and all(target.ids.knows(key) for key in keys)
    answers_all_items = (
        is_path(values[0]) or not hasattr(values[0], "__len__") or len(values[0]) == item_count
    )
    return could_cover_items and (len(predictions) == item_count or not answers_all_items)


def _holds_ids(values: Any, target: Target) -> bool:
    """Whether some values are a column of ids, and not a method's answers."""
    if is_path(values) or not hasattr(values, "__len__") or np.ndim(values) != 1:
        return False
    sample = [str(value) for value in islice(values, SAMPLE_ROWS)]
    are_labels = all(map(LabelMatcher(target.categories).could_be, sample))
    return not are_labels and all(map(target.ids.knows, sample))


def _is_one_label(value: Any) -> bool:
    """Whether a value is a single label, and not a method's answers or the path to them."""
    if not np.isscalar(value):
        return False
    if isinstance(value, str) and (Path(value).suffix or "/" in value):
        return False
    return not Path(str(value)).is_dir()
