"""MATLAB's files, up to version 7."""

import io
import math
from typing import Any, NamedTuple

import numpy as np

from taxoboard.core.arrays import Array
from taxoboard.errors import TaxoboardError, few
from taxoboard.readers import limits
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.matlab_elements import check_elements
from taxoboard.readers.formats.numpy_files import named_parts
from taxoboard.readers.formats.text import parsing

BYTES_PER_CELL = 8


class Variable(NamedTuple):
    """What a file says of a variable, before it is loaded."""

    name: str
    shape: tuple[int, ...]
    kind: str


def load(file: File) -> list[Part]:
    """The answers among a file's numeric arrays and cell arrays of names."""
    from scipy.io import loadmat

    data = file.read()
    if data.startswith(b"MATLAB 7.3"):
        raise TaxoboardError("it is in MATLAB's v7.3 format. Save it with -v7: save('file.mat', 'x', '-v7')")
    arrays = {}
    with parsing("a MATLAB file"):
        check_elements(data, file.needed)
        variables = _list_variables(data)
        cells = sum(math.prod(variable.shape) for variable in variables)
        limits.check_count(cells, limits.CELLS, "cells")
        limits.check_swelling(len(data), BYTES_PER_CELL * cells, file.needed)

        names = [name for name, _, kind in variables if kind not in ("struct", "object", "function")]
        values = loadmat(io.BytesIO(data), variable_names=names)
        for name in names:
            array = _as_array(values[name])
            if array is not None:
                arrays[name] = array
    if variables and all(array.size < 2 for array in arrays.values()):
        seen = few([f"{variable.name} ({variable.kind})" for variable in variables])
        raise TaxoboardError(f"it holds only {seen}. Save a numeric array, or a cell array of names.")
    return named_parts(arrays, file.choice)


def _list_variables(data: bytes) -> list[Variable]:
    from scipy.io import whosmat

    try:
        listed = whosmat(io.BytesIO(data))
    except TypeError:  # SciPy finds no shape for an object
        raise TaxoboardError(
            "it holds a MATLAB object, such as a string or categorical array, which only MATLAB can "
            "read. Convert it first: names = cellstr(names)"
        ) from None
    return [Variable(name, shape, kind) for name, shape, kind in listed]


def _as_array(value: Any) -> Array | None:
    """A variable as a dense array. None for a cell array that holds anything but names."""
    from scipy.sparse import issparse

    array: Array = value.toarray() if issparse(value) else value
    if array.dtype != object:
        # MATLAB keeps trials on the last axis, which a cube's shape cannot show.
        is_cube = array.ndim == 3 and len(set(array.shape)) == 1
        return np.moveaxis(array, 2, 0) if is_cube else array
    if all(cell.size == 1 and cell.dtype.kind == "U" for cell in array.flat):
        return np.array([cell.item() for cell in array.flat]).reshape(array.shape).squeeze()
    return None
