"""Loads a file by the loader that its ending names."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from taxoboard.core.arrays import Array
from taxoboard.errors import TaxoboardError
from taxoboard.readers.formats import delimited, json, matlab, newick, numpy_files, parquet, workbook
from taxoboard.readers.formats.documents import Document, document_table, with_pairs
from taxoboard.readers.formats.file import ArrayChoice, File, Knows, Part
from taxoboard.readers.formats.objects import load_object
from taxoboard.readers.formats.table import Table
from taxoboard.readers.formats.yaml import read_yaml

Loader = Callable[[File], list[Part]]


def _load_yaml(file: File) -> list[Part]:
    return [Part(Document(with_pairs(read_yaml(file.path).data)))]


DATA_LOADERS: dict[str, Loader] = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat"), delimited.load),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), workbook.load),
    **dict.fromkeys((".parquet", ".pq"), parquet.load),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), json.load),
    ".npy": numpy_files.load_npy,
    ".npz": numpy_files.load_npz,
    ".mat": matlab.load,
    **dict.fromkeys((".pkl", ".pickle", ".pt", ".pth", ".ckpt", ".joblib"), numpy_files.refuse_pickle),
}
"""In a folder or an archive, files with these endings are the predictions."""

LOADERS = DATA_LOADERS | {
    **dict.fromkeys((".yaml", ".yml"), _load_yaml),
    **dict.fromkeys((".nwk", ".newick", ".tre", ".tree", ".nw"), newick.load),
}
"""A file with any other ending is read as delimited text."""


def load(file: File) -> list[Part]:
    """A file's tables, arrays or documents, each with its name for messages."""
    loader = LOADERS.get(file.ending, delimited.load)
    parts = loader(file)
    tag = file.plain_name.with_suffix("").as_posix()
    if len(parts) == 1:
        return [replace(parts[0], name=file.name, tag=tag)]
    return [replace(part, name=f"{file.name}:{part.name}", tag=f"{tag}/{part.name}") for part in parts]


def load_one(
    source: Any, knows: Knows, separators: str = File.separators, choice: ArrayChoice = ArrayChoice()
) -> Table | Array | Document:
    """The content of an organiser's file, or of an object that stands for one."""
    if not is_path(source):
        return load_object(source)
    path = Path(source)
    parts = load(
        File(
            name=str(source),
            inner=PurePath(path.name),
            path=path,
            knows=knows,
            separators=separators,
            choice=choice,
        )
    )
    if len(parts) > 1:
        raise TaxoboardError(f"it holds {len(parts)} tables. Keep one.")
    return parts[0].content


def as_table(content: Table | Array | Document) -> Table:
    """Any content as a table."""
    if isinstance(content, Document):
        return document_table(content.data)
    if isinstance(content, Table):
        return content
    return Table.from_array(content)


def is_path(source: object) -> bool:
    """Whether a source names a file, rather than being the data itself."""
    return isinstance(source, str | os.PathLike)


def name_of(source: Any, otherwise: str) -> str:
    """What messages call a file or an object."""
    return str(source) if is_path(source) else otherwise
