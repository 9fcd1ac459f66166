"""Fits scikit-learn's estimators on splits, and collects what they say of each test list."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import KFold, StratifiedGroupKFold, StratifiedKFold
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.parallel import Parallel, delayed

from taxoboard.core.arrays import TOP, Array, Floats, Ints, code_type
from taxoboard.core.predictions import Answers


@dataclass(frozen=True, eq=False)
class Fold:
    """One split, as rows of the features."""

    train: Ints
    test: Ints
    groups: Array | None
    """Those of the training rows."""


@dataclass(frozen=True, eq=False)
class Fit:
    """What one model made of one split."""

    answers: Answers
    seconds: float


def shuffled_folds(number: int, *, has_groups: bool, largest_category: int) -> Any:
    """The splitter that a number stands for. It is stratified where any category could be in every fold."""
    if has_groups:
        return StratifiedGroupKFold(number, shuffle=True, random_state=0)
    kind = StratifiedKFold if largest_category >= number else KFold
    return kind(number, shuffle=True, random_state=0)


def picks_columns_by_place(model: Any) -> bool:
    """Whether it holds a ColumnTransformer that would pick other columns if one were taken out."""
    parts = model.get_params().values() if hasattr(model, "get_params") else ()
    transformers = [
        step for part in parts if isinstance(part, ColumnTransformer) for step in part.transformers
    ]
    picks = [
        [columns.start, columns.stop] if isinstance(columns, slice) else columns
        for *_, columns in transformers
    ]
    return any(isinstance(pick, Integral) for columns in picks for pick in np.ravel(columns))


def fit_all(
    models: Mapping[str, Any],
    features: Any,
    labels: Array,
    folds: Sequence[Fold],
    codes: "Codes",
    n_jobs: int | None,
) -> Iterator[tuple[str, Fit | str]]:
    """Each model's fit on each split in turn, or else its error. All share one pool of workers."""
    (features,) = indexable(features)
    names = [name for name in models for _ in folds]
    tasks = (
        delayed(_try_to_fit)(model, features, labels, fold, codes)
        for model in models.values()
        for fold in folds
    )
    return zip(names, Parallel(n_jobs=n_jobs, return_as="generator")(tasks), strict=True)


@dataclass(frozen=True, eq=False)
class Codes:
    """Turns labels, as the estimators have them, into categories."""

    of_label: Mapping[Any, int]
    categories: int

    def of(self, labels: Array) -> Ints:
        distinct, places = np.unique(np.ravel(labels), return_inverse=True)
        unknown = [label for label in distinct.tolist() if label not in self.of_label]
        if unknown:
            raise ValueError(f"it answers {unknown[0]!r}, which is no label. Is it a classifier?")
        return np.array([self.of_label[label] for label in distinct.tolist()])[places]


def _try_to_fit(model: Any, features: Any, labels: Array, fold: Fold, codes: Codes) -> Fit | str:
    try:
        model = clone(model)
        seen = _rows_for(model, features, fold.train, fold.train)
        start = time.perf_counter()
        if fold.groups is not None and _splits_by_group(model):
            with config_context(enable_metadata_routing=True):
                model.fit(seen, labels[fold.train], groups=fold.groups)
        else:
            model.fit(seen, labels[fold.train])
        seconds = time.perf_counter() - start
        return Fit(_answers(model, _rows_for(model, features, fold.test, fold.train), codes), seconds)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def _splits_by_group(model: Any) -> bool:
    """Whether it holds a splitter that needs groups, as a search with `cv=GroupKFold()` does."""
    splitters = [value for key, value in model.get_params().items() if key.split("__")[-1] == "cv"]
    return any(get_routing_for_object(splitter).consumes("split", ["groups"]) for splitter in splitters)


def _rows_for(model: Any, features: Any, rows: Ints, train: Ints) -> Any:
    """Some items' features. A precomputed kernel keeps only the columns of the training items."""
    chosen = _safe_indexing(features, rows)
    is_pairwise = hasattr(model, "__sklearn_tags__") and get_tags(model).input_tags.pairwise
    return _safe_indexing(chosen, train, axis=1) if is_pairwise else chosen


def _answers(model: Any, features: Any, codes: Codes) -> Answers:
    """A model's own answers, which need not follow its scores, together with those scores."""
    first = codes.of(model.predict(features)).astype(code_type(codes.categories))
    if hasattr(model, "predict_proba"):
        probabilities = _by_category(model.predict_proba(features), model, codes, absent=0.0)
        ranked = _ranked(first, probabilities)
        confidence = np.take_along_axis(probabilities, ranked, axis=1)
        return Answers(ranked, confidence=confidence, probabilities=probabilities)
    if hasattr(model, "decision_function") and not _scores_pairs(model):
        margins = np.asarray(model.decision_function(features))
        if margins.ndim == 1:
            margins = np.column_stack([-margins, margins])
        margins = _by_category(margins, model, codes, absent=-np.inf)
        return Answers(_ranked(first, margins), margins=margins)
    return Answers(first[:, None])


def _scores_pairs(model: Any) -> bool:
    """Whether it is, or holds, an SVM with a margin for each pair of several categories."""
    shapes = [value for key, value in model.get_params().items() if key.endswith("decision_function_shape")]
    return "ovo" in shapes and len(model.classes_) > 2


def _by_category(scores: Any, model: Any, codes: Codes, *, absent: float) -> Floats:
    """Scores in the categories' order. One that was not trained on gets the score `absent`."""
    if np.isnan(scores).any():
        raise ValueError("its scores hold NaN.")
    ordered = np.full((len(scores), codes.categories), absent)
    ordered[:, codes.of(model.classes_)] = scores
    return ordered


def _ranked(first: Ints, scores: Floats) -> Ints:
    """Each row's answer, and then the other categories with the highest scores."""
    is_other = np.arange(scores.shape[1]) != first[:, None]
    return np.lexsort((-scores, is_other))[:, :TOP].astype(first.dtype)
