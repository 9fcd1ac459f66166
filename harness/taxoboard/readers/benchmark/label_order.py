"""The order of labels that are strings in memory: that of `numpy.unique`, which `predict_proba` follows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from taxoboard.core.names import normal_form
from taxoboard.readers.formats.loaders import is_path
from taxoboard.readers.formats.table import Table


def order_as_given(source: Any, heading: str) -> list[str]:
    """The distinct labels, sorted as they were given and then tidied. It is empty unless they are strings.

    So " b" comes before "a", and "10" before "2". `heading` is that of their column, if they are in one.
    """
    if is_path(source) or isinstance(source, Table):
        return []
    values = _values(source, heading)
    if getattr(getattr(values, "dtype", None), "kind", "O") not in "OUT":
        return []
    try:
        distinct = set(values.to_list() if hasattr(values, "to_list") else values)
    except TypeError:  # rows, and not labels
        return []
    texts = sorted(value for value in distinct if isinstance(value, str))
    return list(dict.fromkeys(map(normal_form, texts)))


def _values(source: Any, heading: str) -> Any:
    if hasattr(source, "columns") or isinstance(source, Mapping):
        keys = source.keys() if isinstance(source, Mapping) else source.columns
        key = next((key for key in keys if str(key).strip() == heading), None)
        if key is not None and heading:
            return source[key]
        return source.values() if isinstance(source, Mapping) else ()
    if isinstance(source, list) and source and isinstance(source[0], Mapping):
        return [record.get(heading) for record in source]
    return source.ravel() if isinstance(source, np.ndarray) else source
