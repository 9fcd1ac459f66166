"""Tells a confusion matrix from answers for items."""

from enum import Enum, auto

from taxoboard.core.arrays import Array
from taxoboard.errors import TaxoboardError
from taxoboard.readers import column_names
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching.headers import with_header
from taxoboard.readers.matching.target import Context, Target
from taxoboard.readers.matrices.axes import without_margins
from taxoboard.readers.predictions.label_columns import labels_beside_scores


class _Look(Enum):
    """What a table or an array looks like."""

    ANSWERS = auto()
    MATRIX = auto()
    SQUARE = auto()
    """K × K numbers: a matrix, or the scores of K items."""


def is_matrix(content: Table | Array, context: Context) -> bool:
    """Whether a part of a submission is a confusion matrix. What could be either is refused."""
    target = context.target
    kind = context.options.kind
    if target.item_ids.is_empty():
        has_answers_header = isinstance(content, Table) and _has_header_of_answers(content, context)
        if kind not in (None, "matrix") or has_answers_header:
            raise TaxoboardError("this board lists no items, so it takes only confusion matrices.")
        return True
    if kind is not None:
        return kind == "matrix"
    if isinstance(content, Table) and context.chosen_headings:
        return False

    look = _look_of_table(content, context) if isinstance(content, Table) else _look_of_array(content, target)
    if look is not _Look.SQUARE:
        return look is _Look.MATRIX
    size = len(target.categories)
    if size not in target.test_sizes:
        return True
    if target.benchmark.hidden:  # such a board takes no matrices
        return False
    raise TaxoboardError(
        f"it is {size} × {size}, so it could be scores for {size} items or a confusion matrix. "
        f"Give {context.option('kind', 'scores')} or {context.option('kind', 'matrix')}."
    )


def _look_of_array(array: Array, target: Target) -> _Look:
    size = len(target.categories)
    if array.ndim in (2, 3) and (size, size) in (array.shape[:2], array.shape[-2:]):
        return _Look.SQUARE
    # Another square is a matrix of the wrong size, unless it has a row for each item.
    if array.ndim == 2 and array.shape[0] == array.shape[1] and len(array) not in target.row_counts:
        return _Look.MATRIX
    return _Look.ANSWERS


def _look_of_table(table: Table, context: Context) -> _Look:
    """What a table looks like by its names, and else by its shape."""
    if table.width == 1 or _has_header_of_answers(table, context):
        return _Look.ANSWERS
    inner = without_margins(table, context)
    if inner.height < table.height and inner.width < table.width:
        return _Look.MATRIX

    first_words = _words_in(table, 0)
    last_words = _words_in(table, table.width - 1)
    has_ids = any(
        context.target.ids.knows(word) and not context.labels.knows(word) for word in first_words + last_words
    )
    has_numbers_inside = all(is_number(cell) for cell in table.sample(table.width // 2)[1:])
    if has_ids or not has_numbers_inside:
        return _Look.ANSWERS
    if table.width > 2 and sum(context.labels.knows(word) for word in first_words) > 1:
        return _Look.MATRIX

    # Names may take up a row and a column.
    size = len(context.target.categories)
    if {table.height, table.width} <= {size, size + 1}:
        return _Look.SQUARE
    is_nearly_square = abs(table.height - table.width) <= 1
    has_row_per_item = bool({table.height, table.height - 1} & context.target.row_counts)
    return _Look.MATRIX if is_nearly_square and not has_row_per_item else _Look.ANSWERS


def _words_in(table: Table, index: int) -> list[str]:
    """Those of a column's first cells that are no numbers."""
    return [cell for cell in table.sample(index) if not is_number(cell)]


def _has_header_of_answers(table: Table, context: Context) -> bool:
    """Whether the header names a column of ids or predictions. A matrix's corner may say `predicted` too."""
    labels = context.labels
    try:
        headed = with_header(table, context.knows, context.chosen_headings)
    except TaxoboardError:
        return False
    if labels_beside_scores(headed, range(headed.width), context):
        return True

    header = headed.header or ()
    has_categories_across = len(header) > 2 and all(labels.could_be(name) for name in header[1:])
    if has_categories_across and all(labels.knows(cell) for cell in table.sample(0)[1:]):
        # A matrix names each category once down its side, where answers name some again.
        return table.height > table.width and bool(column_names.matching(header[:1], column_names.PREDICTED))
    other_names = [name for name in header if not labels.knows(name)]
    if column_names.matching(other_names, column_names.ITEM):
        return True
    return not has_categories_across and bool(column_names.matching(other_names, column_names.PREDICTED))
