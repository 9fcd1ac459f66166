"""Tables and figures for papers, and the site as files."""

import csv
import io
import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from pytest import approx

from support import (
    AWKWARD_NAMES,
    COMMAND,
    ROOT,
    as_json,
    awkward_zoo,
    invent,
    ok,
    refused,
    results,
    snapshot,
    write,
)
from taxoboard.core.formatting import percent
from taxoboard.leaderboard.standard_measures import MEASURES

ACCURACY = MEASURES["accuracy"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return awkward_zoo(tmp_path_factory.mktemp("awkward"), title="R&D_100%")


def printed(board, style, *command):
    return ok(*command, "--format", style, "--board", board.path).out


def test_figures_are_written_as_in_2007_and_halves_round_up():
    assert ACCURACY.text(0.3131, 0.0074) == "31.31 ± 0.74%"
    assert [percent(each) for each in (0.03125, -1e-9, None)] == ["3.13%", "0.00%", "–"]


def test_csv_has_the_figures_of_json_and_no_formula(awkward):
    rows = list(csv.DictReader(io.StringIO(printed(awkward, "csv", "score"))))
    for row, result in zip(rows, results(awkward.path), strict=True):
        assert row["method"] == result["method"].replace("=1", "'=1")
        assert [float(row[key]) for key in ("accuracy", "interval_low", "interval_high")] == [
            result["accuracy"],
            *result["interval"],
        ]
    by_category = list(csv.DictReader(io.StringIO(printed(awkward, "csv", "compare", "../x", "=1+1"))))
    expected = as_json("compare", "../x", "=1+1", "--board", awkward.path)["categories"]
    assert [float(row["error_a"]) for row in by_category] == approx([each["error_a"] for each in expected])


def test_markdown_and_the_terminal_keep_names_as_text(awkward):
    markdown, best = printed(awkward, "markdown", "score"), results(awkward.path)[0]
    assert r"| \$x^2\$ \| \*y\* |" in markdown
    assert r"\<script\>" in markdown
    assert f"| **{ACCURACY.text(best['accuracy'], best['sem'])}** |" in markdown
    assert all(name in printed(awkward, "table", "score") for name in AWKWARD_NAMES)


def test_latex_escapes_names_and_sets_the_best_in_bold(awkward):
    latex, best = printed(awkward, "latex", "score"), results(awkward.path)[0]
    for part in (
        r"a\_b \& 50\%",
        r"\$x\textasciicircum{}2\$ \textbar{} {*}y{*}",
        r"R\&D\_100\%",
        r"\toprule",
    ):
        assert part in latex
    assert rf"\textbf{{{100 * best['accuracy']:.2f} $\pm$" in latex


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.slow
def test_figures_in_three_formats_with_names_as_text(awkward, tmp_path):
    files = awkward.figures(tmp_path / "one", methods=["$x^2$ | *y*", "_[a]{b}"])
    of_categories = ("categories", "scatter", "confusions", "classsim", "costs")
    starts = {".svg": b"<?xml", ".pdf": b"%PDF", ".png": b"\x89PNG"}
    assert {path.name for path in files} == {
        stem + ending
        for stem in (*of_categories, "scores", "learning-curves", "tree", "levels")
        for ending in starts
    }
    assert all(path.read_bytes().startswith(starts[path.suffix]) for path in files)
    curves = (tmp_path / "one" / "learning-curves.svg").read_text(encoding="utf-8")
    assert set(ElementTree.fromstring(curves).itertext()) >= set(AWKWARD_NAMES)
    awkward.figures(tmp_path / "two", methods=["$x^2$ | *y*", "_[a]{b}"])
    assert snapshot(tmp_path / "one") == snapshot(tmp_path / "two")


@pytest.mark.slow
def test_two_builds_are_identical_wherever_the_board_lies(awkward, tmp_path):
    for seed in "12":
        copy = shutil.copytree(awkward.path, tmp_path / f"copy{seed}")
        subprocess.run(
            [*COMMAND, "build", "--out", tmp_path / seed],
            cwd=copy,
            env=os.environ | {"PYTHONHASHSEED": seed},
            check=True,
        )
    assert snapshot(tmp_path / "1") == snapshot(tmp_path / "2")
    assert json.loads((tmp_path / "1" / "results.json").read_text()) == as_json(
        "score", "--board", awkward.path
    )


def test_a_build_touches_nobody_elses_files(board, tmp_path):
    mine = [write(tmp_path / "out" / name, "mine") for name in ("notes.txt", "data/mine.js", "index.html")]
    assert "'index.html', which would be overwritten" in refused(
        board.path, "build", "--out", tmp_path / "out"
    )
    mine.pop().unlink()
    board.submit(invent(board), name="m")
    board.build(tmp_path / "out")
    board.withdraw("m")
    board.build(tmp_path / "out")
    assert [path.read_text() for path in mine] == ["mine"] * 2
    assert sorted(path.name for path in (tmp_path / "out" / "data").iterdir()) == ["board.js", "mine.js"]


def test_the_table_of_measures_reaches_every_output(awkward, tmp_path):
    leaderboard = awkward.score()
    about = (awkward.build(tmp_path).parent / "about.html").read_text(encoding="utf-8")
    header = printed(awkward, "csv", "score").partition("\n")[0].split(",")
    assert set(MEASURES) <= set(header) & set(leaderboard.to_frame().columns) & set(results(awkward.path)[0])
    for key, measure in MEASURES.items():
        scores = [getattr(result, key) for result in leaderboard.results]
        is_used = any(scores) if key == "coarse_share" else any(score is not None for score in scores)
        assert (f">{measure.title}<" in about) == is_used
        assert f"`{key}`" in (ROOT / "docs" / "measures.md").read_text(encoding="utf-8")
        if (value := getattr(leaderboard.results[0], key)) is not None:
            assert measure.text(value).removesuffix("%") in leaderboard.to_latex(columns=[key])
