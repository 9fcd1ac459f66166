"""What a frame of features says of the items beyond its features: their groups, folds, slices and order."""

from typing import Any

import numpy as np

from taxoboard.errors import TaxoboardError, count, quote
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.group_columns import groups_among
from taxoboard.readers.formats.loaders import as_table
from taxoboard.readers.formats.objects import have_same_rows, is_pandas, load_object


def values_named(features: Any, wanted: Any) -> Any:
    """The column, or the level of the index, that an argument names. Any other argument stays as it is."""
    if not isinstance(wanted, str):
        return wanted
    if wanted in _columns(features):
        return np.asarray(features[wanted])
    if wanted in _levels(features):
        return np.asarray(features.index.get_level_values(wanted))
    return wanted


def slices_named(features: Any, wanted: Any) -> Any:
    """The slices by name, if the argument names columns. Any other stays as it is."""
    names = [wanted] if isinstance(wanted, str) else wanted
    known = _names(features)
    if isinstance(names, list | tuple) and all(isinstance(name, str) and name in known for name in names):
        return {name: values_named(features, name) for name in names}
    return wanted


def without_named(features: Any, *arguments: Any) -> Any:
    """The features, less each column that an argument names."""
    names = [argument for argument in arguments if isinstance(argument, str)]
    kept = [column for column in _columns(features) if column not in names]
    return features if len(kept) == len(_columns(features)) else features[kept]


def check_same_order(features: Any, labels: Any) -> None:
    """Refuse features and labels from pandas whose indexes name the same items in different orders."""
    if not (is_pandas(features) and is_pandas(labels)) or features.index.equals(labels.index):
        return
    if have_same_rows(features, labels):
        raise TaxoboardError(
            "X and y have the same index in different orders. To match their rows by it, give "
            "y.loc[X.index]; to keep their order, y.to_numpy()."
        )


def check_no_groups(features: Any) -> None:
    """Refuse features with a column such as `patient`, since folds that divide one would flatter a model."""
    names = _names(features)
    people = {
        names[place]: as_table(load_object(values_named(features, names[place]))).column(0)
        for place in column_names.matching(names, column_names.GROUP)
    }
    groups = groups_among(people)
    if groups is not None and groups.column is not None:
        column = quote(groups.column)
        raise TaxoboardError(
            f"X has {column}, which looks like groups of items. To keep each group in one fold, give "
            f"groups={column}. If the items are independent all the same, give groups=False."
        )


def check_no_copies(features: Any) -> None:
    """Refuse rows that repeat earlier ones, index and all, since a model would be tested on what it saw."""
    if not is_pandas(features) or features.index.is_unique:
        return
    frame = features.to_frame() if features.ndim == 1 else features
    cells = frame.set_axis(range(frame.shape[1]), axis=1).reset_index(drop=True)
    cells = cells.apply(lambda column: column.map(repr) if column.dtype == object else column)  # as of lists
    copies = int(cells.assign(index=features.index.factorize()[0]).duplicated().sum())
    # Joined frames repeat an index, and rows of few features are often equal. A few may then do both.
    if 2 * copies > min(features.index.duplicated().sum(), cells.duplicated().sum()):
        raise TaxoboardError(
            f"X repeats {count(copies, 'row')} under the same index, as after oversampling. To keep copies "
            "in one fold, give groups=X.index.factorize()[0]. If they are different items, give groups=False."
        )


def _names(features: Any) -> list[str]:
    return [name for name in (*_columns(features), *_levels(features)) if isinstance(name, str)]


def _columns(features: Any) -> list[Any]:
    return list(getattr(features, "columns", ()))


def _levels(features: Any) -> list[Any]:
    return list(features.index.names) if is_pandas(features) else []
