"""A user's own measure."""

import pickle
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold

from taxoboard import Measure, Runs, TaxoboardError, TaxoboardWarning, combine, evaluate

RNG = np.random.default_rng(0)
TRUTH = RNG.choice(4, size=800, p=[0.5, 0.25, 0.15, 0.1])
PATIENTS = np.arange(len(TRUTH)) // 10
macro_f1 = partial(metrics.f1_score, average="macro")


def probabilities(skill, seed):
    rng = np.random.default_rng(seed)
    ease = rng.random(PATIENTS.max() + 1)[PATIENTS, None] + 0.5
    return softmax(rng.normal(size=(len(TRUTH), 4)) + skill * ease * np.eye(4)[TRUTH], axis=1)


METHODS = {"strong": probabilities(2, 1), "weak": probabilities(1, 2)}


def share_right(truth, answers):
    return (truth == answers).mean()


@pytest.mark.parametrize(
    "case",
    [
        {},
        {"groups": PATIENTS},
        {"splits": StratifiedKFold(4)},
        {"predictions": {**METHODS, "weak": Runs([probabilities(1, seed) for seed in (2, 3, 4)])}},
    ],
    ids=["items", "groups", "folds", "runs"],
)
def test_a_copy_of_macro_f1_gets_the_same_standard_errors(case):
    arguments = {"labels": TRUTH, "predictions": METHODS, **case}
    own = evaluate(**arguments, measures={"copy": macro_f1}, rank_by="copy")
    built_in = evaluate(**arguments, rank_by="macro_f1")
    for method in METHODS:
        assert own.estimate(method).value == approx(built_in.estimate(method).value)
        assert own.estimate(method).standard_error == approx(
            built_in.estimate(method).standard_error, rel=0.15
        )
    verdict = own.compare("strong", "weak")
    assert verdict.standard_error == approx(built_in.compare("strong", "weak").standard_error, rel=0.15)
    assert verdict.verdict.startswith("strong beats weak")


def test_a_measure_of_probabilities_on_which_lower_is_better():
    loss = Measure(
        lambda truth, given: 100 * metrics.log_loss(truth, given), needs="probabilities", better="lower"
    )
    methods = {**METHODS, "labels": METHODS["strong"].argmax(axis=1)}
    own = evaluate(TRUTH, methods, measures={"loss": loss}, rank_by="loss")
    assert [(result.method, result.rank) for result in own.results] == [
        ("strong", 1),
        ("weak", 2),
        ("labels", None),
    ]
    assert own.results[2].unranked_reason == "loss needs the probabilities of all categories"
    expected = own.estimate("weak", "log_loss")
    assert own.estimate("weak").interval == approx(100 * np.array(expected.interval), rel=0.02)


@pytest.mark.parametrize("labels", [["cat", "dog"], [3, 10], ["3", "10"], [False, True]])
def test_the_function_gets_labels_as_they_were_spelled(labels):
    seen = []

    def record(truth, given):
        seen.append((truth.tolist(), given.tolist()))
        return 0.5

    measures = {"of_answers": record, "of_probabilities": Measure(record, needs="probabilities")}
    evaluate(labels * 2, [0.1, 0.9, 0.8, 0.7], positive=labels[1], measures=measures)
    assert seen[0] == (labels * 2, [*labels, labels[1], labels[1]])
    assert seen[-1] == (labels * 2, approx([0.1, 0.9, 0.8, 0.7]))
    assert type(seen[0][0][0]) is type(labels[0])


def test_a_perfect_score_and_twins_claim_no_certainty():
    truth = [0, 1, 2] * 10
    leaderboard = evaluate(truth, {"a": truth, "b": truth}, measures={"right": share_right}, rank_by="right")
    low, high = leaderboard.estimate("a").interval
    assert 0.85 < low < 0.97
    assert high == 1
    assert leaderboard.compare("a", "b").p_value == 1


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda truth, answers: 1 / 0, "the measure 'mine', on 'strong', raised ZeroDivisionError"),
        (lambda truth: 1, "the measure 'mine', on 'strong', raised TypeError"),
        (lambda truth, answers: np.nan, "the measure 'mine', on 'strong', returned nan"),
        (lambda truth, answers: None, "returned None. It must return one finite number"),
        (lambda truth, answers: truth == answers, "It must return one finite number"),
        ("f2", "a measure takes a function"),
    ],
)
def test_a_function_that_fails_is_reported_by_name(function, message):
    with pytest.raises(TaxoboardError, match=message):
        evaluate(TRUTH, METHODS, measures={"mine": function})


def test_a_function_that_fails_on_a_slice_leaves_the_rest_of_it():
    area = Measure(partial(metrics.roc_auc_score, multi_class="ovr"), needs="probabilities")
    whole = evaluate(TRUTH, METHODS, slices={"common": TRUTH < 3}, measures={"area": area})
    with pytest.warns(TaxoboardWarning, match="the measure 'area', on '(strong|weak)', raised"):
        results = whole.where({"common": True}).results
    assert results[0].area is None
    assert results[0].accuracy > 0.5


def test_it_shows_in_tables_figures_suites_and_the_site(tmp_path):
    measure = Measure(share_right, title="Hits & $1_000$ <b>", meaning="How often it is right.")
    leaderboard = evaluate(TRUTH, METHODS, measures={"hits": measure}, rank_by="hits")
    assert measure.title in repr(leaderboard)
    assert r"Hits \& \$1\_000\$" in leaderboard.to_latex()
    assert repr(pickle.loads(pickle.dumps(leaderboard))) == repr(leaderboard)
    figures = {path.name: path for path in leaderboard.figures(tmp_path / "figures")}
    drawn = ElementTree.parse(figures["scores.svg"]).getroot()
    assert measure.title in " ".join(drawn.itertext())
    site = leaderboard.build(tmp_path / "site").parent
    assert "Hits &amp; $1_000$ &lt;b&gt;" in (site / "index.html").read_text(encoding="utf-8")
    assert "How often it is right." in (site / "about.html").read_text(encoding="utf-8")
    suite = combine({"one": leaderboard, "again": leaderboard}, related=True)
    assert suite.estimate("weak").standard_error == approx(leaderboard.estimate("weak").standard_error)


@pytest.mark.parametrize(("labels", "positive"), [([0, 1], 0), ([0, 1], 1), (["case", "control"], "case")])
def test_scikit_learns_functions_agree_with_the_standard_measures_whichever_is_positive(labels, positive):
    is_second = TRUTH > 0
    of_first = METHODS["strong"][:, 0]
    measures = {
        "auroc": Measure(metrics.roc_auc_score, needs="probabilities"),
        "log_loss": Measure(metrics.log_loss, needs="probabilities"),
        "average_precision": Measure(metrics.average_precision_score, needs="probabilities"),
        "f1": metrics.f1_score,
        "macro_f1": macro_f1,
    }
    own = {f"own_{key}": measure for key, measure in measures.items()}
    given = np.column_stack([of_first, 1 - of_first])
    (result,) = evaluate(
        np.array(labels)[is_second.astype(int)], given, positive=positive, measures=own
    ).results
    assert [result.scores[key] for key in own] == approx([result.scores[key] for key in measures])


def test_probabilities_come_in_sorted_order_as_scikit_learn_expects():
    order = ["none", "low", "mid", "high"]
    measures = {"loss": Measure(metrics.log_loss, needs="probabilities")}
    (result,) = evaluate(np.array(order)[TRUTH], METHODS["weak"], categories=order, measures=measures).results
    assert result.loss == approx(result.log_loss)


@pytest.mark.parametrize("labels", [[-1, 1], [False, True], ["a", "b"]])
def test_no_answer_is_never_right(labels):
    answers = [None, labels[1]] * 10
    (result,) = evaluate(
        labels * 10, answers, allow_none=True, measures={"right": metrics.accuracy_score}
    ).results
    assert result.right == 0.5


def test_a_function_that_takes_the_wrong_categorys_probability_is_refused():
    truth = np.array(["ill", "well"] * 20)
    ill = np.where(truth == "ill", 0.8, 0.3)
    scores = np.column_stack([ill, 1 - ill])

    def scored(function):
        measures = {"area": Measure(function, needs="probabilities")}
        return evaluate(truth, scores, positive="ill", measures=measures).results[0].area

    with pytest.raises(TaxoboardError, match="prefers wrong probabilities to right ones"):
        scored(lambda labels, p: metrics.roc_auc_score(labels, p))
    assert scored(lambda labels, p: metrics.roc_auc_score(labels, 1 - p)) == 1
    assert scored(lambda labels, p: metrics.roc_auc_score(labels == "ill", p)) == 1
