"""NumPy's files. Nothing in them is ever unpickled."""

import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NoReturn

import numpy as np

from taxoboard.core.arrays import Array
from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.file import ArrayChoice, File, Part
from taxoboard.readers.formats.objects import numbers_or_table
from taxoboard.readers.formats.text import parsing

_UNPICKLING_CODE = {
    ".npy": "numpy.load({path}, allow_pickle=True).tolist()",
    ".npz": "numpy.load({path}, allow_pickle=True)[key].tolist()",
    ".joblib": "joblib.load({path})",
    ".pkl": "pickle.load(open({path}, 'rb'))",
    ".pickle": "pickle.load(open({path}, 'rb'))",
}
_TORCH_CODE = "torch.load({path}).detach().cpu().numpy()"

_ENDINGS_OF_CLASSES = ("classes", "classnames", "categories", "labelnames", "targetnames")
_ENDINGS_OF_IDS = ("ids", "paths", "files", "filenames")


def refuse_pickle(file: File) -> NoReturn:
    """Refuse a pickled file, with the code that converts it."""
    code = _UNPICKLING_CODE.get(file.ending, _TORCH_CODE).format(path=repr(file.plain_name.name))
    raise TaxoboardError(
        "it is pickled, and opening a pickle can run any code. "
        f"If you trust it, convert it in Python: numpy.save('predictions.npy', {code})"
    )


def load_npy(file: File) -> list[Part]:
    """The array in an npy file, mapped into memory unless the file is packed."""
    if file.gzipped or not file.path.is_file():
        array = _read_array(io.BytesIO(file.read()), file)
    else:
        limits.check_size(file.path.stat().st_size, limits.ARRAY_BYTES)
        array = _read_array(file.path, file)
    return [Part(numbers_or_table(array))]


def load_npz(file: File) -> list[Part]:
    """The arrays of answers in an npz file."""
    arrays = {}
    with parsing("an npz file"), zipfile.ZipFile(io.BytesIO(file.read())) as archive:
        limits.check_archive(archive, limits.ARCHIVE_BYTES, file.needed)
        for member in archive.namelist():
            arrays[member.removesuffix(".npy")] = _read_array(io.BytesIO(archive.read(member)), file)
    return named_parts(arrays, file.choice)


def _read_array(source: Path | io.BytesIO, file: File) -> Array:
    with parsing("a NumPy array"):
        try:
            array = np.load(source, mmap_mode="r" if isinstance(source, Path) else None, allow_pickle=False)
        except ValueError as error:
            # NumPy has no exception of its own for a pickle.
            if "pickle" in str(error) or "Python objects" in str(error):
                refuse_pickle(file)
            raise
        if not isinstance(array, np.ndarray):
            raise TaxoboardError("it is an npz file. Give it the ending .npz.")
        if array.dtype.kind == "U":
            _check_is_text(array)
    return array


def _check_is_text(array: Array) -> None:
    """Raise if an array of strings holds what are no characters, which NumPy never checks."""
    array.tobytes().decode("utf-32-be" if array.dtype.byteorder == ">" else "utf-32-le")


def named_parts(arrays: Mapping[str, Array], choice: ArrayChoice) -> list[Part]:
    """The answers among a file's named arrays, with the ids and classes that other arrays give them."""
    ids_name = _name_of_ids(arrays)
    classes_name = _name_ending_in(arrays, _ENDINGS_OF_CLASSES)
    names = [name for name in arrays if name not in (ids_name, classes_name) and arrays[name].size > 1]

    answers_name = _name_of_answers(names, choice)
    if answers_name is not None:
        names = [answers_name]
        shape = arrays[answers_name].shape
        axis_names = _axis_names_by_length(arrays, besides=answers_name)
        ids_name = ids_name or axis_names.get(shape[0])
        if len(shape) > 1:
            classes_name = classes_name or axis_names.get(shape[-1])

    ids = _as_texts(arrays[ids_name]) if ids_name else None
    classes = _as_texts(arrays[classes_name]) if classes_name else None
    return [Part(numbers_or_table(arrays[name]), name, ids=ids, classes=classes) for name in names]


def _name_ending_in(names: Iterable[str], endings: tuple[str, ...]) -> str | None:
    return next((name for name in names if column_names.simplify(name).endswith(endings)), None)


def _name_of_ids(arrays: Mapping[str, Array]) -> str | None:
    """The name of the array of the items' ids. One such as `pred_ids` holds labels instead."""
    like_a_column = (name for name in arrays if column_names.matching([name], column_names.ITEM))
    name = _name_ending_in(arrays, _ENDINGS_OF_IDS) or next(like_a_column, None)
    if name is None or column_names.simplify(name).startswith(("pred", "class", "label")):
        return None
    return name


def _name_of_answers(names: Sequence[str], choice: ArrayChoice) -> str | None:
    """The array that is chosen or named as the answers. None if all are answers, as of numbered splits."""
    if choice.name is not None:
        if choice.name not in names:
            raise TaxoboardError(f"it has no array {quote(choice.name)}, only {few(names)}.")
        return choice.name
    if not names:
        raise TaxoboardError("it is empty.")
    likely = column_names.matching(names, choice.likely_names)
    if len(likely) == 1:
        return names[likely[0]]
    are_numbered = all(any(map(str.isdigit, name)) and not name.startswith("arr_") for name in names)
    if len(names) > 1 and not are_numbered:
        remedy = f"Name one with {choice.option}." if choice.option else "Keep one."
        raise TaxoboardError(f"it holds several arrays: {few(names)}. {remedy}")
    return None


def _axis_names_by_length(arrays: Mapping[str, Array], besides: str) -> dict[int, str]:
    """The arrays of distinct texts. Whatever they are called, they name an axis of their length."""
    by_length = {}
    for name, array in arrays.items():
        if name != besides and array.dtype.kind in "US" and len(set(array.flat)) == array.size > 1:
            by_length[len(array)] = name
    return by_length


def _as_texts(array: Array) -> list[str]:
    with parsing("text"):
        return list(np.char.strip(array.astype(str)).ravel().tolist())
