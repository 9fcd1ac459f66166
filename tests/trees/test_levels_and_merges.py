"""Levels and merges, held to `evaluate` on labels and answers that are mapped in the test."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx
from scipy.special import softmax
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import KFold

from support import as_json, close_challenge, ok, refused, write, write_rows
from taxoboard import Board, TaxoboardError, combine, evaluate

TREE = {
    "animal": {"dog": ["beagle", "pug"], "cat": ["siamese", "tabby"], "bird": {"duck": ["mallard", "teal"]}},
    "vehicle": ["bus", "jet"],
}
PATHS = {
    "beagle": ("animal", "dog", "beagle"),
    "bus": ("vehicle", "bus"),
    "jet": ("vehicle", "jet"),
    "mallard": ("animal", "bird", "duck", "mallard"),
    "pug": ("animal", "dog", "pug"),
    "siamese": ("animal", "cat", "siamese"),
    "tabby": ("animal", "cat", "tabby"),
    "teal": ("animal", "bird", "duck", "teal"),
}
NAMES = np.array(list(PATHS))
CUT = {
    1: {"all": ["animal", "vehicle"]},
    2: {"animal": ["dog", "cat", "bird"], "vehicle": ["bus", "jet"]},
    3: {**TREE, "animal": {**TREE["animal"], "bird": ["duck"]}},
    4: TREE,
}


def invented(seed, size=120):
    rng = np.random.default_rng(seed)
    codes = np.append(np.arange(8), rng.choice(8, size - 8, p=softmax(rng.normal(size=8))))
    scores = {
        name: softmax(rng.normal(size=(size, 8)) + skill * np.eye(8)[codes], 1)
        for name, skill in (("a", 2), ("b", 1))
    }
    return NAMES[codes], scores


def best_answers(scores):
    return {method: NAMES[own.argmax(axis=1)] for method, own in scores.items()}


def by_hand(new_name, truth, scores, with_probabilities, **options):
    """Each method's own answers under their new names, beside any sums of its probabilities."""
    rename = np.vectorize(new_name)
    methods = {}
    for method, own in scores.items():
        answers = pd.DataFrame({"predicted": rename(NAMES[own.argmax(axis=1)])})
        sums = pd.DataFrame(own.T).groupby(rename(NAMES)).sum().T
        methods[method] = pd.concat([answers, sums], axis=1) if with_probabilities else answers
    return evaluate(rename(truth), methods, as_given=True, **options)


def assert_alike(view, expected):
    for found, wanted in zip(view.results, expected.results, strict=True):
        assert (found.method, found.rank, found.rank_range) == (wanted.method, wanted.rank, wanted.rank_range)
        for key, score in wanted.scores.items():
            if key != "top5" and score is not None:
                estimates = [each.estimate(found.method, key) for each in (view, expected)]
                assert estimates[0].value == approx(score), key
                assert estimates[0].interval == approx(estimates[1].interval), key
    assert view.compare("a", "b").p_value == approx(expected.compare("a", "b").p_value, rel=1e-6, abs=0)


DESIGNS = st.sampled_from(
    [{}, {"groups": np.arange(120) // 6}, {"splits": KFold(3, shuffle=True, random_state=0)}]
)


@pytest.mark.filterwarnings("ignore:the tree")
@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(1, 4), st.booleans(), DESIGNS)
def test_a_level_is_the_leaderboard_of_the_ancestors(seed, level, with_probabilities, design):
    truth, scores = invented(seed)
    methods = scores if with_probabilities else best_answers(scores)
    view = evaluate(truth, methods, taxonomies=[TREE], as_given=True, **design).at_level(level)
    expected = by_hand(
        lambda name: PATHS[name][:level][-1],
        truth,
        scores,
        with_probabilities,
        taxonomies=[CUT[level]],
        **design,
    )
    assert (expected.results[0].log_loss is not None) == with_probabilities
    assert_alike(view, expected)


@settings(max_examples=30)
@given(
    st.integers(0, 999),
    st.lists(st.sampled_from(["x", "y", None]), min_size=6, max_size=6),
    st.booleans(),
    DESIGNS,
)
def test_a_merge_is_the_leaderboard_of_the_merged_labels(seed, new_names, with_probabilities, design):
    truth, scores = invented(seed)
    # The first category is always merged and the last never, so that there is a merge and two are left.
    group_of = {name: group for name, group in zip(NAMES, ["x", *new_names, None], strict=True) if group}
    groups = {group: [name for name in group_of if group_of[name] == group] for group in group_of.values()}
    methods = scores if with_probabilities else best_answers(scores)
    view = evaluate(truth, methods, as_given=True, **design).merged(groups)
    assert_alike(
        view, by_hand(lambda name: group_of.get(name, name), truth, scores, with_probabilities, **design)
    )


TRUTH, SCORES = invented(0)
ANSWERS = best_answers(SCORES)


@pytest.fixture(scope="module")
def leaderboard():
    return evaluate(TRUTH, SCORES, taxonomies=[TREE], slices={"half": np.arange(120) < 60})


def test_a_merged_category_hangs_where_its_members_meet(leaderboard):
    tree = {
        "animal": {"dog": ["hound"], "cat": ["siamese"], "bird": {"duck": ["mallard"]}, "pet": []},
        "vehicle": ["bus", "jet"],
    }
    group_of = {"beagle": "hound", "pug": "hound", "tabby": "pet", "teal": "pet"}
    expected = by_hand(lambda name: group_of.get(name, name), TRUTH, SCORES, True, taxonomies=[tree])
    assert_alike(leaderboard.merged(group_of), expected)


def test_views_can_be_taken_in_any_order_and_of_suites(leaderboard):
    first = leaderboard.where({"half": True}).at_level(2)
    assert_alike(first, leaderboard.at_level(2).where({"half": True}))
    assert_alike(leaderboard.at_level(3).at_level(1), leaderboard.at_level(1))
    assert "Results, half True, level 2" in repr(first)
    suite = combine({"one": leaderboard, "two": leaderboard}).at_level(1, positive="animal")
    assert suite.results[0].sensitivity == approx(leaderboard.at_level(1).results[0].specificity)
    assert suite.to_dict()["level"] == 1


def test_the_table_of_levels_has_each_levels_accuracy(leaderboard, tmp_path):
    levels = leaderboard.by_level()
    assert levels["categories"].to_list() == [2, 2, 5, 5, 7, 7, 8, 8]
    for row in levels.to_dicts():
        estimate = leaderboard.at_level(row["level"]).estimate(row["method"])
        assert (row["accuracy"], row["interval_low"], row["interval_high"]) == approx(
            (estimate.value, *estimate.interval)
        )
    assert "levels.pdf" in [path.name for path in leaderboard.figures(tmp_path)]


@pytest.fixture
def board(tmp_path):
    rows = [
        ("order", "genus", "species"),
        *((*path[:2], name) if len(path) > 2 else (path[0], "", name) for name, path in PATHS.items()),
    ]
    board = Board.init(
        tmp_path / "board", labels=TRUTH, fixed=True, taxonomies=[write_rows(tmp_path / "ranks.csv", rows)]
    )
    for name, answers in ANSWERS.items():
        board.submit(answers, name=name)
    return board


def test_a_rank_is_a_level_on_the_command_line(board, leaderboard):
    on_board = ["--board", board.path]
    expected = leaderboard.at_level(2).results[0].accuracy
    for level in ("Genus", 2):
        assert as_json("score", "--level", level, *on_board)["results"][0]["accuracy"] == approx(expected)
    assert "genus (5)" in ok("score", "--by-level", *on_board).out
    assert as_json("score", "--by-level", *on_board)["levels"][2]["accuracy"] == approx(expected)
    assert len(as_json("categories", "a", "--level", "order", *on_board)["categories"]) == 2
    assert len(as_json("compare", "a", "b", "--level", "genus", *on_board)["categories"]) == 5
    assert "has no level 'family'. Give 1 to 3, or 'order', 'genus', 'species'" in refused(
        board.path, "score", "--level", "family"
    )


def test_branches_of_one_name_stay_apart():
    tree = {"animal": {"air": ["duck", "goose"], "land": ["cat"]}, "vehicle": {"air": ["jet"]}}
    labels = ["duck", "goose", "cat", "jet"]
    recalls = (
        evaluate(labels, ["goose", "jet", "cat", "jet"], taxonomies=[tree]).at_level(2).by_category("method")
    )
    assert recalls["category", "recall"].rows() == [("animal/air", 0.5), ("land", 1), ("vehicle/air", 1)]


def test_a_level_of_another_tree():
    by_size = {"title": "Size", "tree": {"big": ["bus", "jet", "beagle"], "small": list(NAMES[3:])}}
    both = evaluate(TRUTH, ANSWERS, taxonomies=[TREE, by_size])
    assert_alike(both.at_level(1, tree="size"), evaluate(TRUTH, ANSWERS, taxonomies=[by_size]).at_level(1))


def test_matrices_follow_where_their_counts_are_known(tmp_path):
    methods = {"answers": ANSWERS["a"], "matrix": confusion_matrix(TRUTH, ANSWERS["a"])}
    by_answers, by_matrix = evaluate(TRUTH, methods, taxonomies=[TREE]).at_level(2).results
    assert (by_matrix.accuracy, by_matrix.mcc) == approx((by_answers.accuracy, by_answers.mcc))

    merge = {"ab": ["a", "b"]}
    for n_test in (10, None):
        board = Board.init(tmp_path / str(n_test), classes=["a", "b", "c"], fixed=True, n_test=n_test)
        board.submit(np.array([[5, 3, 2], [4, 6, 0], [0, 5, 5]]), name="paper", kind="matrix")
    (known,) = Board(tmp_path / "10").score().merged(merge).results
    assert (known.accuracy, known.macro_precision) == approx(((0.9 + 0.5) / 2, (18 / 23 + 5 / 7) / 2))
    unknown = Board(tmp_path / "None").score().merged(merge)
    assert not unknown.results
    assert "it leaves out 'paper'" in unknown.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "dogs: [beagle, pug]",
        "beagle: dogs\npug: dogs",
        "category,group\nbeagle,dogs\npug,dogs\nteal,",
        "dogs;beagle\ndogs;pug",
    ],
)
def test_files_of_merges(tmp_path, leaderboard, text):
    path = write(tmp_path / ("merge.yaml" if ":" in text else "merge.csv"), text)
    assert leaderboard.merged(path).to_dict()["merged"] == {"dogs": ["beagle", "pug"]}


@pytest.mark.parametrize(
    ("view", "message"),
    [
        (lambda board: board.at_level(5), "has no level 5. Give 1 to 4"),
        (lambda board: board.at_level(0), "has no level 0"),
        (lambda board: board.at_level(1, tree="visual"), "there is no tree 'visual'"),
        (lambda board: evaluate([0, 1], [0, 1]).at_level(1), "levels need a tree"),
        (
            lambda board: board.merged({"dogs": ["beagle", "pugg"]}),
            "'pugg' is no single category. Did you mean 'pug'",
        ),
        (
            lambda board: board.merged({"x": ["bus", "pug"], "y": ["pug"]}),
            "it takes 'pug' twice, into 'x' and 'y'",
        ),
        (lambda board: board.merged({"bus": ["beagle", "pug"]}), "'bus' is a category already"),
        (lambda board: board.merged({"all": list(NAMES)}), "would leave only one category"),
        (lambda board: board.merged({"pug": "Dogs", "beagle": "dogs"}), "'Dogs' and 'dogs' look like one"),
        (lambda board: board.merged({"x": []}), "it merges nothing"),
    ],
)
def test_what_is_no_level_and_no_merge_is_refused(leaderboard, view, message):
    with pytest.raises(TaxoboardError, match=message):
        view(leaderboard)


@pytest.mark.parametrize(
    "options", [{}, {"splits": np.arange(120) % 2}, {"acceptable": [[name] for name in TRUTH[::-1]]}]
)
def test_classsim_says_what_each_merge_would_do(options):
    lookalike = {"pug": "beagle", "teal": "mallard", "jet": "bus"}
    answers = {name: [lookalike.get(answer, answer) for answer in own] for name, own in ANSWERS.items()}
    leaderboard = evaluate(TRUTH, answers, **options)
    merges = leaderboard.classsim(threshold=0.2).merges
    assert len(merges) > 1
    for merge in merges:
        merged = leaderboard.merged({merge.name: merge.categories})
        gains = {name: merged.estimate(name).value - leaderboard.estimate(name).value for name in ANSWERS}
        assert merge.gains == approx(gains)
        assert merge.leader == merged.results[0].method


def test_classsim_says_when_the_leader_would_change_and_writes_the_merge(tmp_path):
    truth = ["duck", "goose", "cat"] * 10
    board = Board.init(tmp_path / "board", labels=truth, fixed=True)
    board.submit(["cat"] * 6 + truth[6:], name="sharp")
    board.submit(["duck", "duck", "cat"] * 10, name="blunt")
    told = " ".join(
        ok("classsim", "blunt", "--export-merge", tmp_path / "merge.yaml", "--board", board.path).out.split()
    )
    assert "duck, goose 3.33 to 33.33 becomes blunt" in told
    assert "flatters that method" in told
    best = as_json("score", "--merge", tmp_path / "merge.yaml", "--board", board.path)["results"][0]
    assert (best["method"], best["accuracy"]) == ("blunt", 1)


def test_a_level_of_a_challenge_is_published_only_once_it_is_closed(tmp_path):
    board = Board.init(tmp_path, labels=np.tile(NAMES, 20), fixed=True, hidden=True, taxonomies=[TREE])
    board.submit(["animal"] * 160, name="vague")
    with pytest.raises(TaxoboardError, match="the challenge is open, so a level or a merge of it"):
        board.score().at_level(1).build()
    close_challenge(board)
    level = board.score().at_level(1)
    assert (level.results[0].accuracy, level.results[0].public_rank) == (0.5, 1)
    assert level.build().exists()
