"""Reads which of two categories is positive, and any threshold on its probability."""

from numbers import Real

from taxoboard.core.categories import Categories
from taxoboard.core.task import Task
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers.matching.label_matcher import LabelMatcher


def read_task(categories: Categories, positive: object, threshold: object, *, is_ordered: bool) -> Task:
    """The task that the options `positive` and `threshold` set, where they are not None."""
    return Task(
        positive=1 if positive is None else positive_category(categories, positive),
        threshold=None if threshold is None else _checked_threshold(categories, threshold),
        is_ordered=is_ordered,
    )


def positive_category(categories: Categories, positive: object) -> int:
    """The category that the option `positive` names, which must be one of two."""
    if len(categories) != 2:
        raise TaxoboardError(f"`positive` names one of two categories, but there are {len(categories):,}.")
    category = LabelMatcher(categories).only(str(positive))
    if category is None:
        raise TaxoboardError(
            f"`positive` is {quote(str(positive))}, but the categories are {few(categories.ids)}."
        )
    return category


def _checked_threshold(categories: Categories, threshold: object) -> float:
    if len(categories) != 2:
        raise TaxoboardError(
            f"`threshold` decides between two categories, but there are {len(categories):,}."
        )
    if not isinstance(threshold, Real) or not 0 < float(threshold) < 1:
        raise TaxoboardError(
            f"`threshold` is {threshold!r}. Give a probability between 0 and 1, such as 0.1."
        )
    return float(threshold)
