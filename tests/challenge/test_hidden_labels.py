import shutil
from collections import Counter

import numpy as np
import polars as pl
import pytest
from PIL import Image
from pytest import approx

from support import (
    as_json,
    close_challenge,
    ok,
    read_rows,
    refused,
    results,
    run,
    snapshot,
    write_rows,
)
from taxoboard import Board, TaxoboardError
from taxoboard.board.folder import BoardFolder

pytestmark = pytest.mark.slow

KINDS = {"ant": "jpg", "bee": "png", "cow": "bmp"}


@pytest.fixture
def images(tmp_path):
    rng = np.random.default_rng(0)
    for kind, ending in KINDS.items():
        (tmp_path / "images" / kind).mkdir(parents=True)
        for n in range(30):
            exif = Image.Exif()
            exif[270] = f"described as {kind}"
            pixels = rng.integers(256, size=(8, 8, 3), dtype=np.uint8)
            Image.fromarray(pixels).save(
                tmp_path / "images" / kind / f"{kind}-photo-{n:02}.{ending}", exif=exif
            )
    return tmp_path / "images"


@pytest.fixture
def challenge(tmp_path, images):
    return Board.init(tmp_path / "board", images=images, hidden=True, n_train=[2, 5], n_test=20, trials=2)


def secrets(board):
    return BoardFolder(board.path).secrets


def enter(board, name, right_on):
    """A method that is right on one share and wrong on the other."""
    wrong = {"ant": "bee", "bee": "cow", "cow": "ant"}
    answers = {
        item: label if public == (right_on == "public") else wrong[label]
        for item, _, label, public in secrets(board).iter_rows()
    }
    return board.submit(dict.fromkeys(board.splits(), answers), name=name)


def test_test_items_are_set_aside_under_shuffled_opaque_ids(tmp_path, images, challenge):
    hidden, splits = secrets(challenge), challenge.splits()
    assert {split.test_ids for split in splits} == {tuple(hidden["id"])}
    assert not set(hidden["original"]) & {item for split in splits for item in split.train_ids}
    assert Counter(hidden.filter("public")["label"]) == dict.fromkeys(KINDS, 8)
    assert (hidden["label"] != hidden["label"].shift()).sum() > 10
    assert (hidden["public"] != hidden["public"].shift()).sum() > 10
    same_seed = Board.init(
        tmp_path / "again", images=images, hidden=True, n_train=[2, 5], n_test=20, trials=2
    )
    assert secrets(same_seed)["original"].to_list() != hidden["original"].to_list()
    assert (challenge.path / "private" / "key").stat().st_mode & 0o077 == 0


def test_open_scores_come_from_the_public_share_and_final_ones_from_the_rest(challenge):
    assert enter(challenge, "overfitted", "public").accuracy == approx({2: 1, 5: 1})
    enter(challenge, "honest", "final")
    assert [
        (each["method"], each["accuracy"], each["public_rank"]) for each in results(challenge.path)[:2]
    ] == [("overfitted", 1, None), ("honest", 0, None)]
    close_challenge(challenge)
    assert [
        (each["method"], each["accuracy"], each["public_rank"]) for each in results(challenge.path)[:2]
    ] == [("honest", approx(1), 2), ("overfitted", 0, 1)]
    assert "up 1" in challenge.build().read_text(encoding="utf-8")


def test_the_final_labels_change_nothing_that_is_public(tmp_path, images, challenge):
    enter(challenge, "a", "public")
    sample = challenge.kit(tmp_path / "kit") / "sample-submission.csv"

    def everything_public(folder):
        told = run("submit", sample, "--replace", "--board", challenge.path)
        challenge.build(folder / "site", images=images)
        challenge.kit(folder / "kit", images=images)
        challenge.figures(folder / "figures")
        commands = (["score"], ["compare", "a", "sample-submission"], ["classsim"])
        return snapshot(folder), told, [as_json(*command, "--board", challenge.path) for command in commands]

    before, hidden = everything_public(tmp_path / "before"), secrets(challenge)
    final = hidden.filter(~pl.col("public"))
    all_ants = [("id", "label"), *((name, "ant") for name in final["original"])]
    assert challenge.relabel(write_rows(tmp_path / "fix.csv", all_ants)).relabelled == 24
    assert everything_public(tmp_path / "after") == before

    committed = {
        name: data for name, data in snapshot(challenge.path).items() if not name.startswith("private")
    }
    for name, data in (before[0] | committed).items():
        assert not any(original.split("/")[1][:-4] in f"{name} {data}" for original in hidden["original"])
    assert {
        row["label"] for row in read_rows(tmp_path / "before" / "kit" / "splits.csv") if row["role"] == "test"
    } == {""}
    site_data = [data for name, data in before[0].items() if name.startswith("site/data")]
    assert site_data
    assert not any(b"hidden-" in data for data in site_data)
    close_challenge(challenge)
    assert results(challenge.path)[0]["accuracy"] == approx(1)  # every final item is now an ant


def test_the_kits_test_images_are_bare_pixels(tmp_path, images, challenge):
    kit = challenge.kit(tmp_path / "kit", images=images) / "images"
    for item, original in secrets(challenge).select("id", "original").iter_rows():
        with Image.open(kit / item) as copy, Image.open(images / original) as source:
            assert (copy.format, copy.info, copy.tobytes()) == ("PNG", {}, source.tobytes())
    assert len({path.stat().st_mtime for path in kit.glob("*.png")}) == 1
    assert len(challenge.splits()[0].dataset(kit, "train")[0]) == 2


def test_without_the_key(tmp_path, images, challenge, monkeypatch):
    key = (challenge.path / "private" / "key").read_text()
    shutil.rmtree(challenge.path / "private")
    ok("kit", tmp_path / "kit", "--board", challenge.path)
    assert (
        "accuracy"
        not in ok(
            "submit", tmp_path / "kit" / "sample-submission.csv", "--name", "m", "--board", challenge.path
        ).out
    )
    ok("check", "--board", challenge.path)
    for command in (
        ["score"],
        ["build"],
        ["reveal"],
        ["classsim"],
        ["compare", "m", "m"],
        ["kit", tmp_path / "k", "--images", images],
    ):
        assert "TAXOBOARD_KEY" in refused(challenge.path, *command)
    monkeypatch.setenv("TAXOBOARD_KEY", key[::-1])
    assert "does not open it" in refused(challenge.path, "score")
    monkeypatch.setenv("TAXOBOARD_KEY", key)
    assert results(challenge.path)[0]["accuracy"] == approx(1 / 3)
    assert ok("reveal", "--board", challenge.path).out.count("-photo-") == 60


def test_matrices_are_refused(challenge):
    with pytest.raises(TaxoboardError, match="labels are hidden"):
        challenge.submit(np.eye(3), name="m", n_train=2)


def test_a_fixed_board_hides_every_item(tmp_path, images):
    board = Board.init(tmp_path / "fixed", images=images, hidden=True, fixed=True, public_share=0.1)
    assert (secrets(board).height, secrets(board)["public"].sum()) == (90, 9)
    assert read_rows(board.path / "protocol" / "labels.csv") == []
    assert enter(board, "m", "public").accuracy == {None: approx(1)}


def test_supplied_splits_that_leak_are_refused(tmp_path, images):
    public = Board.init(tmp_path / "public", images=images, n_train=[5], n_test=20).kit(tmp_path / "kit")
    with pytest.raises(TaxoboardError, match="the splits leak"):
        Board.init(tmp_path / "b", images=images, splits=public / "splits.csv", hidden=True)
    one_trial = [row.values() for row in read_rows(public / "splits.csv") if row["trial"] == "1"]
    splits = write_rows(tmp_path / "s.csv", [("n_train", "trial", "role", "id", "label"), *one_trial])
    assert secrets(Board.init(tmp_path / "b", images=images, splits=splits, hidden=True)).height == 60
