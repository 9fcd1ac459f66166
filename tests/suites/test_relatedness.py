"""Boards that plainly share items count as related, unless the user says otherwise."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from support import ok, results, run
from taxoboard import Board, Suite, TaxoboardWarning
from taxoboard.board.encryption import KEY_FILE
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset
from taxoboard.core.relatedness import relatedness

TRUTH = np.arange(200) % 2
PHOTOS = [f"photo-{number}" for number in range(200)]
OTHERS = [f"other-{number}" for number in range(200)]
SHARING = "The boards count as related, since 'a' and 'b' share 200 ids with the same labels."


def dataset(ids, labels=TRUTH):
    return Dataset(Categories.of(["cat", "dog"]), pl.Series([str(item) for item in ids]), labels)


def are_related(*datasets):
    return relatedness(dict(zip("abc", datasets, strict=False)), None).related


@pytest.mark.parametrize(("shared", "related"), [(0, False), (19, False), (20, True)])
def test_it_takes_many_ids_on_any_two_boards(shared, related):
    third = dataset(PHOTOS[:shared] + OTHERS[shared:])
    assert are_related(dataset(PHOTOS), dataset(range(1000, 1200)), third) == related


@pytest.mark.parametrize(("changed", "related"), [(2, True), (3, False)])
def test_nearly_all_shared_ids_must_have_the_same_label(changed, related):
    labels = np.concatenate([1 - TRUTH[:changed], TRUTH[changed:]])
    assert are_related(dataset(PHOTOS), dataset(PHOTOS, labels)) == related


def test_labels_match_by_name_in_any_order():
    numbered = replace(dataset(PHOTOS, 1 - TRUTH), categories=Categories(("0", "1"), ("dog", "cat")))
    assert are_related(dataset(PHOTOS), numbered)


@pytest.mark.parametrize(("first_id", "related"), [(0, False), (1, False), (5000, True)])
def test_numbers_count_unless_they_are_row_numbers(first_id, related):
    items = dataset(range(first_id, first_id + 200))
    assert are_related(items, items) == related


def board(folder, ids=PHOTOS, **options):
    """A board with one entry. With no `ids`, its items go by their rows."""
    labels = dict(zip(ids, TRUTH.tolist(), strict=True)) if ids else TRUTH
    made = Board.init(folder, labels=labels, fixed=True, **options)
    made.submit(np.arange(200) % 3 % 2, name="guess")
    return made.path


def interval_method(suite):
    return results(suite)[0]["interval_method"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ids", "flags", "method", "note"),
    [
        (PHOTOS, [], "related-boards", SHARING),
        (PHOTOS, ["--independent"], "boards", "independent, as was asked, although 'a' and 'b' share 200"),
        (OTHERS, [], "boards", "independent, since no two plainly share items."),
        (OTHERS, ["--related"], "related-boards", "related, as was asked."),
        (None, [], "boards", "no ids to tell by on 'b'"),
    ],
)
def test_the_command_the_description_and_the_table_say_why(tmp_path, ids, flags, method, note):
    suite = tmp_path / "suite"
    assert note in ok("suite", suite, board(tmp_path / "a"), board(tmp_path / "b", ids), *flags).out
    assert note in Suite(suite).describe()
    assert note in " ".join(ok("score", "--board", suite).out.split())
    assert interval_method(suite) == method


def test_the_two_flags_exclude_each_other(tmp_path):
    output = run("suite", tmp_path / "suite", "a", "b", "--related", "--independent")
    assert output.status == 2
    assert "not both" in output.err


@pytest.mark.slow
def test_row_numbers_with_excluded_rows_between_them_do_not_count(tmp_path):
    labels = ["cat", "blurred", "dog"] * 30
    boards = [Board.init(tmp_path / name, labels=labels, fixed=True, exclude=["blurred"]) for name in "ab"]
    assert "no ids to tell by on 'a', 'b'" in Suite.create(tmp_path / "suite", boards).describe()


@pytest.mark.slow
def test_a_board_that_is_added_by_hand_counts(tmp_path):
    suite = Suite.create(tmp_path / "suite", [board(tmp_path / "a"), board(tmp_path / "c", OTHERS)])
    assert suite.score().results[0].interval_method == "boards"
    board(tmp_path / "b")
    settings = suite.path / "suite.yaml"
    settings.write_text(settings.read_text() + "  b: ../b\n")
    assert suite.score().results[0].interval_method == "related-boards"


@pytest.mark.slow
def test_a_slice_stays_related_however_few_items_it_has(tmp_path):
    slices = {"light": ["day"] * 190 + ["night"] * 10}
    suite = Suite.create(tmp_path / "suite", [board(tmp_path / name, slices=slices) for name in "ab"])
    assert suite.score(where={"light": "night"}).results[0].interval_method == "related-boards"


@pytest.mark.slow
def test_false_decides_nothing_in_format_2(tmp_path):
    suite = Suite.create(tmp_path / "suite", [board(tmp_path / name) for name in "ab"], related=False)
    settings = suite.path / "suite.yaml"
    current = settings.read_text()
    settings.write_text(current.replace("format: 3", "format: 2"))
    with pytest.warns(TaxoboardWarning, match="Write `format: 3` to keep them independent"):
        assert suite.score().results[0].interval_method == "related-boards"
    settings.write_text(current)
    assert suite.score().results[0].interval_method == "boards"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first_ids", "second_ids", "method"),
    [(PHOTOS, PHOTOS, "related-boards"), (PHOTOS, OTHERS, "boards"), (None, None, "boards")],
)
def test_hidden_items_count_by_their_old_names(tmp_path, first_ids, second_ids, method):
    boards = [board(tmp_path / "a", first_ids, hidden=True), board(tmp_path / "b", second_ids, hidden=True)]
    assert interval_method(Suite.create(tmp_path / "suite", boards).path) == method


@pytest.mark.slow
def test_the_note_does_not_say_where_hidden_labels_can_be_looked_up(tmp_path):
    suite = Suite.create(tmp_path / "suite", [board(tmp_path / "a", hidden=True), board(tmp_path / "b")])
    assert suite.describe().endswith("related, since two of them share items.")


@pytest.mark.slow
def test_opaque_ids_tell_nothing_without_the_key(tmp_path):
    boards = [board(tmp_path / name, hidden=True) for name in "ab"]
    for folder in boards:
        (folder / KEY_FILE).unlink()
    assert "no ids to tell by on 'a', 'b'" in Suite.create(tmp_path / "suite", boards).describe()
