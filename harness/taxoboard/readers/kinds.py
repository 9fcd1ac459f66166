"""Tells a confusion matrix from answers for items."""

import numpy as np

from taxoboard.core.arrays import Array
from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.headers import with_header
from taxoboard.readers.matching.target import Context
from taxoboard.readers.matrices.axes import without_margins
from taxoboard.readers.predictions.label_columns import labels_beside_scores


def is_matrix(content: Table | Array, context: Context) -> bool:
    target, kind = context.target, context.options.kind
    if target.item_ids.is_empty():
        if kind not in (None, "matrix") or (isinstance(content, Table) and _names_columns(content, context)):
            raise TaxoboardError("this board lists no items, so it takes only confusion matrices.")
        return True
    if kind is not None:
        return kind == "matrix"

    size = len(target.categories)
    verdict = (
        _table_verdict(content, context) if isinstance(content, Table) else _array_verdict(content, context)
    )
    if verdict is not None:
        return verdict
    could_be_scores = size in np.diff(target.starts)
    if could_be_scores and not target.benchmark.hidden:
        raise TaxoboardError(
            f"it is {size} × {size}, so it could be scores for {size} items or a confusion matrix. "
            "Give --kind scores or --kind matrix."
        )
    return not could_be_scores


def _array_verdict(array: Array, context: Context) -> bool | None:
    """None for K × K numbers. Another square is a matrix of the wrong size, unless it has a row per item."""
    size, shape = len(context.target.categories), array.shape
    if array.ndim in (2, 3) and (size, size) in (shape[:2], shape[-2:]):
        return None
    return array.ndim == 2 and shape[0] == shape[1] and shape[0] not in context.target.row_counts


def _table_verdict(table: Table, context: Context) -> bool | None:
    """The same for a table, where names may settle it, and may take up a row and a column."""
    target, labels = context.target, context.labels
    if table.width == 1 or _names_columns(table, context):
        return False
    inner = without_margins(table, context)
    if inner.height < table.height and inner.width < table.width:
        return True
    left, right = (
        [cell for cell in table.sample(side) if not is_number(cell)] for side in (0, table.width - 1)
    )
    has_ids = any(target.ids.knows(cell) and not labels.knows(cell) for cell in (*left, *right))
    if has_ids or not all(map(is_number, table.sample(table.width // 2)[1:])):
        return False
    if sum(map(labels.knows, left)) > 1 and table.width > 2:
        return True
    if {table.height, table.width} <= {len(target.categories), len(target.categories) + 1}:
        return None
    return abs(table.height - table.width) <= 1 and not {table.height, table.height - 1} & target.row_counts


def _names_columns(table: Table, context: Context) -> bool:
    """Whether the header names a column of ids or predictions. A matrix's corner may say `predicted` too."""
    try:
        headed = with_header(table, context.knows)
    except TaxoboardError:
        return False
    if labels_beside_scores(headed, range(headed.width), context):
        return True
    header = list(headed.header or ())
    names = [name for name in header if not context.labels.knows(name)]
    over_categories = len(header) > 2 and all(map(context.labels.could_be, header[1:]))
    if over_categories and all(map(context.labels.knows, table.sample(0)[1:])):
        return False
    return bool(
        column_names.matching(names, column_names.ITEM)
        or (column_names.matching(names, column_names.PREDICTED) and not over_categories)
    )
