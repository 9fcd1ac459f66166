"""A seeded simulation on test sets as people have them: imbalanced, small, grouped and cross-validated.

A test set is drawn from a population as it comes, and not by category. The truth is the population's score.
Two equally good methods are made by letting a coin swap the two real ones' predictions for each unit.
"""

from dataclasses import dataclass
from functools import partial
from typing import get_args

import numpy as np
import polars as pl
import pytest
from sklearn.model_selection import KFold, RepeatedStratifiedKFold

import populations
from taxoboard.benchmark import Benchmark
from taxoboard.core.arrays import members_of
from taxoboard.core.categories import Categories
from taxoboard.core.dataset import Dataset, Groups
from taxoboard.core.predictions import Answers, Submission
from taxoboard.core.splits import Experiment
from taxoboard.leaderboard.board_standings import BoardStandings
from taxoboard.options import COSTS_OF_2007, RankBy
from taxoboard.taxonomy.costs import Hierarchy
from taxoboard.taxonomy.tree import Tree

LONG_TAIL = 0.65 ** np.arange(10)
TINY = 50
"""A category is tiny if a test set is expected to have fewer of its items, or of answers that name it."""


def standings_by_measure(labels, categories, methods, *, groups=None, experiment=None):
    """For each ranking measure, the standings of some predictions. They share their entries, to save time."""
    groups = None if groups is None else Groups(pl.Series(groups).cast(str))
    ids = pl.int_range(len(labels), eager=True).cast(str)
    dataset = Dataset(Categories.of(map(str, range(categories))), ids, labels, groups=groups)
    tree = Tree("", "", [(str(n // 4), str(n // 2), str(n)) for n in range(categories)], range(categories))
    experiments = [experiment or Experiment.fixed(len(labels))]
    hierarchy = Hierarchy([tree], COSTS_OF_2007) if categories > 2 else None  # no tree tells two apart
    steps = np.subtract.outer(range(categories), range(categories))
    costs = np.where(steps > 0, 3.0 * steps, -steps)  # to answer too low costs thrice as much
    key = Benchmark(dataset, experiments, hierarchy, cost_table=costs).keys[None]
    submissions = [Submission(name, {None: as_answers(given)}) for name, given in methods.items()]
    tables = {measure: BoardStandings(key, submissions, rank_by=measure) for measure in get_args(RankBy)}
    for table in tables.values():
        table.entry_of = tables["accuracy"].entry_of
    return {measure: table for measure, table in tables.items() if table.score("a", measure) is not None}


def as_answers(given):
    if given.ndim == 1:
        return Answers(given[:, None].astype(int))
    return Answers(np.argsort(-given, axis=1, kind="stable")[:, :5], probabilities=given)


def true_scores(labels, categories, a, b):
    """For each measure: A's score, B's, and A's lead."""
    tables = standings_by_measure(labels, categories, {"a": a, "b": b})
    scores = {measure: [table.score(name, measure) for name in "ab"] for measure, table in tables.items()}
    return {measure: np.array([a, b, a - b]) for measure, (a, b) in scores.items()}


def observe(tables, measure):
    """The estimate and the interval of A, of B and of A's lead; and whether the equal two are told apart."""
    if measure not in tables:
        return np.full((3, 3), np.nan), False
    table = tables[measure]
    rows = [
        (estimate.value, estimate.interval) for estimate in (table.estimate(name, measure) for name in "ab")
    ]
    verdict = table.verdict("a", "b")
    rows.append((verdict.difference, verdict.interval))
    # Uncorrected, as if the two were the only methods.
    p_value = table.verdict("equal", "twin").p_value
    figures = [(value, *(interval or (np.nan, np.nan))) for value, interval in rows]
    return np.array(figures), p_value is not None and p_value <= 0.05


def draw_test_set(population, size, members, rng):
    """`size` items, or that many groups if their `members` are given."""
    if members is None:
        items = rng.integers(len(population.labels), size=size)
        unit = np.arange(size)
    else:
        chosen = [members[group] for group in rng.integers(len(members), size=size)]
        items = np.concatenate(chosen)
        unit = np.repeat(np.arange(size), [len(own) for own in chosen])
    drawn = population.take(items)
    if len(np.unique(drawn.labels)) < 2:  # such labels are refused
        return {}
    swaps = (rng.random(size) < 0.5)[unit].reshape(-1, *[1] * (drawn.a.ndim - 1))
    methods = {
        "a": drawn.a,
        "b": drawn.b,
        "equal": np.where(swaps, drawn.a, drawn.b),
        "twin": np.where(swaps, drawn.b, drawn.a),
    }
    categories = population.labels.max() + 1
    return standings_by_measure(drawn.labels, categories, methods, groups=None if members is None else unit)


@dataclass
class Setting:
    kind: str
    name: str
    truth: dict
    draw: object
    """Given a random generator, it scores one test set."""
    spread: object = None
    """With 1,000 items and no tiny category: given a number of draws, it finds the true standard errors."""


def sampled(kind, name, population, sizes):
    categories = population.labels.max() + 1
    truth = true_scores(population.labels, categories, population.a, population.b)
    members = (
        None if population.groups is None else members_of(population.groups, population.groups.max() + 1)
    )
    answers = [given if given.ndim == 1 else given.argmax(axis=1) for given in (population.a, population.b)]
    rarest = min(
        np.bincount(own, minlength=categories).min() / len(own) for own in (population.labels, *answers)
    )
    for size in sizes:
        is_ample = members is None and size >= 1000 and size * rarest >= TINY
        title = f"{name}, {size:,} {'items' if members is None else 'groups'}"
        spread = partial(true_spread, population, size) if is_ample else None
        yield Setting(kind, title, truth, partial(draw_test_set, population, size, members), spread)


def true_spread(population, size, draws):
    """For each measure, how far A's score, B's and A's lead move between test sets."""
    rng = np.random.default_rng(0)
    scores = []
    for _ in range(draws):
        drawn = population.take(rng.integers(len(population.labels), size=size))
        scores.append(true_scores(drawn.labels, population.labels.max() + 1, drawn.a, drawn.b))
    return {
        measure: np.std([each[measure] for each in scores if measure in each], axis=0)
        for measure in scores[0]
    }


def single_test_sets(name, population, sizes):
    two_way = population.two_way([7])
    shapes = {
        "balanced": population.with_shares(np.ones(10)),
        "a long tail": population.with_shares(LONG_TAIL),
        "10% positive": two_way.with_shares([90, 10]),
        "2% positive": two_way.with_shares([98, 2]),
    }
    for shape, shaped in shapes.items():
        yield from sampled("single", f"{name}, {shape}", shaped, sizes)


def cross_validated(images, size, splitter, name, draws):
    """Ridge and nearest neighbours on six superclasses. Mirror images make left and right views equal."""
    six = images[:18:3].astype(float)
    pixels = np.concatenate([six, six[:, :, :, ::-1]], axis=1).reshape(-1, 8, 8, 3)
    labels = np.repeat(np.arange(6), 1000)
    views = {"a": pixels, "b": pixels, "equal": pixels[:, :, :5], "twin": pixels[:, :, 3:]}
    views = {method: view.reshape(len(labels), -1) for method, view in views.items()}
    models = {"b": populations.neighbours}

    def predict(method, train, test):
        model = models.get(method, populations.ridge)
        return model(views[method][train], labels[train], views[method][test], 6)

    def draw(rng):
        items = rng.choice(len(labels), size, replace=False)
        splitter.random_state = int(rng.integers(2**32))
        trains, tests = zip(*splitter.split(items, labels[items]), strict=True)
        methods = {
            method: np.concatenate(
                [
                    predict(method, items[train], items[test])
                    for train, test in zip(trains, tests, strict=True)
                ]
            )
            for method in views
        }
        return standings_by_measure(labels[items], 6, methods, experiment=Experiment(None, trains, tests))

    # The truth is the score on new images of a model that is trained on as many as a fold's is.
    rng = np.random.default_rng(0)
    training_size = len(next(splitter.split(np.arange(size), np.arange(size) % 6))[0])
    scores = []
    for _ in range(draws):
        train, test = np.split(rng.choice(len(labels), training_size + 1500, replace=False), [training_size])
        scores.append(true_scores(labels[test], 6, predict("a", train, test), predict("b", train, test)))
    truth = {measure: np.mean([each[measure] for each in scores], axis=0) for measure in scores[0]}
    return Setting("folds", f"{name}, {size} items", truth, draw)


def settings(shared, draws):
    imagenet = populations.imagenet(shared)
    images = populations.cifar_images(shared)
    yield from single_test_sets("ResNets", imagenet, (100, 300, 1000, 2000))
    yield from single_test_sets("Weak models", populations.weak_models(images), (100, 1000))
    yield from sampled("groups", "Sleep", populations.sleep(shared), (8, 20, 53))
    yield from sampled("groups", "Invented patients", populations.patients(), (8, 20, 53))
    yield from sampled(
        "groups", "ImageNet's classes, two categories", imagenet.two_way([4, 6, 8, 9]), (8, 20, 53)
    )
    yield from sampled("groups", "ImageNet's classes, ten categories", imagenet, (53,))
    repeated = RepeatedStratifiedKFold(n_splits=5, n_repeats=5)
    for size in (100, 300):
        yield cross_validated(images, size, repeated, "5 × 5 folds", draws // 2)
    yield cross_validated(images, 100, KFold(10, shuffle=True), "10 folds that lack categories", draws // 2)


def simulate(setting, draws):
    """A row for each measure's two scores and its pair."""
    rng = np.random.default_rng(list(setting.name.encode()))
    observed = {measure: [] for measure in setting.truth}
    for _ in range(draws):
        tables = setting.draw(rng)
        for measure, own in observed.items():
            own.append(observe(tables, measure))

    spread = setting.spread(3 * draws) if setting.spread else None
    for measure, truth in setting.truth.items():
        figures, false_leads = map(np.array, zip(*observed[measure], strict=True))
        for place, what in enumerate(("score", "score", "pair")):
            _, low, high = figures[~np.isnan(figures[:, place, 1]), place].T
            if len(low) < 2:
                continue
            yield {
                "kind": setting.kind,
                "setting": setting.name,
                "measure": measure,
                "what": what,
                "coverage": np.mean((low <= truth[place]) & (truth[place] <= high)),
                "no_interval": 1 - len(low) / draws,
                "width": np.mean(high - low) / (2 * 1.96 * spread[measure][place]) if spread else None,
                "false_leads": false_leads.mean(),
            }


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
def test_coverage(benchmark, report, shared, full):
    draws = 1000 if full else 8
    rows = benchmark.pedantic(
        lambda: pl.DataFrame(
            [row for setting in settings(shared, draws) for row in simulate(setting, draws)],
            infer_schema_length=None,
        ),
        rounds=1,
    )
    for (name,), own in rows.group_by("setting", maintain_order=True):
        worst = own.sort("coverage").row(0, named=True)
        report(
            f"{name}: covers {worst['coverage']:.1%} ({worst['what']} of {worst['measure']}) to "
            f"{own['coverage'].max():.1%}; no interval in up to {own['no_interval'].max():.1%}; "
            f"false leads up to {own['false_leads'].max():.1%}"
        )
    single = rows.filter(kind="single")
    median = single["coverage"].median()
    medians = dict(single.group_by("what").agg(pl.col("coverage").median()).rows())
    widths = rows["width"].drop_nulls()
    report(
        f"Single test sets: median coverage {median:.2%}: {medians['score']:.1%} for scores and "
        f"{medians['pair']:.1%} for pairs; with 1,000 items and no tiny category, {widths.min():.2f} to "
        f"{widths.max():.2f} times the true width"
    )
    assert rows["coverage"].mean() > 0.85
    if full:
        assert rows["coverage"].min() >= 0.9
        assert rows["false_leads"].max() <= 0.07
        assert 0.94 <= median <= 0.96
        assert 0.9 <= widths.min() <= widths.max() <= 1.1
