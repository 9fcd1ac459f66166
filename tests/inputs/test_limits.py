"""Files that ask too much of the machine. benchmarks/ measures how soon they are refused."""

import zipfile

import pytest

from oversized import SUBMISSIONS, TREES
from support import fixed_board, ok, refused, results, run, write

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", SUBMISSIONS)
def test_a_submission_past_a_limit_is_refused(tmp_path, name):
    SUBMISSIONS[name](tmp_path / name)
    assert "over the limit" in refused(fixed_board(tmp_path, "ab").path, "submit", tmp_path / name)


@pytest.mark.parametrize("name", TREES)
def test_a_tree_past_a_limit_is_refused(tmp_path, name):
    output = run(
        "init",
        tmp_path / "b",
        "--classes",
        write(tmp_path / "c.txt", "a\nb"),
        "--taxonomy",
        write(tmp_path / name, TREES[name]),
    )
    assert output.status == 2
    assert "over the limit" in output.err


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    board = fixed_board(tmp_path, "ab")
    with zipfile.ZipFile(tmp_path / "p.zip", "w") as archive:
        archive.writestr("../" * 20 + str(tmp_path / "climbed.csv"), "id,predicted\ni0,a")
        archive.writestr(zipfile.ZipInfo(str(tmp_path / "absolute.csv")), "id,predicted\ni1,b")
    ok("submit", tmp_path / "p.zip", "--board", board.path)
    assert results(board.path)[0]["accuracy"] == 1
    assert [path.name for path in tmp_path.glob("*.csv")] == ["labels.csv"]
