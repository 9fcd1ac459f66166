"""While a challenge is open, nothing public depends on the labels but through overall figures."""

import json
import os
import shutil

import polars as pl
import pytest

from challenges import KINDS, answers, as_csv, course, served, set_in
from support import close_challenge, refused, snapshot
from taxoboard import Board


@pytest.mark.slow
def test_the_site_and_the_replies_are_the_same_after_labels_change(tmp_path):
    board = course(tmp_path)
    token = board.add_team("Owls")
    hidden = board.reveal()
    public = {kind: hidden.filter(public=True, label=kind)["id"].to_list() for kind in KINDS}
    (ant, other_ant, *_), bee, cow = public["ant"], public["bee"][0], public["cow"][0]
    given = dict(hidden.select("id", "label").iter_rows()) | {ant: "bee", other_ant: "bee", bee: "cow"}
    # Two pairs swap their labels. That makes one answer right, and another wrong.
    change = {ant: "bee", bee: "ant", other_ant: "cow", cow: "ant"}
    change |= dict.fromkeys(hidden.filter(~pl.col("public"))["id"], "cow")
    board.submit(given, name="m", team="Owls")
    board.submit(dict.fromkeys(given, "cow"), name="constant", team="Owls")
    changed = Board(shutil.copytree(board.path, tmp_path / "changed"))
    assert changed.relabel(change).relabelled > 20
    assert not changed.score().by_category("m").equals(board.score().by_category("m"))

    def everything_public(board):
        site = snapshot(board.build().parent)
        with served(board) as server:
            pages = {name: server.request(f"/{name}") for name in site}
            replies = [
                server.upload(token, as_csv(given), name="m"),
                server.upload(token, as_csv(dict(list(given.items())[1:])), name="short"),
                server.request("/api/team", token),
            ]
        return site, pages, replies

    assert board.score().to_html() == changed.score().to_html()
    site, pages, replies = everything_public(board)
    assert [status for status, _ in replies] == [200, 400, 200]
    assert replies[0][1]["scores"] == [{"n_train": None, "score": pytest.approx(0.9)}]
    assert (site, pages, replies) == everything_public(changed)


def test_the_organiser_sees_everything_and_may_publish_more(tmp_path):
    board = course(tmp_path)
    for right in (7, 9):
        board.submit(answers(board, right), name=f"m{right}")

    def has_confusions(page):
        return any(page.parent.glob("data/confusions-*"))

    assert not has_confusions(board.build())
    assert 'macro_f1": null' in (board.build().parent / "results.json").read_text()
    private = board.build(private=True)
    assert private.is_relative_to(board.path / "private")
    assert has_confusions(private)
    assert "do not publish it" in private.read_text(encoding="utf-8")
    set_in(board, publish={"measures": ["macro_f1"]})
    assert 'macro_f1": 0.9' in (board.build().parent / "results.json").read_text()
    assert has_confusions(set_in(board, publish={"categories": True}).build())
    assert not has_confusions(set_in(board, publish={}).build())
    close_challenge(board)
    assert has_confusions(board.build())


def test_a_site_says_how_to_enter(tmp_path):
    board = course(tmp_path, deadline="2999-03-01T17:00:00Z", entries_per_day=5)
    set_in(board, contact="tutor@example.org", repository="https://example.org/birds")
    page = (board.build().parent / "enter.html").read_text(encoding="utf-8")
    for said in ('href="mailto:tutor@example.org"', 'href="https://example.org/birds"', "2999", "5 entries"):
        assert said in page
    assert 'href="enter.html"' in board.build().read_text(encoding="utf-8")


def huge_team(folder):
    with (folder / "submission.yaml").open("a") as manifest:
        manifest.write(f"team: {'x' * 15_000_000}\n")


def long_link(folder):
    shutil.rmtree(folder)
    folder.symlink_to("x" * 4000)


def long_link_inside(folder):
    (folder / "submission.yaml").unlink()
    (folder / "submission.yaml").symlink_to("x" * 4000)


def undecodable_name(folder):
    folder.rename(folder.with_name(os.fsdecode(b"caf\xe9")))


@pytest.mark.parametrize("damage", [huge_team, long_link, long_link_inside, undecodable_name])
def test_one_entry_cannot_break_the_build(tmp_path, damage):
    board = course(tmp_path)
    board.submit(answers(board), name="sound")
    folder = board.submit(answers(board), name="bad").folder
    shutil.rmtree(board.path / "attempts")
    damage(folder)
    page = board.build().read_text(encoding="utf-8")
    assert [each.method for each in board.score().results] == ["sound"]
    assert len(board.score().invalid) == 1
    assert "sound" in page
    assert len(page) < 20_000
    board.withdraw(board.score().invalid[0].folder)
    board.check()


def test_damaged_splits_are_not_blamed_on_the_entrants(tmp_path):
    board = course(tmp_path)
    board.submit(answers(board), name="m")
    path = board.path / "protocol" / "splits.parquet"
    pl.read_parquet(path).reverse().write_parquet(path)
    assert "splits.parquet" in refused(board.path, "score")
    assert "submissions" not in refused(board.path, "check")


def test_an_open_site_has_no_figure_that_the_manual_does_not_list(tmp_path):
    """The spread of trials, beside their mean, would give each trial's score away."""
    labels = [KINDS[n % 3] for n in range(60)]
    board = Board.init(tmp_path, labels=labels, hidden=True, n_train=2, n_test=10, trials=2)
    truth = dict(board.reveal().select("id", "label").iter_rows())
    first, second = board.splits()
    board.submit({first: [truth[item] for item in first.test_ids], second: ["ant"] * 30}, name="m")
    site = board.build().parent
    (result,) = json.loads((site / "results.json").read_text())["results"]
    assert {key: value for key, value in result.items() if isinstance(value, float)} == {"accuracy": 0.6667}
    assert "±" not in (site / "index.html").read_text(encoding="utf-8")
