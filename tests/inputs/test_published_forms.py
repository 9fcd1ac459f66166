"""Invented contents in the forms that data sets and tools publish. The files are in cases/."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pytest import approx

from support import as_rows, fixed_board, invent, ok, read_rows, refused, results, write
from taxoboard import Board, TaxoboardError, evaluate
from taxoboard.board.folder import BoardFolder
from taxoboard.core.categories import Categories
from taxoboard.images import open_image

pytestmark = pytest.mark.slow

CASES = Path(__file__).with_name("cases")


@pytest.fixture
def case(tmp_path, monkeypatch):
    """A function that makes the board b from a case's files, and returns what init printed."""

    def init(name, flags):
        monkeypatch.chdir(shutil.copytree(CASES / name, tmp_path / "case", dirs_exist_ok=True))
        return ok("init", "b", *flags.split(), "--fixed")

    return init


def labelled(folder="b"):
    """The name of each item's category, by the item's id."""
    dataset = BoardFolder(Path(folder)).visible.dataset
    return dict(zip(dataset.ids, np.array(dataset.categories.names)[dataset.labels], strict=True))


@pytest.mark.parametrize(
    ("name", "flags", "submission", "accuracy"),
    [
        ("binary-one-probability", "--labels labels.csv", "pred.csv", 0.75),
        ("class-list-name-number", "--labels labels.txt --classes classes.txt", "pred.csv", 1),
        ("hf-pipeline", "--labels labels.csv", "default.json", 0.75),
        ("hf-pipeline", "--labels labels.csv", "topk.json", 0.75),
        ("labels-minus-one", "--labels labels.csv --exclude -1", "pred.csv", 1),
        ("matrix-footer", "--classes classes.txt", "m.csv", 0.75),
        ("matrix-footer", "--classes classes.txt", "m.txt", 0.75),
        ("matrix-footer", "--classes classes.txt", "m.xlsx", 0.75),
        ("matrix-normalised-by-total", "--labels labels.csv", "m.csv", 0.75),
        ("matrix-normalised-by-total", "--labels labels.csv", "m.csv --allow-none", 0.75),
        ("matrix-prefixed-names", "--labels labels.csv", "m.csv", 0.75),
        ("matrix-prefixed-names", "--classes classes.txt", "m.csv", 0.75),
        ("matrix-printed-numpy", "--classes classes.txt", "m.txt", 0.75),
        ("matrix-printed-numpy", "--classes classes.txt", "padded.txt", 0.75),
        ("ranked-with-repeats", "--labels labels.txt", "pred.txt", 4 / 7),
        ("solution-usage-ignored", "--labels labels.csv", "pred.csv", 1),
        ("trial-column-is-a-counter", "--labels log.csv", "log.csv --label-column response", 0.75),
        (
            "trial-column-is-a-counter",
            "--labels log.csv",
            "na.csv --label-column response --allow-none",
            0.75,
        ),
        ("weka-predictions", "--labels labels.csv", "w.csv", 0.75),
    ],
)
def test_predictions_and_matrices(case, name, flags, submission, accuracy):
    case(name, flags)
    warned = ok("submit", *submission.split(), "--board", "b").err
    (result,) = results("b")
    assert result["accuracy"] == approx(accuracy)
    if name == "matrix-footer":
        assert "skipped the text below" in warned
    else:
        assert not warned
    if name == "ranked-with-repeats":
        assert result["top5"] == approx(6 / 7)


@pytest.mark.parametrize(
    ("name", "flags", "ids", "names"),
    [
        ("class-index-json", "--classes classes.json", "t01 t02 t03", "ash|elm|oak"),
        (
            "class-list-id-synonyms",
            "--classes classes.txt",
            "t01 t02 t03",
            "ash, Fraxinus|elm|oak, common oak, Quercus",
        ),
        ("class-list-name-number", "--classes shuffled.txt", "/e/elm /o/oak /a/ash", "/e/elm|/o/oak|/a/ash"),
        ("class-list-number-name", "--classes classes.txt", "1 2 3 4", "Ash|Wych Elm|Oak|Yew"),
    ],
)
def test_class_lists(case, name, flags, ids, names):
    case(name, flags)
    assert BoardFolder(Path("b")).visible.categories == Categories(
        tuple(ids.split()), tuple(names.split("|"))
    )


@pytest.mark.parametrize(
    ("name", "flags", "expected", "said"),
    [
        (
            "class-list-name-number",
            "--labels labels.txt --classes shuffled.txt",
            "/e/elm|/o/oak|/a/ash",
            "from 0",
        ),
        (
            "class-list-number-name",
            "--labels labels.txt --classes classes.txt",
            "Ash|Ash|Wych Elm|Oak",
            "'4'. It",
        ),
        ("coco-style-json", "--labels val.json", "ash|elm|fir|yew", "'0.jpg' is 'ash'"),
        ("coco-style-json", "--labels val.json --classes classes.txt", "ash|elm|fir|yew", "4 items"),
        ("coop-split-json", "--labels split.json", "ash|elm|oak", "'ash/test.jpg' is 'ash'"),
        ("labels-extra-columns", "--labels val.txt", "t01|t02|t01|t02", "not used: column 3"),
        ("labels-extra-columns", "--labels solution.csv", "ash|elm|ash|elm", "labels in 'Expected'"),
        ("labels-minus-one", "--labels labels.csv --exclude -1", "0|0|1|1|2", "left out"),
        ("solution-usage-ignored", "--labels labels.csv", "ash|ash|elm|elm", "left out 2 rows"),
        ("split-folders-as-categories", "--images data", "ash|elm|oak", "'test/ash/test_ash.png' is 'ash'"),
    ],
)
def test_labels(case, name, flags, expected, said):
    output = case(name, flags)
    assert list(labelled().values()) == expected.split("|")
    assert said in output.out + output.err


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("class-list-number-name", "--labels labels.txt --classes classes.txt --taxonomy tree.txt"),
        ("coco-style-json", "--classes classes.txt --taxonomy categories.json"),
        ("coco-style-json", "--labels val.json --taxonomy val.json"),
        ("tree-column-per-rank", "--classes classes.txt --taxonomy tree.csv"),
        ("tree-indented-outline", "--classes classes.txt --taxonomy tree.txt"),
        ("tree-node-link", "--classes classes.txt --taxonomy tree.json"),
        ("tree-node-link", "--classes classes.txt --taxonomy plain.json"),
        ("tree-subcategory-json", "--labels labels.csv --taxonomy tree.json"),
    ],
)
def test_trees(case, name, flags):
    assert ": 2 groups" in case(name, flags).out
    assert BoardFolder(Path("b")).hierarchy.distances(np.array(0), np.arange(4)).tolist() == [0, 1, 2, 2]


DIVIDED = [(role, f"{role}{n}", "ab"[n % 2]) for role in ("train", "val", "test") for n in range(4)]


@pytest.mark.parametrize(
    "sources",
    [
        {"labels": CASES / "coop-split-json/split.json"},
        {"images": CASES / "split-folders-as-categories/data"},
        {"splits": pd.DataFrame(DIVIDED, columns=["role", "id", "label"]), "hidden": True},
    ],
)
def test_items_that_come_divided_keep_their_split(tmp_path, sources):
    board = Board.init(tmp_path / "b", **sources)
    (split,) = board.splits()
    assert all("val" in item for item in split.val_ids)
    assert len(split.train_ids) == len(split.val_ids) == len(split.test_ids) > 0
    kit = read_rows(board.kit(tmp_path / "kit") / "splits.csv")
    assert {bool(row["label"]) for row in kit if row["role"] == "val"} == {True}
    receipt = ok("submit", tmp_path / "kit/sample-submission.csv", "--board", board.path).out
    assert f"{len(split.test_ids)} answers" in receipt


def test_kaggles_usage_is_the_public_share(tmp_path):
    board = Board.init(tmp_path, labels=CASES / "solution-usage-ignored/labels.csv", fixed=True, hidden=True)
    assert sorted(board.reveal().filter("public")["original"]) == ["1", "3"]


def test_answers_for_unlabelled_items_may_be_given_or_left_out():
    answers = {"all": [0, 1, 1, 2], "labelled": [0, 1, 2], "scores": np.eye(3)[[0, 0, 1, 2]]}
    assert [result.accuracy for result in evaluate([0, -1, 1, 2], answers, exclude=-1).results] == [1, 1, 1]
    assert evaluate([-1, 1, 1], [-1, 1, -1]).results[0].accuracy == 0.75


@pytest.mark.parametrize("name", ["l.csv", "l.txt"])
@pytest.mark.parametrize("header", ["id,label\n", ""])
@pytest.mark.parametrize(
    "labels", [("Boeing 737", "Airbus 320"), ("Audi S4 Sedan 2012", "route 66"), ("犬", "猫"), ("a;1", "b;2")]
)
def test_a_label_is_never_cut(tmp_path, name, header, labels):
    if (name, header, labels[0]) == ("l.txt", "", "a;1"):
        labels = ("a|1", "b|2")  # nothing says which mark it is
    path = write(tmp_path / name, header + "".join(f"img{n}.jpg,{labels[n % 2]}\n" for n in range(6)))
    board = Board.init(tmp_path / "b", labels=path, fixed=True)
    assert set(board.categories) == set(labels)
    assert board.submit(path, name="ResNet™").accuracy == {None: 1}
    assert results(board.path)[0]["method"] == "ResNet™"


@pytest.mark.parametrize("header", ["label\n", ""])
def test_a_label_a_line_is_not_cut_either(tmp_path, header):
    path = write(tmp_path / "l.txt", header + "Boeing 737\nBoeing 747\n" * 3)
    assert Board.init(tmp_path / "b", labels=path, fixed=True).categories == ("Boeing 737", "Boeing 747")


@pytest.mark.parametrize(
    ("text", "labels", "names"),
    [
        ("1 star\n2 suns", ["1 star", "2 suns"], ("1 star", "2 suns")),
        ("Boeing 737\nAirbus 320", [0, 1], ("Boeing 737", "Airbus 320")),
        ("ash European ash\nelm Wych elm", ["ash", "elm"], ("European ash", "Wych elm")),
        ("n01 ash, tall\nn02 elm, wide", [0, 1], ("ash, tall", "elm, wide")),
        ("ash, tall\nelm", [0, 1], ("ash, tall", "elm")),
        ("name\nash\nelm", [0, 1], ("ash", "elm")),
        ("0\nA", ["0", "A"], ("0", "A")),
        ("ClassId,SignName\n0,ash\n1,elm", [0, 1], ("ash", "elm")),
        ("```\nash\nelm\n```", [0, 1], ("ash", "elm")),
        (",0\n0,ash\n1,elm", [0, 1], ("ash", "elm")),
        (",name\nt1,ash\nt2,elm", ["t1", "t2"], ("ash", "elm")),
    ],
)
def test_the_labels_show_how_a_class_list_is_meant(tmp_path, text, labels, names):
    Board.init(tmp_path / "b", labels=labels, classes=write(tmp_path / "c.txt", text), fixed=True)
    assert tuple(labelled(tmp_path / "b").values()) == names


def test_positions_in_json_are_numbers_however_they_are_sorted(tmp_path):
    names = {str(n): f"tree {n * 7}" for n in range(12)}
    config = write(tmp_path / "config.json", json.dumps({"layers": 2, "id2label": names}, sort_keys=True))
    assert Board.init(tmp_path / "b", classes=config).categories == tuple(names)


def test_corrections_count_as_the_labels_did(tmp_path):
    board = Board.init(tmp_path, labels=[1, 2, 3], classes=["ash", "elm", "oak"], fixed=True)
    board.relabel({"0": 2})
    assert labelled(tmp_path)["0"] == "elm"
    assert "--" not in refused(tmp_path, "relabel", write(tmp_path.parent / "fix.csv", "id,label\n0,none"))


def test_a_board_whose_categories_the_first_release_misread_opens_whole():
    (result,) = results(Path(__file__).parent.parent / "board" / "format-1" / "misread")
    assert (result["method"], result["accuracy"]) == ("ResNet™", 0.75)


def test_every_file_of_a_folder_is_read_or_named(tmp_path, board):
    answers = invent(board)
    rows = pd.DataFrame(as_rows(answers)[1:], columns=as_rows(answers)[0])
    write(tmp_path / "run" / "notes.docx", "")
    rows[rows.n_train == 5].to_excel(tmp_path / "run" / "n5.xlsm", index=False, engine="openpyxl")
    np.save(tmp_path / "run" / "n2.npy", [np.eye(7)[p] for split, p in answers.items() if split.n_train == 2])
    assert "'notes.docx'" in ok("submit", tmp_path / "run", "--board", board.path).err
    assert [(result["n_train"], result["top5"] is None) for result in results(board.path)] == [
        (2, False),
        (5, True),
    ]


def test_one_name_is_not_split_into_letters(tmp_path):
    tree = write(tmp_path / "t.yaml", "all: [1, 2]")
    board = Board.init(tmp_path / "b", labels=[1, 2, 12], exclude="12", taxonomies=str(tree), fixed=True)
    assert "2 categories, 2 items, 1 split, 1 tree" in board.describe()


def test_a_no_break_space_is_a_space(tmp_path):
    assert fixed_board(tmp_path, ["sea\xa0lion", "sea lion", "seal"]).categories == ("sea lion", "seal")


def test_a_team_that_is_not_text(tmp_path):
    board = fixed_board(tmp_path, "ab").path
    assert "not UTF-8" in refused(board, "submit", tmp_path / "labels.csv", "--team", "caf\udce9")


def test_deep_pixels_are_scaled_or_refused(tmp_path):
    Image.fromarray(np.full((2, 2), 2**15, np.uint16)).save(tmp_path / "grey.pgm")
    assert open_image(tmp_path / "grey.pgm").getpixel((0, 0)) == (128, 128, 128)
    for kind in (np.int32, np.float32):
        Image.fromarray(np.full((2, 2), 1000, kind)).save(tmp_path / "deep.tif")
        with pytest.raises(TaxoboardError, match=r"deep\.tif: its 32-bit pixels"):
            open_image(tmp_path / "deep.tif")


def test_every_image_is_taken_or_counted(tmp_path):
    for name in (
        "photos/a/Shot 9\u202fAM.png",
        "photos/a/1.jfif",
        "photos/b/2.avif",
        "photos/b/3.heic",
        "far/4.jpg",
    ):
        write(tmp_path / name, "")
    (tmp_path / "photos/b/linked").symlink_to(tmp_path / "far")
    (tmp_path / "far/loop").symlink_to(tmp_path / "photos")
    output = ok("init", tmp_path / "b", "--images", tmp_path / "photos", "--fixed")
    assert "2 categories, 4 items" in output.out
    assert "left out 1 file ending in '.heic'" in output.err


def test_a_whole_line_still_names_its_category(tmp_path):
    board = Board.init(
        tmp_path / "b", classes=write(tmp_path / "c.txt", "F16 Falcon\nF22 Raptor"), fixed=True
    )
    matrix = pd.DataFrame([[1, 3], [4, 0]], ["F22 Raptor", "F16 Falcon"], ["F16 Falcon", "F22 Raptor"])
    assert board.submit(matrix, name="m").accuracy == {None: 0.875}


def test_labels_whose_rows_repeat_or_that_pandas_headed(tmp_path):
    path = write(tmp_path / "l.csv", "0,1\nx,0\ny,1\nz,1\nz,1")
    output = ok("init", tmp_path / "b", "--labels", path, "--fixed")
    assert "3 items" in output.out
    assert "1 repeated row" in output.err
