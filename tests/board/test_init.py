from collections import Counter

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from support import (
    as_rows,
    fixed_board,
    invent,
    ok,
    read_rows,
    refused,
    results,
    run,
    snapshot,
    write,
    write_rows,
    zoo,
)
from taxoboard import Board, TaxoboardError
from taxoboard.board.folder import BoardFolder


def lists(board):
    return [(split.n_train, split.trial, split.train_ids, split.test_ids) for split in board.splits()]


def test_the_default_is_the_protocol_of_2007(tmp_path):
    labels = write_rows(
        tmp_path / "l.csv", [("id", "label"), *((f"{name}{n}", name) for name in "abc" for n in range(80))]
    )
    splits = Board.init(tmp_path / "b", labels=labels).splits()
    assert [(split.n_train, split.trial) for split in splits] == [
        (n, t) for n in (5, 10, 20, 50) for t in range(1, 11)
    ]
    assert len({split.test_ids for split in splits}) == 40
    for split in splits:
        assert Counter(item[0] for item in split.train_ids) == dict.fromkeys("abc", split.n_train)
        assert Counter(item[0] for item in split.test_ids) == dict.fromkeys("abc", 25)
        assert not set(split.train_ids) & set(split.test_ids)
        assert [split.categories[label] for label in split.train_labels] == [
            item[0] for item in split.train_ids
        ]


def test_the_seed_decides_the_splits(tmp_path):
    first, again, other = (lists(zoo(tmp_path / str(n), seed=seed)) for n, seed in enumerate((1, 1, 2)))
    assert first == again != other


def test_an_image_folder(tmp_path):
    for name in (
        "c10/1.JPG",
        "c10/deep/2.png",
        "c2/1.png",
        "c2/.hidden.png",
        "clutter/1.png",
        ".cache/1.png",
    ):
        (tmp_path / "images" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (4, 4)).save(tmp_path / "images" / name)
    write(tmp_path / "images" / "c2" / "Thumbs.db", "")
    board = Board.init(tmp_path / "b", images=tmp_path / "images", exclude=["clutter"], fixed=True)
    assert (board.categories, board.splits()[0].test_ids) == (
        ("c10", "c2"),
        ("c10/1.JPG", "c10/deep/2.png", "c2/1.png"),
    )
    image, label = board.splits()[0].dataset(tmp_path / "images", "test")[0]
    assert (image.mode, label) == ("RGB", -1)


@pytest.mark.parametrize(
    ("labels", "order"),
    [([10, 2, "2.0", 1], ("1", "2", "10")), (["c10", "c2"], ("c10", "c2")), (["010", "002"], ("002", "010"))],
)
def test_only_numbers_sort_as_numbers(tmp_path, labels, order):
    assert fixed_board(tmp_path, labels).categories == order


@pytest.mark.parametrize(
    "text",
    [
        "x,target\ny,b\nz,target",
        "Class;File name\ntarget;x\nb;y\ntarget;z",
        "My labels\n\n,id,label\n0,x,target\n1,y,b\n2,z,target\n3,z,target",
    ],
)
def test_labels_as_people_save_them(tmp_path, text):
    board = Board.init(tmp_path / "b", labels=write(tmp_path / "l.csv", text), fixed=True)
    assert board.submit({"x": "target", "y": "b", "z": "target"}, name="m").accuracy == {None: 1}


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("id,label\nx,a\ny,b\nx,b", ["--fixed"], "line 2 and line 4 give 'x' different labels"),
        ("id,label\nx,a\ny,\nz,b", ["--fixed"], "line 3 has no label"),
        ('id,label\nx,a\ny,"b\nz,b', ["--fixed"], "quote left open"),
        ("Bild,Art\nu,a\nv,a\nw,a\nx,b\ny,b\nz,b", ["--fixed"], "could be a header"),
        ("id,label\nx,Cat\ny,cat", ["--fixed"], "'Cat' and 'cat' look like one"),
        ("id,label\nx,a\ny,a", ["--fixed"], "two categories or more"),
        ("id,label\nx,a\ny,b", ["--fixed", "--exclude", "bb"], "Did you mean 'b'?"),
        ("id,label\nx,a\ny,b", ["--fixed", "--trials", "3"], "Give one"),
        ("id,label\nx,a\ny,b", ["--n-train", "0"], "greater than 0"),
        ("id,label\nx,a\ny,b", [], "fewer than the 75 items"),
    ],
)
def test_faulty_input_makes_no_board(tmp_path, text, flags, message):
    output = run("init", tmp_path / "b", "--labels", write(tmp_path / "l.csv", text), *flags)
    assert (output.status, (tmp_path / "b").exists()) == (2, False)
    assert message in output.err


def test_a_small_category_may_be_tested_on_what_it_has_left(tmp_path):
    labels = write_rows(
        tmp_path / "l.csv",
        [("id", "label"), *((f"{name}{n}", name) for n, name in enumerate("a" * 9 + "b" * 4))],
    )
    with pytest.raises(TaxoboardError, match=r"'b'.*--allow-fewer"):
        Board.init(tmp_path / "b", labels=labels, n_train=[3], n_test=5)
    board = Board.init(tmp_path / "b", labels=labels, n_train=[3], n_test=5, allow_fewer=True)
    assert Counter(item[0] for item in board.splits()[0].test_ids) == {"a": 5, "b": 1}


@pytest.mark.parametrize("fixed", [False, True])
def test_a_kit_has_the_splits_and_a_valid_sample(tmp_path, fixed):
    board = zoo(tmp_path, fixed=fixed)
    kit = board.kit(tmp_path / "kit")
    assert list(read_rows(kit / "splits.csv")[0]) == ["n_train", "trial", "role", "id", "label"]
    assert lists(Board.init(tmp_path / "again", splits=kit / "splits.csv")) == lists(board)
    ok("submit", kit / "sample-submission.csv", "--board", board.path)
    assert results(board.path)[0]["accuracy"] == approx(1 / 7)


def test_the_kit_of_a_board_for_matrices(tmp_path):
    board = Board.init(tmp_path / "b", classes=write(tmp_path / "c.txt", "table\nsea lion\n\nimage\n"))
    assert board.categories == ("table", "sea lion", "image")
    ok("submit", board.kit(tmp_path / "kit") / "sample-submission", "--board", board.path)
    assert [result["accuracy"] for result in results(board.path)] == approx([1 / 3] * 4)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,1,train,x\n1,1,test,x\n1,1,test,y", "both trains and tests on 'x'"),
        ("1,1,test,x\n1,3,test,y", "trial 2 has no test items"),
        ("1,1,spare,x", "line 2: the role is 'spare'"),
        ("1,1,test,q", "line 2: 1 id matching no single item: 'q'"),
    ],
)
def test_faulty_splits(tmp_path, rows, message):
    with pytest.raises(TaxoboardError, match=message):
        Board.init(
            tmp_path / "b",
            labels=write(tmp_path / "l.csv", "id,label\nx,a\ny,b"),
            splits=write(tmp_path / "s.csv", f"n_train,trial,role,id\n{rows}"),
        )


def test_init_refuses_a_board_and_keeps_other_files(tmp_path):
    write(tmp_path / "board" / ".gitignore", "mine")
    board = zoo(tmp_path)
    assert (board.path / ".gitignore").read_text().startswith("mine\n")
    before = snapshot(board.path)
    assert "already a board" in run("init", board.path, "--classes", tmp_path / "classes.txt").err
    assert snapshot(board.path) == before


def test_a_corrected_label_keeps_every_submission(tmp_path):
    board = fixed_board(tmp_path, "aabb")
    board.submit(list("abbb"), name="m")
    assert (
        "Changed 1 label"
        in ok("relabel", write(tmp_path / "fix.csv", "id,label\ni1,b\ni2,b"), "--board", board.path).out
    )
    assert results(board.path)[0]["accuracy"] == 1
    write(board.path / "protocol" / "labels.csv", "id,label\ni3,a\ni2,b\ni1,b\ni0,a")
    assert results(board.path)[0]["accuracy"] == 0.75
    assert "'i9'" in refused(board.path, "relabel", write(tmp_path / "fix.csv", "id,label\ni9,b"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 3", "format: 4", "Upgrade Taxoboard"),
        ("title: board", "titel: board", "line 2: 'titel' is not a setting. Did you mean 'title'?"),
        ("title: board", "title: a: b", "line 2: mapping values"),
        ("  half_steps: interpolate", "  half_steps: nearest", "line 28: costs.half_steps"),
        ("    3: 2", "    3: 0.1", "costs must not fall"),
    ],
)
def test_a_mistake_in_the_settings_is_told_with_its_line(board, old, new, message):
    write(board.path / "board.yaml", (board.path / "board.yaml").read_text().replace(old, new))
    assert message in refused(board.path, "score")


def test_settings_as_notepad_saves_them(tmp_path, board):
    ok("submit", write_rows(tmp_path / "p.csv", as_rows(invent(board))), "--board", board.path)
    before = results(board.path)
    for path in board.path.rglob("*.yaml"):
        path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-16"))
    assert results(board.path) == before


def test_the_caltech_preset_with_no_data_takes_the_entries_of_2007(tmp_path):
    ok("init", tmp_path / "b", "--preset", "caltech256")
    np.savetxt(tmp_path / "conf20.dat", (np.eye(256) + np.roll(np.eye(256), 1, axis=1)) / 2, "%.4f")
    ok("submit", tmp_path / "conf20.dat", "--name", "m", "--board", tmp_path / "b")
    assert [(each["n_train"], each["accuracy"]) for each in results(tmp_path / "b")] == [(20, 0.5)]
    board = BoardFolder(tmp_path / "b")
    griffin, place = board.hierarchy.trees[0], board.visible.categories.names.index
    pairs = np.array([[place("duck"), place("goose")], [place("boom box"), place("breadmaker")]])
    assert (griffin.edges_between(*pairs.T) / 2).tolist() == [1, 2]


def test_the_caltech_preset_leaves_out_the_clutter_folder(tmp_path):
    for category in [*Board.init(tmp_path / "a", preset="caltech256").categories, "257.clutter"]:
        write(tmp_path / "images" / category / "1.jpg", "")
    assert (
        "256 categories, 256 items"
        in ok(
            "init", tmp_path / "b", "--preset", "caltech256", "--images", tmp_path / "images", "--fixed"
        ).out
    )


@pytest.mark.parametrize(
    ("name", "text", "labels"),
    [
        ("c.txt", "leaf\nstem\nroot", "0 1 2"),
        ("c.txt", "# my classes\nleaf\nstem\nroot", "1 2 3"),
        ("c.csv", "0\nleaf\nstem\nroot", "leaf stem root"),
        ("c.csv", "name,index\nstem,1\nleaf,0\nroot,2", "0 1 2"),
        ("c.csv", "index,species\n1,leaf\n2,stem\n3,root", "1 2 3"),
        ("c.json", '{"stem": 1, "leaf": 0, "root": 2}', "0 1 2"),
    ],
)
def test_class_lists_as_people_save_them(tmp_path, name, text, labels):
    listed = write_rows(tmp_path / "l.csv", [("id", "label"), *zip("xyz", labels.split(), strict=True)])
    board = Board.init(tmp_path / "b", labels=listed, classes=write(tmp_path / name, text), fixed=True)
    assert BoardFolder(board.path).visible.categories.names == ("leaf", "stem", "root")
    assert board.submit(["leaf", "stem", "root"], name="m").accuracy == {None: 1}
