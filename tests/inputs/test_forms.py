"""Every form of a file gives the clean file's result, and no damage to one ends in a traceback."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from forms import FORMS, frame, score_array
from hypothesis import given, settings, strategies as st
from pytest import approx
from scipy.io import savemat

from support import CATEGORIES, TREE, invent, ok, results, run, truth_of, write, write_rows, zoo
from taxoboard import Board

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared_board(tmp_path_factory):
    return zoo(tmp_path_factory.mktemp("zoo"))


def accuracies(answers):
    """The share of right answers by N_train, which is the accuracy: every category has as many items."""
    hits = {2: [], 5: []}
    for split, positions in answers.items():
        hits[split.n_train].append(positions == truth_of(split.test_ids))
    return {n_train: np.mean(trials) for n_train, trials in hits.items()}


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6), skill=st.floats(0.5, 0.8))
def test_each_form_gives_the_same_scores(shared_board, form, seed, skill):
    answers = invent(shared_board, skill, seed)
    with tempfile.TemporaryDirectory() as folder:
        receipt = shared_board.submit(FORMS[form](Path(folder), answers), name="form", replace=True)
    shared_board.submit(answers, name="clean", replace=True)
    assert receipt.warnings == ()
    assert receipt.accuracy == approx(accuracies(answers))
    for standings in shared_board.score()._scores.tables:
        first, second = standings.results
        assert first.hierarchical_similarity == approx(second.hierarchical_similarity)
        recalls = [entry.recalls.by_category for entry in standings.entries]
        assert recalls[0] == approx(recalls[1])
        if form.startswith(("ranked", "scores")):
            assert {first.method: first, second.method: second}["form"].top5 > first.accuracy


IN_MEMORY = {
    "pandas": frame,
    "pandas with an index": lambda answers: frame(answers).set_index("id"),
    "polars": lambda answers: pl.DataFrame(frame(answers).to_dict("list")),
    "columns": lambda answers: frame(answers).to_dict("list"),
    "by number": lambda answers: {(s.n_train, s.trial): p.tolist() for s, p in answers.items()},
    "names": lambda answers: {s: [CATEGORIES[position] for position in p] for s, p in answers.items()},
    "mappings": lambda answers: {s: dict(zip(s.test_ids, p, strict=True)) for s, p in answers.items()},
    "series": lambda answers: {s: pd.Series(p, s.test_ids).iloc[::-1] for s, p in answers.items()},
    "score frames": lambda answers: {
        s: pd.DataFrame(score_array(p), s.test_ids, CATEGORIES).iloc[::-1, ::-1] for s, p in answers.items()
    },
    "bare score frames": lambda answers: {s: pd.DataFrame(score_array(p)) for s, p in answers.items()},
    "score frames without ids": lambda answers: {
        s: pd.DataFrame(score_array(p), columns=CATEGORIES).iloc[:, ::-1] for s, p in answers.items()
    },
}


@pytest.mark.parametrize("form", IN_MEMORY)
def test_objects_in_memory(board, form):
    answers = invent(board)
    assert board.submit(IN_MEMORY[form](answers), name="m").accuracy == approx(accuracies(answers))


def test_torch_tensors(board):
    torch = pytest.importorskip("torch")
    answers = invent(board)
    logits = {
        s: torch.tensor(score_array(p), dtype=torch.bfloat16, requires_grad=True) for s, p in answers.items()
    }
    assert board.submit(logits, name="m").accuracy == approx(accuracies(answers))


def test_ilsvrc_style_has_no_ids_and_counts_from_one(tmp_path):
    board = zoo(tmp_path, fixed=True)
    truth = truth_of(board.splits()[0].test_ids)
    ranked = (truth[:, None] + np.array([0, 1, 2, 3, 4])) % 7
    ranked[:21] = ranked[:21, ::-1]
    ok(
        "submit",
        write_rows(tmp_path / "p.txt", ranked + 1, delimiter=" "),
        "--index-base",
        1,
        "--board",
        board.path,
    )
    assert [results(board.path)[0][key] for key in ("accuracy", "top5")] == approx([0.75, 1])


mutations = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 30),
        st.binary(max_size=4) | st.sampled_from([b",", b'"', b"\n", b"[", b"-", b"9" * 30, b":"]),
    ),
    min_size=1,
    max_size=3,
)


def mutate(path, changes):
    """Damage a file. A change is where it starts, as a share, how much it cuts, and what it adds."""
    data = path.read_bytes()
    for where, cut, added in changes:
        start = int(where * len(data))
        removed = len(added) if cut > 20 else cut  # a third of the changes keep the length
        data = data[:start] + added + data[start + removed :]
    path.write_bytes(data)


@settings(max_examples=400)
@given(form=st.sampled_from(list(FORMS)), changes=mutations)
def test_a_damaged_submission_never_ends_in_a_traceback(shared_board, form, changes):
    with tempfile.TemporaryDirectory() as folder:
        path = FORMS[form](Path(folder), invent(shared_board))
        files = [path] if path.is_file() else [file for file in path.rglob("*.*") if file.is_file()]
        mutate(max(files), changes)
        output = run("submit", path, "--name", "damaged", "--dry-run", "--board", shared_board.path)
    assert output.status == 0 or (output.status == 2 and folder in output.err)


@pytest.mark.parametrize(("offset", "byte"), [(176, 8), (176, 14), (176, 200), (145, 8), (144, 5)])
def test_damage_that_would_crash_scipy_is_refused(shared_board, tmp_path, offset, byte):
    """The values get an unknown type, or the flags promise parts that the array lacks."""
    path = tmp_path / "p.mat"
    savemat(path, {"a": np.eye(3), "b": np.eye(3)})
    data = bytearray(path.read_bytes())
    data[offset] = byte
    path.write_bytes(data)
    output = run("submit", path, "--dry-run", "--board", shared_board.path)
    assert output.status == 2
    assert "one of its arrays is damaged" in output.err


INIT_FLAGS = {
    "labels.csv": "--labels",
    "classes.txt": "--classes",
    "tree.yaml": "--taxonomy",
    "edges.txt": "--taxonomy",
    "splits.csv": "--splits",
}


@settings(max_examples=150)
@given(name=st.sampled_from(list(INIT_FLAGS)), changes=mutations)
def test_damaged_input_to_init_never_ends_in_a_traceback(shared_board, name, changes):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file in ("labels.csv", "classes.txt"):
            (folder / file).write_bytes((shared_board.path.parent / file).read_bytes())
        write(folder / "tree.yaml", TREE)
        write_rows(folder / "edges.txt", [("all", "some"), *(("some", category) for category in CATEGORIES)])
        shared_board.kit(folder)
        mutate(folder / name, changes)
        output = run("init", folder / "b", *(f"{flag}={folder / file}" for file, flag in INIT_FLAGS.items()))
        assert (output.status, (folder / "b").exists()) in ((0, True), (2, False))
        if output.status == 0:
            Board(folder / "b").check()


@settings(max_examples=150)
@given(
    pattern=st.sampled_from(
        ["board.yaml", "protocol/*.csv", "protocol/*.parquet", "submissions/*/*.yaml", "taxonomies/*"]
    ),
    changes=mutations,
)
def test_a_damaged_board_never_ends_in_a_traceback(pattern, changes):
    with tempfile.TemporaryDirectory() as folder:
        board = zoo(Path(folder))
        board.submit(invent(board), name="m")
        mutate(max(board.path.glob(pattern)), changes)
        assert run("score", "--board", board.path).status in (0, 2)
