"""Marks on the Items page, from one tab, board and build to the next; and what a board remembers."""

import shutil

import pytest
from PIL import Image

from support import fixed_board, ok, read_rows, run, snapshot
from taxoboard import Board, Suite, TaxoboardError, TaxoboardWarning
from taxoboard.leaderboard import galleries

pytestmark = pytest.mark.slow


def board_in(folder, labels="aaaabbbb"):
    """Every method gets i0, i1 and i2 wrong."""
    board = fixed_board(folder, list(labels))
    for name in "xyz":
        board.submit(["b" if label == "a" else "a" for label in labels[:3]] + list(labels[3:]), name=name)
    return board


def card(page, item):
    return page.locator(".item", has=page.locator(f".id:text-is('{item}')"))


def marks_in(visitor, folder):
    path = visitor.download("#download", folder / "corrections.csv")
    return [list(row.values()) for row in read_rows(path)]


def test_mark_relabel_rebuild_and_mark_again(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(galleries, "MOST_ITEMS", 3)  # so that a corrected item is no longer on the page
    board = board_in(tmp_path, "aaaabbbb")
    board.submit(list("bbbbaabb"), name="worse")
    ok("build", "--items", "--board", board.path)
    site = board.path / "reports" / "site"
    visitor = visit()
    page = visitor.open(site, "items", show="hardest")
    card(page, "i0").get_by_text("It is b").click()
    card(page, "i1").get_by_text("Drop it").click()
    assert marks_in(visitor, tmp_path) == [["i0", "b", "relabel"], ["i1", "", "drop"]]
    card(page, "i2").get_by_text("Drop it").click()

    ok("relabel", tmp_path / "corrections.csv", "--board", board.path)
    ok("build", "--board", board.path)
    page.reload()
    assert visitor.settled().inner_text("#mark-count") == "1 item marked"
    assert card(page, "i0").count() == 0
    card(page, "i3").get_by_text("It is b").click()
    assert marks_in(visitor, tmp_path) == [["i2", "", "drop"], ["i3", "b", "relabel"]]
    assert (
        "Changed 1 label and dropped 1 item"
        in ok("relabel", tmp_path / "corrections.csv", "--board", board.path).out
    )


def test_a_download_has_the_marks_of_another_tab(visit, tmp_path):
    site = board_in(tmp_path).build(items=True).parent
    first = visit()
    second = visit(beside=first)
    card(first.open(site, "items"), "i0").get_by_text("Drop it").click()
    card(second.open(site, "items"), "i1").get_by_text("Drop it").click()
    first.page.wait_for_selector("text=2 items marked")
    assert [row[0] for row in marks_in(first, tmp_path)] == ["i0", "i1"]


def test_two_boards_at_one_address_keep_their_marks_apart(visit, tmp_path):
    one = board_in(tmp_path / "one")
    other = board_in(tmp_path / "other", "aaabbbbb")
    visitor = visit()
    page = visitor.open(one.build(tmp_path / "site", items=True).parent, "items")
    card(page, "i0").get_by_text("Drop it").click()
    for board, is_marked in ((other, False), (one, True)):
        board.build(tmp_path / "site", items=True)
        page.reload()
        assert visitor.settled().is_visible("#marks") == is_marked


def test_the_download_is_a_few_keys_from_a_mark(visit, tmp_path):
    visitor = visit()
    page = visitor.open(board_in(tmp_path).build(items=True).parent, "items")
    card(page, "i0").get_by_text("It is b").focus()
    visitor.press("Enter", "Tab", "Tab", "Tab")
    with page.expect_download() as started:
        page.keyboard.press("Enter")
    assert started.value.suggested_filename == "corrections.csv"


def test_a_card_says_who_was_right_and_who_wrong(visit, tmp_path):
    board = board_in(tmp_path)
    board.submit(list("abbabbbb"), name="better")
    page = visit().open(board.build(items=True).parent, "items")
    assert card(page, "i0").locator("h2").inner_text() == "a → b"
    assert card(page, "i0").locator("dd").all_inner_texts() == ["25% say a, 75% b", "better", "x, y, z"]


@pytest.fixture
def pictured(tmp_path):
    for number in range(8):
        (tmp_path / "photos" / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        Image.effect_noise((8, 8), 10 + number).save(tmp_path / "photos" / "ab"[number % 2] / f"{number}.png")
    board = Board.init(tmp_path / "board", images=tmp_path / "photos", fixed=True)
    board.submit(list("abababab"), name="m")
    return board


def parts(first_page):
    return {part for part in ("items.html", "thumbnails/0.jpg") if (first_page.parent / part).exists()}


def test_a_board_remembers_its_images_and_items_until_told(pictured, tmp_path):
    built = snapshot(pictured.build(images=tmp_path / "photos").parent)
    assert {"items.html", "thumbnails/0.jpg"} <= set(built)
    assert snapshot(pictured.build().parent) == built
    assert str(tmp_path).encode() not in b"".join(built.values())
    assert parts(pictured.build(items=False)) == parts(pictured.build()) == {"thumbnails/0.jpg"}

    shutil.rmtree(tmp_path / "photos")
    with pytest.raises(TaxoboardError, match=r"which is gone\. Give --images anew, or --no-images"):
        pictured.build()
    ok("build", "--no-images", "--board", pictured.path)
    assert parts(pictured.build()) == set()


def test_what_is_remembered_spreads_to_no_other_site(pictured, tmp_path):
    pictured.build(items=True)
    assert parts(pictured.build(tmp_path / "elsewhere")) == set()
    pictured.build(tmp_path / "mine", private=True, images=tmp_path / "photos")
    with pytest.warns(TaxoboardWarning, match="had an Items page"):
        assert parts(pictured.build(tmp_path / "mine")) == set()


def test_a_build_that_takes_the_items_page_away_says_so(pictured):
    pictured.build(items=True)
    shutil.rmtree(pictured.path / ".taxoboard")
    assert "To keep it, give --items" in run("build", "--board", pictured.path).err


def test_a_suite_remembers_too(tmp_path):
    suite = Suite.create(
        tmp_path / "suite",
        [shutil.move(board_in(tmp_path / name).path, tmp_path / f"{name}{name}") for name in "pq"],
    )
    suite.build(items=True)
    assert (suite.build().parent / "boards" / "pp" / "items.html").exists()
