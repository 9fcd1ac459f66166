"""Finds the header of a table of labels, and its columns of ids and of labels."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from taxoboard.errors import TaxoboardError, few
from taxoboard.readers import column_names
from taxoboard.readers.benchmark.group_columns import columns_of_people
from taxoboard.readers.benchmark.labelled_items import LabelOptions
from taxoboard.readers.benchmark.missing_labels import WORDS_FOR_BLANK
from taxoboard.readers.benchmark.other_data import check_could_hold_labels
from taxoboard.readers.formats.numbers import is_fraction, is_number
from taxoboard.readers.formats.table import Table
from taxoboard.readers.matching import columns
from taxoboard.readers.matching.headers import with_named_header


class HeaderInDoubt(str):
    """A problem that says that a first 0 could be a label or a header. The number of answers may tell."""


def with_label_header(table: Table, options: LabelOptions) -> Table:
    """The table with its header, which may be unknown words over numbers, or pandas' own numbers."""
    chosen = [] if options.label_column is None else [options.label_column]
    table = with_named_header(table, options.knows, chosen)
    if options.id_column is not None:
        table = with_named_header(table, options.knows, [options.id_column])
    if table.header is not None or table.height <= 2:
        return table
    top_row = table.top(1)[0]
    body = table.from_row(1)
    is_of_series = top_row == (None, "0")
    is_of_frame = top_row == ("0", "1") and not body.mostly(0, is_number)
    if is_of_series or is_of_frame:
        return replace(body, header=("id", "label"))
    if top_row == ("0",) and _is_first_zero_a_header(table, options):
        return replace(body, header=("label",))
    if _are_words_over_numbers(table, options):
        return replace(body, header=tuple(cell or "" for cell in top_row))
    return table


def _is_first_zero_a_header(table: Table, options: LabelOptions) -> bool:
    """Whether the 0 that starts a lone column is the name that pandas gives a Series, and not a label."""
    if not _stands_out(table, 0):
        return False
    if options.has_header is not None:
        return options.has_header
    labels = table.from_row(1).column(0)
    if options.classes:
        size = len(options.classes[0])
        are_ids = all(map(options.knows, labels.drop_nulls().unique()))
        if are_ids or str(size) in labels:
            return not options.knows("0")
    elif not table.mostly(0, is_number):
        return True
    raise TaxoboardError(HeaderInDoubt(_header_or_item(table, "Head the column label.")))


def _are_words_over_numbers(table: Table, options: LabelOptions) -> bool:
    """Whether the first row is all unknown words, and most columns hold nothing else but numbers."""
    words = [cell for cell in table.top(1)[0] if cell]
    if any(is_number(word) or options.knows(word) or word in WORDS_FOR_BLANK for word in words):
        return False
    body = table.from_row(1)
    numeric = [index for index in range(table.width) if all(map(is_number, body.sample(index) or [""]))]
    return bool(numeric) and (table.width > 1 or _stands_out(table, 0))


def id_and_label_columns(
    table: Table, options: LabelOptions, besides: Collection[int], group_column: int | None
) -> tuple[int | None, int]:
    """The column of ids, if there is one, and that of labels: by a flag, a heading, or what they hold."""
    id_column, label_column = _named_columns(table, options)
    if label_column is None:
        check_could_hold_labels(table)
    elif not options.has_ids:
        return None, label_column
    used = (id_column, label_column, group_column, *besides)
    spare = [index for index in range(table.width) if index not in used]
    people = [index for index in columns_of_people(table) if index in spare]
    others = [index for index in spare if index not in people]
    # Only where nothing else could be the label is the task to tell who a speaker is.
    if people and (label_column is not None or any(_repeats(table, index) for index in others)):
        spare = others

    if table.header is None and len(spare) == table.width == 2:
        id_column = 0 if table.column(0).n_unique() >= table.column(1).n_unique() else 1
        label_column = 1 - id_column
    elif label_column is None and len(spare) == 1:
        label_column = spare[0]
    elif label_column is None and id_column is None and len(spare) == 2 and _is_keyed(table, *spare):
        id_column, label_column = spare
    elif table.header is None and len(spare) == table.width and _has_numbers_after_labels(table):
        id_column = 0
        label_column = 1

    # Under other names, only a column whose values hardly repeat could hold the ids.
    spare = [index for index in spare if index != label_column]
    candidates = [index for index in spare if _could_be_ids(table, index)]
    are_ids_in_doubt = False
    if id_column is None and candidates:
        id_column = spare[0] if len(spare) == 1 else _likeliest_ids(table, candidates)
        are_ids_in_doubt = id_column is None and options.label_column is None
    if id_column is None:
        id_column = _column_of_one_item_each(table, [group_column, *people], besides=label_column)

    if label_column is None or are_ids_in_doubt:
        seen = few([cell or "" for cell in table.header or table.top(1)[0]], shown=6)
        raise TaxoboardError(
            f"it starts with {seen}. Head the right two columns id and label{_or_name_them(options)}."
        )
    if table.header is None and not options.classes and _may_start_with_header(table, label_column):
        raise TaxoboardError(
            _header_or_item(table, f"Head the columns id and label{_or_name_them(options)}.")
        )
    return id_column, label_column


def _named_columns(table: Table, options: LabelOptions) -> tuple[int | None, int | None]:
    """The columns of ids and of labels that the options name, or else that have familiar headings."""

    def find(keyword: str, choice: str | None, names: column_names.Names, what: str) -> int | None:
        if choice is not None:
            return columns.chosen(table, choice)
        remedy = (
            f"Name one with {options.option(keyword)}." if options.can_exclude else "Rename or remove one."
        )
        return columns.find(table, names, what, remedy)

    id_choice = options.id_column
    if options.command == "evaluate" and id_choice not in (table.header or ()):
        id_choice = None  # it names a column of the answers, which the labels need not have
    id_column = find("id_column", id_choice, column_names.ITEM, "the ids") if options.has_ids else None
    label_column = find("label_column", options.label_column, column_names.TRUE, "the labels")
    return (None if id_column == label_column else id_column), label_column


def _or_name_them(options: LabelOptions) -> str:
    if not options.can_exclude:
        return ""
    return f", or name them with {options.option('id_column')} and {options.option('label_column')}"


def _header_or_item(table: Table, remedy: str) -> str:
    return f"{table.where(0)} could be a header or an item. {remedy}"


def _is_keyed(table: Table, first: int, second: int) -> bool:
    """Whether two columns are a data frame's index and its one column, or plainly ids and labels."""
    return not table.name(first) or (table.column(first).is_unique().all() and _repeats(table, second))


def _likeliest_ids(table: Table, candidates: Sequence[int]) -> int | None:
    """The one column that is headed like a row's number, or else that holds no sentences, if none repeats."""
    numbers = [
        index for index in column_names.matching(table.header, column_names.ROW_NUMBER) if index in candidates
    ]
    words = [index for index in candidates if not table.mostly(index, lambda cell: " " in cell)]
    likeliest = numbers or words
    return _column_of_one_item_each(table, likeliest, besides=None) if len(likeliest) == 1 else None


def _repeats(table: Table, index: int) -> bool:
    return table.column(index).n_unique() <= 0.8 * table.height


def _could_be_ids(table: Table, index: int) -> bool:
    return not _repeats(table, index) and not table.mostly(index, is_fraction)


def _column_of_one_item_each(
    table: Table, candidates: Sequence[int | None], besides: int | None
) -> int | None:
    """The first of some columns of groups that has another value in every row, and so names the items."""
    for index in candidates:
        if index is None or index == besides:
            continue
        if table.column(index).drop_nulls().n_unique() == table.height:
            return index
    return None


def _has_numbers_after_labels(table: Table) -> bool:
    """Whether rows are an id, a name, and numbers such as a box's. After spaces, those may be the name's."""
    are_numbers = [table.mostly(index, is_number) for index in range(table.width)]
    return not table.spaced and not any(are_numbers[:2]) and all(are_numbers[2:])


def _may_start_with_header(table: Table, label_column: int) -> bool:
    """Whether the first label is a word that never recurs, as others do. Taken as data, it is a category."""
    first = table.column(label_column)[0] or ""
    is_like_the_rest = is_number(first) and table.mostly(label_column, is_number)
    return not is_like_the_rest and first not in WORDS_FOR_BLANK and _stands_out(table, label_column)


def _stands_out(table: Table, index: int) -> bool:
    """Whether a column's first cell occurs once, where the others mostly repeat."""
    cells = table.column(index)
    others_repeat = 2 * cells.n_unique() <= table.height or (
        table.height > 3 and cells.is_unique().sum() == 1
    )
    return cells.is_unique()[0] and others_repeat
