"""MATLAB's files, up to version 7."""

import io
import math
import struct
import zlib

import numpy as np

from taxoboard.errors import TaxoboardError, few
from taxoboard.readers import limits
from taxoboard.readers.formats.arrays import named_parts
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.text import parsing

HEADER_BYTES = 128
COMPRESSED = 15


def load(file: File) -> list[Part]:
    from scipy.io import loadmat, whosmat
    from scipy.sparse import issparse

    if (data := file.read()).startswith(b"MATLAB 7.3"):
        raise TaxoboardError("it is in MATLAB's v7.3 format. Save it with -v7: save('file.mat', 'x', '-v7')")
    with parsing("a MATLAB file"):
        _check_swelling(data, file.needed)
        try:
            listed = whosmat(io.BytesIO(data))
        except TypeError:  # SciPy finds no shape for an object
            raise TaxoboardError(
                "it holds a MATLAB object, such as a string or categorical array, which only MATLAB can "
                "read. Convert it first: names = cellstr(names)"
            ) from None
        cells = sum(math.prod(shape) for _, shape, _ in listed)
        limits.check_count(cells, limits.CELLS, "cells")
        limits.check_swelling(len(data), 8 * cells, file.needed)
        names = [name for name, _, kind in listed if kind not in ("struct", "object", "function")]
        variables, arrays = loadmat(io.BytesIO(data), variable_names=names), {}
        for name in names:
            array = variables[name].toarray() if issparse(variables[name]) else variables[name]
            if array.dtype != object:
                # MATLAB keeps trials on the last axis, which a cube's shape cannot show.
                arrays[name] = np.moveaxis(array, 2, 0) if array.shape == (len(array),) * 3 else array
            elif all(cell.size == 1 and cell.dtype.kind == "U" for cell in array.flat):
                arrays[name] = np.array([cell.item() for cell in array.flat]).reshape(array.shape).squeeze()
    if listed and all(array.size < 2 for array in arrays.values()):
        seen = few([f"{name} ({kind})" for name, _, kind in listed])
        raise TaxoboardError(f"it holds only {seen}. Save a numeric array, or a cell array of names.")
    return named_parts(arrays, file.choice)


def _check_swelling(data: bytes, needed: int) -> None:
    """A compressed variable does not declare its size, so it is unpacked a block at a time to find out."""
    start, unpacked, order = HEADER_BYTES, 0, "<" if data[126:128] == b"IM" else ">"
    while data.startswith(b"MATLAB 5") and start + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, start)
        stream, rest = zlib.decompressobj(), data[start + 8 : start + 8 + size]
        while kind == COMPRESSED and rest and not stream.eof:
            unpacked += len(stream.decompress(rest, 4 * limits.MB))
            rest = stream.unconsumed_tail
            limits.check_swelling(len(data), unpacked, needed)
        start += 8 + size
