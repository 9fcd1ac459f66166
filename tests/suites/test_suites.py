"""One ranking over several boards, held to figures worked out from each board's own."""

import shutil
from math import hypot
from statistics import fmean

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from support import (
    AWKWARD_NAMES,
    as_json,
    as_rows,
    invent,
    ok,
    refused,
    results,
    run,
    snapshot,
    write_rows,
    zoo,
)
from taxoboard import Board, Runs, Suite, TaxoboardError, TaxoboardWarning, open_folder

pytestmark = pytest.mark.slow

TRUTH = np.arange(120) % 3


def answers(skill, seed):
    return np.where(np.random.default_rng(seed).random(len(TRUTH)) < skill, TRUTH, (TRUTH + 1) % 3)


def make(folder, boards=2, related=None, **options):
    made = [Board.init(folder / f"b{n}", labels=TRUTH, fixed=True, **options) for n in range(boards)]
    suite = Suite.create(folder / "suite", made, related=related)
    for name, skill in (("good", 0.8), ("fair", 0.6)):
        suite.submit({f"b{n}": answers(skill, [n, int(10 * skill)]) for n in range(boards)}, name=name)
    return suite


@pytest.fixture
def suite(tmp_path):
    return make(tmp_path)


@pytest.mark.parametrize(("related", "combine"), [(False, hypot), (True, lambda a, b: a + b)])
def test_scores_and_pairs_combine_those_of_the_boards(tmp_path, related, combine):
    leaderboard = make(tmp_path, related=related).score()
    own = [each.results[0] for each in leaderboard.boards.values()]
    assert leaderboard.results[0].accuracy == approx(fmean(each.accuracy for each in own))
    assert leaderboard.results[0].standard_error == approx(combine(*(x.standard_error for x in own)) / 2)
    (pair,), pairs = leaderboard.pairs(), [each.pairs()[0] for each in leaderboard.boards.values()]
    assert pair.difference == approx(fmean(each.difference for each in pairs))
    assert pair.standard_error == approx(combine(*(each.standard_error for each in pairs)) / 2)
    assert (pair.wins_a, pair.wins_b, pair.p_across_boards) == (2, 0, None)
    assert "good beats fair" in pair.verdict
    assert "too few to say what another board would show" in pair.verdict


def test_six_boards_say_whether_a_lead_would_hold_on_another(tmp_path):
    leaderboard = make(tmp_path, boards=6).score()
    good, fair = ([*each.boards.values()] for each in leaderboard.results)
    comparison = leaderboard.compare("fair", "good")
    assert comparison.p_across_boards == approx(stats.wilcoxon(np.subtract(good, fair).round(12)).pvalue)
    assert "should hold on another board" in comparison.verdict


def test_a_lower_measure_ranks_from_the_lowest_and_ties_share_a_rank(tmp_path):
    boards = [Board.init(tmp_path / name, labels=TRUTH, fixed=True, rank_by="log_loss") for name in "ab"]
    suite = Suite.create(tmp_path / "suite", boards)
    for name, sure in (("bold", (0.9, 0.6)), ("shy", (0.5, 0.6))):
        parts = [np.where(np.eye(3)[TRUTH], each, (1 - each) / 2) for each in sure]
        suite.submit(dict(zip("ab", parts, strict=True)), name=name)
    assert [(each.method, each.mean_rank) for each in suite.score().results] == [
        ("bold", 1.25),
        ("shy", 1.75),
    ]
    assert (suite.score().pairs()[0].wins_a, suite.score().pairs()[0].wins_b) == (1, 0)


def test_a_method_that_lacks_a_board_is_shown_unranked(suite):
    receipt = suite.submit({"b0": TRUTH}, name="half")
    assert "half lacks 'b1'" in receipt.warnings[0]
    last = results(suite.path)[-1]
    assert (last["rank"], last["accuracy"], last["missing_boards"]) == (None, None, ["b1"])
    assert last["boards"] == {"b0": 1, "b1": None}
    assert "it lacks 'b1'" in " ".join(ok("score", "--board", suite.path).out.split())
    assert "do not both have a score" in ok("compare", "half", "good", "--board", suite.path).out
    assert suite.figures()
    assert "lacks 1 board" in suite.build().read_text(encoding="utf-8")
    suite.submit({"b1": TRUTH}, name="half")
    assert results(suite.path)[0]["method"] == "half"


def test_a_folder_has_a_part_for_each_board_and_all_are_checked_before_any_is_stored(suite, tmp_path):
    (tmp_path / "mine").mkdir()
    np.save(tmp_path / "mine" / "b0.npy", TRUTH)
    write_rows(tmp_path / "mine" / "b1" / "answers.csv", [[each] for each in TRUTH[:50]])
    before = snapshot(tmp_path / "b0")
    assert "b1" in refused(suite.path, "submit", tmp_path / "mine")
    assert snapshot(tmp_path / "b0") == before
    write_rows(tmp_path / "mine" / "b1" / "answers.csv", [[each] for each in TRUTH])
    receipt = as_json("submit", tmp_path / "mine", "--board", suite.path)
    assert receipt["accuracy"] == [{"n_train": None, "accuracy": 1}]
    np.save(tmp_path / "mine" / "b2.npy", TRUTH)
    assert "'b2': no board" in refused(suite.path, "submit", tmp_path / "mine", "--replace")
    ok("withdraw", "mine", "--board", suite.path)
    assert [each["method"] for each in results(tmp_path / "b1")] == ["good", "fair"]


def test_runs_of_a_suite(suite):
    suite.submit(Runs({"b0": answers(0.9, n), "b1": answers(1, n)} for n in range(3)), name="seeds")
    assert (suite.score().results[0].method, suite.score().results[0].runs) == ("seeds", 3)


def test_only_the_n_train_that_all_boards_have(tmp_path):
    boards = {"one": zoo(tmp_path / "1"), "two": zoo(tmp_path / "2", n_train=[2, 3])}
    suite = Suite.create(tmp_path / "s", [x.path.rename(tmp_path / name) for name, x in boards.items()])
    for name, board in suite.boards.items():
        write_rows(tmp_path / "m" / f"{name}.csv", as_rows(invent(board)))
    suite.submit(tmp_path / "m", name="m")
    assert [each.n_train for each in suite.score().results] == [2]
    with pytest.raises(TaxoboardError, match="share no N_train"):
        Suite.create(tmp_path / "t", [tmp_path / "one", zoo(tmp_path, fixed=True)])


def test_the_boards_stay_as_they_are_and_move_with_the_suite(tmp_path):
    suite = make(tmp_path / "here")
    before, expected = snapshot(tmp_path / "here" / "b0"), results(suite.path)
    for command in ("check", "build", "figures"):
        ok(command, "--board", suite.path)
    assert snapshot(tmp_path / "here" / "b0") == before
    assert results((tmp_path / "here").rename(tmp_path / "there") / "suite") == expected


def test_a_folder_opens_as_its_own_kind_alone(suite, tmp_path):
    assert type(open_folder(suite.path)) is Suite
    assert type(open_folder(tmp_path / "b0")) is Board
    with pytest.raises(TaxoboardError, match=r"is a suite.*`open_folder`"):
        Board(suite.path)
    with pytest.raises(TaxoboardError, match=r"is one board.*`open_folder`"):
        Suite(tmp_path / "b0")
    with pytest.raises(TaxoboardError, match=r"has no suite\.yaml"):
        Suite(tmp_path)


def test_commands_for_one_board_say_so(suite):
    for command in (["reveal"], ["team", "add", "Owls"], ["accept"], ["corrections"], ["workflow"]):
        assert "this is for one board" in refused(suite.path, *command)
    assert "against one board" in refused(suite.path, "check", "--entry", "HEAD")
    assert "a token is for one board" in refused(suite.path, "submit", "m.csv", "--token", "t")


def test_bad_suites_are_named(suite, tmp_path):
    Board.init(tmp_path / "other", labels=TRUTH, fixed=True, rank_by="mcc")
    for boards, message in {
        ("b0", "other"): "mcc",
        ("b0", "absent"): "absent",
        ("b0", "b0"): "two boards are called 'b0'",
        ("b0",): "two boards or more",
    }.items():
        output = run("suite", tmp_path / "new", *(tmp_path / each for each in boards))
        assert (output.status, message in output.err, (tmp_path / "new").exists()) == (2, True, False)
    assert "a suite has no categories" in refused(suite.path, "categories", "good")
    assert "is a suite" in refused(suite.path, "kit", tmp_path / "kit")
    shutil.rmtree(tmp_path / "b1")
    assert "the board b1" in refused(suite.path, "score")


def test_names_that_differ_only_in_case_or_spacing_are_warned_of(suite):
    suite.boards["b0"].submit(TRUTH, name="My net")
    suite.boards["b1"].submit(TRUTH, name="mynet")
    with pytest.warns(TaxoboardWarning, match="'My net' and 'mynet' differ only in case or spacing"):
        suite.score()
    assert "differ only in case" in suite.check().notes[-1]


def test_a_damaged_entry_is_named_with_its_board(suite, tmp_path):
    next((tmp_path / "b1" / "submissions" / "good").glob("*.npz")).unlink()
    assert "b1" in refused(suite.path, "check")
    assert [each.folder for each in suite.score().invalid] == ["b1/good"]


def test_a_hidden_board_keeps_its_secrets(tmp_path):
    labels = {f"secret-{n}": "abc"[each] for n, each in enumerate(TRUTH)}
    slices = {"site": ["north"] * 60 + ["south"] * 60}
    boards = [Board.init(tmp_path / x, labels=labels, fixed=True, hidden=True, slices=slices) for x in "xy"]
    suite, parts = Suite.create(tmp_path / "suite", boards), {}
    for name, board in suite.boards.items():  # right on the public share alone
        rows = board.reveal().select("id", "label", "public").iter_rows()
        parts[name] = {item: label if public else "a" for item, label, public in rows}
    assert suite.submit(parts, name="m").accuracy == {None: 1}
    leaderboard = suite.score()
    assert (leaderboard.share, leaderboard.results[0].accuracy) == ("public", 1)
    assert [each.results[0].accuracy for each in leaderboard.by("site").values()] == [1, 1]
    published = snapshot(suite.build().parent) | snapshot(tmp_path / "x" / "protocol")
    assert [name for name, content in published.items() if b"secret-" in content] == []
    assert [x for x, content in snapshot(tmp_path / "x" / "protocol").items() if b"north" in content] == []


def test_boards_names_stay_inside_the_site(suite):
    settings = suite.path / "suite.yaml"
    settings.write_text(settings.read_text().replace("b0:", f"'{AWKWARD_NAMES[1]}':"))
    site = suite.build().parent
    assert len([*site.glob("boards/*/index.html")]) == 2
    assert len([*site.rglob("plotly.min.js")]) == 1
