"""Small files that would grow huge or deep if they were read without limits."""

import gzip
import zipfile
from functools import cache

import numpy as np
import openpyxl
import polars as pl
import pyarrow.parquet
from scipy.io import savemat

MB = 2**20


def sparse_file(path):
    with path.open("wb") as file:
        file.truncate(600 * MB)


@cache
def gzip_member():
    return gzip.compress(b"0" * (8 * MB))


def zip_declaring(member):
    def make(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, "0")
            archive.getinfo(member).file_size = 8000 * MB

    return make


def repeated_text(rows=4000, **options):
    def make(path):
        column = pyarrow.DictionaryArray.from_arrays(np.zeros(rows, np.int32), ["x" * MB])
        sizes = {"dictionary_pagesize_limit": 4 * MB, "write_statistics": False, "store_schema": False}
        pyarrow.parquet.write_table(
            pyarrow.table({"id": column}), path, compression="zstd", **sizes, **options
        )

    return make


def far_corners(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "id"
    book.save(path)


SUBMISSIONS = {
    "sprawling.xlsx": far_corners,
    "large.csv": sparse_file,
    "swelling.csv.gz": lambda path: path.write_bytes(gzip_member() * 200),
    "swelling.zip": zip_declaring("p.csv"),
    "swelling.npz": zip_declaring("p.npy"),
    "swelling.xlsx": zip_declaring("xl/worksheets/sheet1.xml"),
    "swelling.parquet": lambda path: pl.select(
        **{f"c{n}": pl.lit(np.zeros(2_000_000, bool)) for n in range(101)}
    ).write_parquet(path),
    "repeating.parquet": repeated_text(use_dictionary=True),
    "plain.parquet": repeated_text(use_dictionary=False, rows=300),
    "long.parquet": lambda path: pl.select(predicted=pl.repeat(True, 60_000_000)).write_parquet(path),
    "long.csv.gz": lambda path: path.write_bytes(gzip.compress(b"0\n" * (8 * MB)) * 9),
    "long.npz": lambda path: np.savez_compressed(path, np.zeros(50 * MB, np.int8)),
    "long.mat": lambda path: savemat(path, {"x": np.zeros((50, MB), np.int8)}, do_compression=True),
    "wide.csv": lambda path: path.write_text("0," * 2_000_000),
    "deep.json": lambda path: path.write_text("[" * 100_000 + "]" * 100_000),
}
TREES = {
    "aliases.yaml": "l0: &l0 [a, b]\n"
    + "".join(f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 9)}]\n" for n in range(12)),
    "endless.yaml": "x: &x {y: *x}",
    "deep.yaml": "{x: " * 5000 + "[a, b]" + "}" * 5000,
    "deep.json": '{"x": ' * 500 + '["a", "b"]' + "}" * 500,
    "deep.nwk": "(" * 100_000 + "a,b" + ")" * 100_000 + ";",
    "deep.txt": "n0 a\nn0 b\n" + "".join(f"n{n + 1} n{n}\n" for n in range(5000)),
}
