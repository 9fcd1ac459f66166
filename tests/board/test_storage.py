"""Names, damage, and boards stored by earlier releases."""

import copy
import hashlib
import io
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from pytest import approx

from challenges import released
from support import AWKWARD_NAMES, ROOT, as_json, invent, ok, read_rows, refused, results, write, zoo
from taxoboard import Board, Suite, TaxoboardError
from taxoboard.board.folder import BoardFolder
from taxoboard.core.names import folder_name


def test_every_name_has_a_folder_of_its_own_inside_submissions(board):
    names = [
        *AWKWARD_NAMES,
        "resnet",
        "ResNet",
        "a/b",
        "a b",
        "a-b",
        folder_name("a b"),
        "con",
        "no",
        "007",
        ".",
    ]
    for name in names:
        board.submit(invent(board), name=name)
    folders = [path.name for path in (board.path / "submissions").iterdir()]
    assert len({folder.casefold() for folder in folders}) == len(names)
    assert {result["method"] for result in results(board.path)} == set(names)
    for name in names:
        ok("withdraw", name, "--board", board.path)
    assert results(board.path) == []


def test_nothing_is_overwritten_without_replace(tmp_path, board):
    board.submit(invent(board, skill=1), name="m")
    with pytest.raises(TaxoboardError, match="--replace"):
        board.submit(invent(board, skill=0), name="m")
    assert results(board.path)[0]["accuracy"] == approx(1)
    board.submit(invent(board, skill=0), name="m", replace=True)
    assert results(board.path)[0]["accuracy"] == 0
    assert len(list((board.path / "submissions" / "m").iterdir())) == 2
    assert "Did you mean 'm'?" in refused(board.path, "withdraw", "mm")
    assert "no method is called" in refused(board.path, "withdraw", "..")


@pytest.mark.parametrize(
    "about", [{"url": "javascript:alert(1)"}, {"url": "//x.org"}, {"name": " "}, {"name": "a\nb"}]
)
def test_a_link_or_name_that_will_not_do(board, about):
    with pytest.raises(TaxoboardError, match=r"not a web link|will not do"):
        board.submit(invent(board), **{"name": "m"} | about)


def data_file(folder):
    return next(folder.glob("*.npz"))


def edit_manifest(folder, **changes):
    manifest = folder / "submission.yaml"
    write(manifest, yaml.safe_dump(yaml.safe_load(manifest.read_text()) | changes))


def forge(folder, **arrays):
    """Other arrays under a hash that matches, as a pull request could hold."""
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    digest = hashlib.sha256(buffer.getvalue()).hexdigest()
    (folder / f"predictions-{digest[:12]}.npz").write_bytes(buffer.getvalue())
    edit_manifest(folder, predictions_sha256=digest)


DAMAGE = {
    "does not match its hash": lambda folder: data_file(folder).write_bytes(
        data_file(folder).read_bytes()[:-1]
    ),
    "is missing": lambda folder: data_file(folder).unlink(),
    "has no submission.yaml": lambda folder: (folder / "submission.yaml").unlink(),
    "Upgrade Taxoboard": lambda folder: edit_manifest(folder, format=4),
    "not a web link": lambda folder: edit_manifest(folder, url="javascript:alert(1)"),
    "belongs in a folder called good": lambda folder: edit_manifest(folder, name="good"),
    "not categories": lambda folder: forge(folder, ranked_2=np.full((84, 1), 7)),
    "not one answer for each": lambda folder: forge(folder, ranked_2=np.zeros((83, 1), int)),
    "do not sum to 1": lambda folder: forge(folder, cells_2=np.zeros((3, 2), int), rates_2=np.ones(2)),
    "cannot be read": lambda folder: forge(folder, ranked_2=np.array([print])),
}


@pytest.mark.parametrize("fault", DAMAGE)
def test_a_damaged_submission_is_listed_and_the_rest_is_built(board, fault):
    for name in ("good", "bad"):
        board.submit(invent(board), name=name)
    ok("check", "--board", board.path)
    DAMAGE[fault](board.path / "submissions" / "bad")
    assert fault in refused(board.path, "check")
    scored = as_json("score", "--board", board.path)
    assert ({each["method"] for each in scored["results"]}, scored["invalid"][0]["folder"]) == (
        {"good"},
        "bad",
    )
    page = board.build().read_text(encoding="utf-8")
    assert fault in page
    assert str(board.path) not in page
    board.submit(invent(board), name="bad", replace=True)
    ok("check", "--board", board.path)


def test_a_submission_made_for_other_splits(tmp_path, board):
    other = zoo(tmp_path / "other", seed=1)
    other.submit(invent(other), name="m")
    shutil.copytree(other.path / "submissions", board.path / "submissions")
    assert "made for other splits" in refused(board.path, "check")


def test_reordered_categories_do_not_rescore_silently(board):
    board.submit(invent(board), name="m")
    path = board.path / "protocol" / "categories.csv"
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    write(path, "\n".join([header, *rows[::-1]]))
    assert "made for other splits or categories" in refused(board.path, "check")


@pytest.mark.parametrize(
    "name",
    [
        "format-1/open",
        "format-1/hidden",
        "format-2/runs",
        "format-2/course",
        "format-2/suite/both",
        "format-3/folds",
        "format-3/course",
        "format-3/suite/tree",
        "format-3/suite/both",
    ],
)
def test_boards_of_every_format_open_whole(name, monkeypatch):
    """These boards are never made again: every release must read them as they are."""
    folder = Path(__file__).parent
    monkeypatch.setenv("TAXOBOARD_KEY", (folder / "format-1" / "test-key.txt").read_text())
    ok("check", "--board", folder / name)
    expected = json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
    for result in expected:
        result.pop("ranking_standard_error", None)  # it is worked out afresh, by today's formula
    found = results(folder / name)
    assert [{key: each[key] for key in expected[0]} for each in found] == [approx(each) for each in expected]


def test_the_repositorys_board_is_whole_and_has_all_three_costs():
    Board(ROOT).check()
    leaderboard = Board(ROOT).score()
    assert {"correlation", "nearest-neighbour"} <= {result.method for result in leaderboard.results}
    assert all(len(result.trial_accuracies) == 10 and result.sem > 0 for result in leaderboard.results)
    everyone = np.arange(100)
    for tree in BoardFolder(ROOT).hierarchy.trees:
        assert set(np.unique(tree.edges_between(everyone[:, None], everyone[None, :]) / 2)) >= {1, 2, 3}


def test_a_board_sees_every_change_to_its_folder(tmp_path):
    board = Board.init(tmp_path, labels=["a", "a", "b", "b"], fixed=True)
    assert board.submit(["a", "b", "b", "b"], name="m").accuracy == {None: 0.75}
    write(tmp_path / "protocol" / "labels.csv", "id,label\n0,a\n1,b\n2,b\n3,b\n")
    assert board.score().results[0].accuracy == 1


def test_a_board_of_format_1_stays_so_and_its_new_entries_are_of_the_current_format(tmp_path):
    board = Board(shutil.copytree(Path(__file__).parent / "format-1" / "misread", tmp_path / "b"))
    board.submit([0, 0, 1, 1], name="labels")
    board.submit(np.array([0.1, 0.2, 0.9, 0.8]), name="probabilities")
    files = ["board.yaml", "submissions/labels/submission.yaml", "submissions/probabilities/submission.yaml"]
    assert [yaml.safe_load((board.path / name).read_bytes())["format"] for name in files] == [1, 3, 3]
    assert board.score(rank_by="brier").results[0].brier == approx(0.05)


@pytest.mark.parametrize(
    "name",
    [
        "format-1/open",
        "format-1/hidden",
        "format-1/misread",
        "format-2/runs",
        "format-2/course",
        "format-2/suite/clean",
        "format-2/suite/noisy",
        "format-3/course",
        "format-3/suite/tree",
    ],
)
def test_an_old_board_takes_new_teams_entries_and_picks(tmp_path, monkeypatch, name):
    board = released(name, tmp_path, monkeypatch)
    settings = board.path / "board.yaml"
    write(settings, settings.read_text(encoding="utf-8").replace("challenge: closed", "challenge: open"))
    before = {(result.method, result.n_train): result.accuracy for result in board.score().results}
    old_teams = board.team_names

    token = board.add_team("Newts")
    board.submit(board.kit(tmp_path / "kit") / "sample-submission.csv", name="new", token=token)
    board.pick("Newts", "new")

    board.check()
    assert board.team_names == (*old_teams, "Newts")
    assert [(entry.name, entry.picked) for entry in board.team_status("Newts").entries] == [("new", True)]
    after = {(result.method, result.n_train): result.accuracy for result in board.score().results}
    assert {key: score for key, score in after.items() if key[0] != "new"} == before
    assert yaml.safe_load(settings.read_bytes())["format"] > 1  # version 1.0 would pass over the teams


def test_teams_of_format_2_keep_their_keys_and_picks_when_they_are_written_again(tmp_path, monkeypatch):
    board = released("format-2/course", tmp_path, monkeypatch)
    old = yaml.safe_load((board.path / "teams.yaml").read_bytes())
    record = read_rows(board.path / "attempts" / "attempts.csv")
    board.add_team("Newts")
    new = yaml.safe_load((board.path / "teams.yaml").read_bytes())
    for team in old["teams"]:
        team["public_key"] = team.pop("token_hash")
    assert (new["format"], new["teams"][:-1]) == (3, old["teams"])

    board.submit(board.kit(tmp_path / "kit") / "sample-submission.csv", name="new", team="Newts")
    *earlier, added = read_rows(board.path / "attempts" / "attempts.csv")
    assert [{column: row[column] for column in record[0]} for row in earlier] == record
    assert added["team"] == "Newts"


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_is_of_the_same_kind_whatever_the_current_folder(tmp_path, monkeypatch, duplicate):
    boards = [Board.init(tmp_path / name, labels=["x", "y"], fixed=True) for name in "ab"]
    suite = Suite.create(tmp_path / "suite", boards)
    monkeypatch.chdir(suite.path)
    assert type(duplicate(boards[0])) is Board
    assert duplicate(boards[0]).categories == ("x", "y")
    monkeypatch.chdir(boards[0].path)
    assert list(duplicate(suite).boards) == ["a", "b"]


def test_a_pickled_board_holds_no_secret(tmp_path):
    board = Board.init(tmp_path, labels=["x", "y"] * 5, fixed=True, hidden=True)
    board.reveal()
    assert (tmp_path / "private" / "key").read_bytes().strip() not in pickle.dumps(board)


def test_an_entry_is_withdrawn_by_a_team_that_is_not_registered(board):
    board.submit(invent(board), name="m", team="Owls")
    board.submit(invent(board), name="nobody's")
    assert "'m' is a method of 'Owls', not of 'Bats'" in refused(
        board.path, "withdraw", "m", "--team", "Bats"
    )
    assert "is a method of no team" in refused(board.path, "withdraw", "nobody's", "--team", "Owls")
    assert "Did you mean 'm'?" in refused(board.path, "withdraw", "mm", "--team", "Owls")
    board.withdraw("m", team="Owls")
    assert {result["method"] for result in results(board.path)} == {"nobody's"}


@pytest.mark.parametrize("separator", [";", "\t", ", "])
def test_texts_and_slices_may_be_saved_again_by_a_spreadsheet(tmp_path, separator):
    labels = {"id": ["a", "b", "c", "d"], "label": ["x", "y"] * 2, "Shift": ["id", "id", "ood", "ood"]}
    texts = ["one", "two", "three", "four"]
    board = Board.init(tmp_path / "b", labels=labels, slices="Shift", texts=texts, fixed=True)
    board.submit(["x", "x", "y", "y"], name="m")
    before = board.items(where={"Shift": "ood"}).select("id", "text").rows()
    for name in ("texts.csv", "slices.csv"):
        path = board.path / "protocol" / name
        write(path, path.read_text().replace("id,", "ID,", 1).replace(",", separator))
    assert board.items(where={"Shift": "ood"}).select("id", "text").rows() == before
    assert before == [("c", "three"), ("d", "four")]

    write(board.path / "protocol" / "texts.csv", "My texts\nid\n")
    assert "texts.csv: its first line must be the header" in refused(board.path, "score")


def test_a_challenge_without_its_hidden_file_does_not_open_even_to_withdraw(tmp_path):
    board = Board.init(tmp_path / "b", labels=["x", "y"] * 5, fixed=True, hidden=True)
    board.submit(["x"] * 10, name="m")
    (board.path / "protocol" / "hidden.enc").unlink()
    with pytest.raises(TaxoboardError, match="one of the two is missing"):
        Board(board.path)
    assert "one of the two is missing" in refused(board.path, "withdraw", "m")
