"""Text is cut into the cells that a spreadsheet would show, with Python's csv module as the twin."""

import csv
import io

import pytest
from hypothesis import given, strategies as st

from support import write
from taxoboard import TaxoboardError
from taxoboard.readers.formats.cells import split_lines
from taxoboard.readers.formats.file import knows_nothing
from taxoboard.readers.formats.loaders import load_one


def load(folder, text):
    return load_one(write(folder / "t.csv", text), knows_nothing)


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ('x, "a, b"', ("x", "a, b")),
        ('"x" ,"a" ', ("x", "a")),
        ('x,5" disk', ("x", '5" disk')),
        ('x,"5"" disk"', ("x", '5" disk')),
        ('x,"Weird" Al', ("x", "Weird Al")),
        ('x,""', ("x", None)),
    ],
)
def test_quotes_as_people_type_them(tmp_path, row, cells):
    assert load(tmp_path, f"id,label\n{row}\n{row}\ny,b").top()[1:] == [cells, cells, ("y", "b")]


@given(
    lines=st.lists(st.text('ab,; "', min_size=1, max_size=12).map(str.strip).filter(bool), min_size=1),
    separator=st.sampled_from(",; "),
)
def test_lines_are_split_as_the_csv_module_splits_them(lines, separator):
    expected = []
    for line in lines:
        (cells,) = csv.reader(io.StringIO(line), delimiter=separator, skipinitialspace=True)
        expected.append([cell.strip() for cell in cells])
    assert split_lines(lines, separator) == expected


def test_rows_keep_their_lines_below_a_cell_that_spans_several(tmp_path):
    table = load(tmp_path, 'id,label,note\n\nx,a,"one\ntwo"\ny,b,\n')
    assert table.top()[1] == ("x", "a", "one\ntwo")
    assert table.origins.numbers.tolist() == [1, 4, 5]


@pytest.mark.parametrize("cell", ["a", '"a"'])
def test_a_long_row_far_down_keeps_its_cells(tmp_path, cell):
    table = load(tmp_path, "id,label\n" + f"x,{cell}\n" * 2000 + "y,b,c,d")
    assert table.top(table.height)[-1] == ("y", "b", "c", "d")


@pytest.mark.parametrize("below", ["y,b,fine", 'y,b,"fine'])
def test_an_open_quote_never_hides_rows(tmp_path, below):
    with pytest.raises(TaxoboardError, match="line 2 has a quote left open"):
        load(tmp_path, f'id,label,note\nx,a,"blurred\n{below}\nz,b,fine\n')
