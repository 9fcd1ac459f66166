"""NumPy's files. Nothing in them is ever unpickled."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

import numpy as np

from taxoboard.core.arrays import Array
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.file import File, Part
from taxoboard.readers.formats.objects import numbers_or_table
from taxoboard.readers.formats.text import parsing


def refuse_pickle(file: File) -> NoReturn:
    name = file.plain_name
    path = repr(name.name)
    loaded = {
        ".npy": f"numpy.load({path}, allow_pickle=True).tolist()",
        ".npz": f"numpy.load({path}, allow_pickle=True)[key].tolist()",
        ".joblib": f"joblib.load({path})",
        **dict.fromkeys((".pkl", ".pickle"), f"pickle.load(open({path}, 'rb'))"),
    }.get(name.suffix.lower(), f"torch.load({path}).detach().cpu().numpy()")
    raise TaxoboardError(
        "it is pickled, and opening a pickle can run any code. "
        f"If you trust it, convert it in Python: numpy.save('predictions.npy', {loaded})"
    )


def load_npy(file: File) -> list[Part]:
    if file.gzipped or not file.path.is_file():
        return [Part(numbers_or_table(_array(io.BytesIO(file.read()), file)))]
    limits.check_size(file.path.stat().st_size, limits.ARRAY_BYTES)
    return [Part(numbers_or_table(_array(file.path, file)))]


def _array(source: Path | io.BytesIO, file: File) -> Array:
    with parsing("a NumPy array"):
        try:
            array = np.load(source, mmap_mode="r" if isinstance(source, Path) else None, allow_pickle=False)
        except ValueError as error:
            if "pickle" in str(error) or "Python objects" in str(error):
                refuse_pickle(file)
            raise
        if isinstance(array, np.ndarray) and array.dtype.kind == "U":
            # NumPy never checks that its text is text.
            array.tobytes().decode("utf-32-be" if array.dtype.byteorder == ">" else "utf-32-le")
    if not isinstance(array, np.ndarray):
        raise TaxoboardError("it is an npz file. Give it the ending .npz.")
    return array


def load_npz(file: File) -> list[Part]:
    with parsing("an npz file"), zipfile.ZipFile(io.BytesIO(file.read())) as archive:
        limits.check_archive(archive, limits.ARCHIVE_BYTES, file.needed)
        arrays = {name: _array(io.BytesIO(archive.read(name)), file) for name in archive.namelist()}
    return named_parts({name.removesuffix(".npy"): array for name, array in arrays.items()}, file.choice)


def named_parts(arrays: Mapping[str, Array], choice: str | None) -> list[Part]:
    names, *axes = _sort_arrays(arrays, choice)
    with parsing("text"):
        ids, classes = (np.char.strip(arrays[n].astype(str)).ravel().tolist() if n else None for n in axes)
    return [Part(numbers_or_table(arrays[name]), name, ids=ids, classes=classes) for name in names]


def _sort_arrays(arrays: Mapping[str, Array], choice: str | None) -> tuple[list[str], str | None, str | None]:
    """The names of a file's arrays of answers, of the ids of their rows, and of their classes."""

    def called(*endings: str) -> str | None:
        return next((name for name in arrays if column_names.simplify(name).endswith(endings)), None)

    classes = called("classes", "classnames", "categories", "labelnames", "targetnames")
    ids = called("ids", "paths", "files", "filenames") or next(
        (n for n in arrays if column_names.matching([n], column_names.ITEM)), None
    )
    ids = (
        None if ids is not None and column_names.simplify(ids).startswith(("pred", "class", "label")) else ids
    )
    names = [name for name, array in arrays.items() if name not in (ids, classes) and array.size > 1]
    if choice is not None and choice not in names:
        raise TaxoboardError(f"it has no array {quote(choice)}, only {few(names)}.")
    if not names:
        raise TaxoboardError("it is empty.")

    likely = column_names.matching(names, column_names.SCORES) or column_names.matching(
        names, column_names.PREDICTED[:1]
    )
    if choice is None and len(likely) != 1:
        numbered = all(any(map(str.isdigit, name)) and not name.startswith("arr_") for name in names)
        if len(names) > 1 and not numbered:
            raise TaxoboardError(f"it holds several arrays: {few(names)}. Name one with --label-column.")
        return names, ids, classes

    # Under any name, distinct texts along an axis name that axis.
    answers = choice or names[likely[0]]
    distinct = [n for n, a in arrays.items() if a.dtype.kind in "US" and len(set(a.flat)) == a.size > 1]
    texts = {len(arrays[name]): name for name in distinct if name != answers}
    rows, *others = arrays[answers].shape
    return [answers], ids or texts.get(rows), classes or (texts.get(others[-1]) if others else None)
