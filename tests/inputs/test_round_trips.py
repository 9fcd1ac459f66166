"""Any printable text comes back as it was written."""

import json
import tempfile
import unicodedata
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, assume, example, given, settings, strategies as st
from pytest import approx

from support import ok, results, write
from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.store import entry_folders, read_manifest
from taxoboard.readers.benchmark.missing_labels import marks_among
from taxoboard.readers.formats.numbers import whole_number
from taxoboard.readers.matching.spellings import folded

pytestmark = pytest.mark.slow

TRICKY = [
    *",;|'\" #=-./\\[]:%",
    "id",
    "label",
    "predicted",
    "737",
    "0,5",
    "none",
    "NA",
    "犬",
    "™",
    "é",
    "1e3",
]
pieces = st.sampled_from(TRICKY) | st.characters(codec="utf-8").filter(str.isprintable)
# Spaces around a cell are never part of it, and text is kept in Unicode's composed form.
texts = (
    st.lists(pieces, min_size=1, max_size=4)
    .map(lambda parts: unicodedata.normalize("NFC", "".join(parts)).strip())
    .filter(bool)
)
# Labels that look alike are refused, and where all are numbers, 1.0 is 1.
categories = st.lists(texts, min_size=2, max_size=4, unique_by=lambda text: folded(text).rstrip(".")).filter(
    lambda labels: any(whole_number(label) is None for label in labels)
)


def save_workbook(frame, path):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        frame.to_excel(book, index=False)
        for cell in chain(*book.book.active):
            cell.data_type = "s"  # not a formula or an error


FORMATS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "semicolons.csv": lambda frame, path: frame.to_csv(path, index=False, sep=";", encoding="utf-8-sig"),
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "txt": lambda frame, path: frame.to_csv(path, index=False, sep=" "),
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": save_workbook,
    "parquet": lambda frame, path: frame.to_parquet(path),
    "json": lambda frame, path: frame.to_json(path, orient="records", force_ascii=False),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}


@pytest.mark.parametrize("ending", FORMATS)
@settings(max_examples=25, phases=[Phase.generate])
@given(ids=st.lists(texts, min_size=5, max_size=8, unique=True), labels=categories, name=texts, team=texts)
@example(ids=[*"abcde"], labels=["Ðlabel", '[¤"', "[", "\\(label"], name="m", team="t")
def test_text_comes_back_unchanged(ending, ids, labels, name, team):
    # Such a row would be the header again, as in files that were joined.
    assume("id" not in ids or {"label", "predicted"}.isdisjoint(labels))
    truth = [labels[index % len(labels)] for index in range(len(ids))]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        FORMATS[ending](pd.DataFrame({"id": ids, "label": truth}), folder / f"labels.{ending}")
        answers = pd.DataFrame({"id": ids, "predicted": [truth[1], *truth[1:]]}).iloc[::-1]
        FORMATS[ending](answers, folder / f"answers.{ending}")
        flags = []
        may_be_lists = any(label.startswith(("[", "(")) for label in labels)
        # Only a class list makes such labels categories.
        if may_be_lists or marks_among(labels, np.arange(len(labels))):
            flags = ["--classes", write(folder / "classes.json", json.dumps(labels))]
        ok("init", folder / "b", "--labels", folder / f"labels.{ending}", "--fixed", *flags)
        ok(
            "submit",
            folder / f"answers.{ending}",
            f"--name={name}",
            f"--team={team}",
            "--board",
            folder / "b",
        )
        board = BoardFolder(folder / "b")
        (result,) = results(folder / "b")
        dataset = board.visible.dataset
        assert dataset.ids.to_list() == ids
        assert [dataset.categories.ids[label] for label in dataset.labels] == truth
        assert (result["method"], read_manifest(entry_folders(board.path)[0]).team) == (name, team)
        assert result["item_accuracy"] == approx(1 - 1 / len(ids))
