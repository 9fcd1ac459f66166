"""The measures as the manual words them, in loops over plain lists: slow, and easy to check by eye.

A trial is a list of (item, true category, answer), and an answer of None means none.
"""

import math
from itertools import permutations
from statistics import fmean, stdev

from scipy import stats


def mean_over_categories(trial, outcome):
    tested = {true for _, true, _ in trial}
    return fmean(fmean(outcome(true, answer) for _, true, answer in trial if true == each) for each in tested)


def right(true, answer):
    return float(true == answer)


def sem(scores):
    return stdev(scores) / math.sqrt(len(scores)) if len(scores) > 1 else None


def rate(trials, true, answer):
    """A cell of the confusion matrix, averaged over the trials that test its row."""
    rows = [[given for _, actual, given in trial if actual == true] for trial in trials]
    shares = [row.count(answer) / len(row) for row in rows if row]
    return fmean(shares) if shares else None


def ordinary_similarity(trials, size):
    """One minus the mean over categories of Σ_j P_ij C_ij, where every answer but the right one costs 1."""
    scores = []
    for trial in trials:
        costs = []
        for true in {true for _, true, _ in trial}:
            wrong_answers = [answer for answer in [*range(size), None] if answer != true]
            costs.append(sum(rate([trial], true, answer) for answer in wrong_answers))
        scores.append(1 - fmean(costs))
    return fmean(scores)


def distance(path_a, path_b):
    shared = 0
    while shared < min(len(path_a), len(path_b)) and path_a[shared] == path_b[shared]:
        shared += 1
    return max(1, (len(path_a) - shared + len(path_b) - shared) / 2)


def cost(trees, true, answer, half_steps):
    if answer is None:
        return 2
    if answer == true:
        return 0
    least = min(distance(paths[true], paths[answer]) for paths in trees)
    down, up = ({1: 0.5, 2: 1}.get(step(least), 2) for step in (math.floor, math.ceil))
    return {"down": down, "up": up, "interpolate": (down + up) / 2}[half_steps]


def shapley(recalls):
    """Each method's mean gain over all orders of arrival. `recalls[method]` lists the categories' recalls."""

    def worth(coalition):
        return fmean(map(max, zip(*(recalls[m] for m in coalition), strict=True))) if coalition else 0

    orders = list(permutations(range(len(recalls))))
    return [
        fmean(worth(order[: order.index(m) + 1]) - worth(order[: order.index(m)]) for order in orders)
        for m in range(len(recalls))
    ]


def error_and_distribution(trials):
    """For trials of (item, category, outcome): the standard error, and the distribution of the statistic."""
    rows = [row for trial in trials for row in trial]
    bar = sem([mean_over_categories(trial, lambda _, outcome: outcome) for trial in trials]) or 0
    variance = bar**2
    for category in {each for _, each, _ in rows}:
        items = {item for item, each, _ in rows if each == category}
        centre = fmean(z for _, each, z in rows if each == category or len(items) == 1)
        for item in items:
            g = 0
            for trial in trials:
                size, tested = (
                    sum(each == category for _, each, _ in trial),
                    len({each for _, each, _ in trial}),
                )
                g += sum((z - centre) / (len(trials) * tested * size) for own, _, z in trial if own == item)
            variance += g**2 * (len(items) / (len(items) - 1) if len(items) > 1 else 1)
    error = math.sqrt(variance)
    return error, stats.t((len(trials) - 1) * (error / bar) ** 4) if bar > 1e-12 else stats.norm()


def paired_p(trials):
    """For trials of (item, category, A's outcome minus B's)."""
    difference = fmean(mean_over_categories(trial, lambda _, outcome: outcome) for trial in trials)
    if abs(difference) < 1e-12:
        return 1
    error, distribution = error_and_distribution(trials)
    differing = len({item for trial in trials for item, _, z in trial if z})
    return min(
        1, max(2 * distribution.sf(abs(difference) / error) if error > 1e-12 else 0, 2 ** (1 - differing))
    )


def runs_error_and_freedom(*methods):
    """For one method, or the first of two minus the second. Each is a list of runs of (category, outcome)."""
    items = range(len(methods[0][0]))
    means = [[fmean(run[i][1] for run in runs) for i in items] for runs in methods]
    outcomes = [(i, methods[0][0][i][0], means[0][i] - sum(other[i] for other in means[1:])) for i in items]
    variance, unsteadiness, freedoms = error_and_distribution([outcomes])[0] ** 2, 0, []
    for runs, mean in zip(methods, means, strict=True):
        if (size := len(runs)) == 1:
            continue
        groups = [[i for i in items if runs[0][i][0] == each] for each in {each for each, _ in runs[0]}]
        bar = sem([fmean(fmean(run[i][1] for i in group) for group in groups) for run in runs])
        noise = 0
        for group in (group for group in groups if len(group) > 1):
            centre = fmean(mean[i] for i in group)
            squares = sum(
                (run[i][1] - mean[i] - fmean(run[j][1] for j in group) + centre) ** 2
                for run in runs
                for i in group
            )
            noise += squares / ((size - 1) * (len(group) - 1) * len(groups) ** 2 * len(group) * size)
        variance += max(0, bar**2 - noise)
        unsteadiness += bar**4 / (size - 1)
        freedoms.append(size - 1)
    return math.sqrt(variance), max(
        variance**2 / unsteadiness, min(freedoms)
    ) if unsteadiness > 1e-40 else math.inf


def calibration_error(confidences, rights):
    bins = {}
    for confidence, is_right in zip(confidences, rights, strict=True):
        top = next(top for top in range(1, 16) if confidence <= top / 15 + 1e-9)
        bins.setdefault(top, []).append(is_right - confidence)
    return sum(abs(sum(gaps)) for gaps in bins.values()) / len(rights)
