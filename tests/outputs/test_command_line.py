import os
import re
import subprocess
import sys

import pytest
from typer.main import get_command

import taxoboard
from support import COMMAND, ROOT, as_json, invent, ok, refused, results, run
from taxoboard.cli.help import FLAGS_BY_PURPOSE
from taxoboard.cli.main import EXAMPLES, app


@pytest.mark.parametrize("command", [command.__name__ for command in EXAMPLES])
def test_each_commands_help_has_an_example(command):
    assert f"Example:\n    taxoboard {command}" in ok(command, "--help").out


@pytest.mark.parametrize("command", FLAGS_BY_PURPOSE)
def test_help_lists_every_flag_under_its_purpose_and_the_usual_ones_first(command):
    text = ok(command, "--help").out
    headings = re.findall(r"^(\w.*):$", text, re.MULTILINE)
    assert next(heading for heading in headings if heading != "Arguments") == "Usual options"
    assert re.findall(r"^  (--[\w-]+)", text.partition("Other options:")[2], re.MULTILINE) == ["--help"]
    parameters = get_command(app).commands[command].params
    flags = [each.opts[0] for each in parameters if each.param_type_name == "option"]
    assert sorted(re.findall(r"^  (--[\w-]+)", text, re.MULTILINE)) == sorted([*flags, "--help"])


def test_version_and_completion():
    assert ok("--version").out == f"taxoboard {taxoboard.__version__}\n"
    asking = {"_TAXOBOARD_COMPLETE": "complete_bash", "COMP_WORDS": "taxoboard sub", "COMP_CWORD": "1"}
    assert (
        subprocess.run(COMMAND, env=os.environ | asking, capture_output=True, text=True).stdout == "submit\n"
    )


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], {"numpy", "polars", "pydantic"}),
        (["withdraw", "m"], {"scipy", "jinja2", "taxoboard.leaderboard"}),
        (["score"], {"torch", "sklearn", "matplotlib", "pandas"}),
    ],
)
@pytest.mark.slow
def test_heavy_libraries_are_imported_only_where_needed(board, arguments, heavy):
    board.submit(invent(board), name="m")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments],
        cwd=board.path,
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "typer" in imported, imported & heavy) == (0, True, set())


def test_the_public_names():
    assert all(getattr(taxoboard, name).__name__ == name for name in taxoboard.__all__)
    assert not hasattr(taxoboard, "BoardFolder")


def test_the_json_keys_that_programs_rely_on(board):
    for seed, name in enumerate("ab"):
        board.submit(invent(board, seed=seed), name=name)
    keys = "method n_train trials rank accuracy sem top5 ordinary_similarity hierarchical_similarity"
    keys += " mistake_severity worst_tenth_error error_sd standard_error interval rank_range"
    keys += " originality credit"
    assert results(board.path)[0].keys() >= set(keys.split())
    comparison = as_json("compare", "a", "b", "--board", board.path)
    assert comparison.keys() >= {"difference", "standard_error", "p_value", "a_better", "b_better", "tied"}
    assert comparison["categories"][0].keys() >= {"category", "error_a", "error_b"}
    assert as_json("classsim", "a", "--board", board.path)["pairs"][0].keys() == {"a", "b", "classsim"}


def test_compare_takes_the_largest_experiment_that_both_entered(board):
    board.submit(invent(board), name="both")
    board.submit(
        {split: answers for split, answers in invent(board).items() if split.n_train == 2}, name="small"
    )
    assert as_json("compare", "both", "small", "--board", board.path)["n_train"] == 2
    assert "Choose from 2" in refused(board.path, "compare", "both", "small", "--n-train", 5)
    assert "Did you mean 'small'?" in refused(board.path, "compare", "both", "smal")


def test_an_empty_board_and_no_board(tmp_path, board):
    assert ok("score", "--board", board.path).out == "No submissions yet.\n"
    for command in ("classsim", "figures"):
        assert "no submissions yet" in refused(board.path, command)
    assert "is not a board" in run("score", "--board", tmp_path).err


@pytest.mark.slow
def test_the_demo_is_a_built_copy_of_the_repositorys_board(tmp_path):
    assert "index.html" in ok("demo", tmp_path / "demo").out
    assert results(tmp_path / "demo") == results(ROOT)
    assert "already a board" in run("demo", tmp_path / "demo").err
