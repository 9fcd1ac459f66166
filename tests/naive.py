"""The measures as the manual words them, in loops over plain lists: slow, and easy to check by eye.

A trial is a list of (item, true category, answer), and an answer of None means none.
"""

import math
from collections import Counter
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


class Sample:
    """Trials of (item, category, outcome), and the formulas for how sure their mean is.

    `group` maps items to their groups. `mean_over` is "categories" or "items". A branch is part of a `whole`.
    """

    def __init__(self, trials, group=None, mean_over="categories", whole=None):
        self.trials = trials
        self.rows = [row for trial in trials for row in trial]
        self.category = {item: category for item, category, _ in self.rows}
        self.unit = {
            item: ("item", item) if (group or {}).get(item) is None else group[item] for item in self.category
        }
        self.units = set(self.unit.values())
        self.has_groups = whole.has_groups if whole else len(self.units) < len(self.unit)
        labels = {unit: {self.category[item] for item in self.members(unit)} for unit in self.units}
        self.pure_units = whole.pure_units if whole else {unit for unit in labels if len(labels[unit]) == 1}
        self.mean_over = mean_over
        self.scores = [sum(self.share(trial, category) * z for _, category, z in trial) for trial in trials]
        self.score = fmean(self.scores)

    def share(self, trial, category):
        """That of one item in its trial's score."""
        categories = [own for _, own, _ in trial]
        if self.mean_over == "items":
            return 1 / len(trial)
        return 1 / (len(set(categories)) * categories.count(category))

    def weight(self, item):
        shares = [
            self.share(trial, category) for trial in self.trials for own, category, _ in trial if own == item
        ]
        return sum(shares) / len(self.trials)

    def members(self, unit):
        return [item for item in self.unit if self.unit[item] == unit]

    @property
    def is_stratified(self):
        sizes = [Counter(category for _, category, _ in trial).values() for trial in self.trials]
        return self.mean_over == "categories" or all(len(set(own)) == 1 for own in sizes)

    def residual(self, unit):
        total = 0
        for item in self.members(unit):
            stratum = [
                other
                for other in self.unit
                if self.category[other] == self.category[item] or not self.is_stratified
            ]
            centre = fmean(z for other, _, z in self.rows if other in stratum)
            leverage = fmean(self.unit[other] == unit for other in stratum)
            if leverage == 1:
                leverage = 0
                centre = self.score if self.is_stratified else centre
            for trial in self.trials:
                effect = sum(
                    (z - centre) * self.share(trial, category) for own, category, z in trial if own == item
                )
                total += effect / len(self.trials) / math.sqrt(1 - leverage)
        return total

    @property
    def item_variance(self):
        return sum(self.residual(unit) ** 2 for unit in self.units)

    @property
    def largest_weight(self):
        return max(map(self.weight, self.unit))

    @property
    def design_freedom(self):
        variances = [sum(self.weight(item) ** 2 for item in self.members(unit)) for unit in self.units]
        return sum(variances) ** 2 / sum(v**2 for v in variances) - 1

    @property
    def residual_freedom(self):
        squares = [self.residual(unit) ** 2 for unit in self.units]
        even = sum(squares) ** 2 / len(squares)
        spread = sum(square**2 for square in squares) - even
        return 2 * sum(squares) ** 2 / spread if spread > 1e-9 * even else self.design_freedom

    def error(self, item_freedom=math.inf, folding=None):
        """The standard error and its degrees of freedom. `folding` is None, "folds" or "pooled"."""
        items = self.item_variance
        if folding == "pooled":
            return math.sqrt(2 * items), item_freedom
        trials = (sem(self.scores) or 0) ** 2
        if folding == "folds":
            trials = max(trials, min(items, len(self.rows) / len(self.unit) * trials))
        divisor = items**2 / item_freedom + trials**2 / max(len(self.trials) - 1, 1)
        return math.sqrt(items + trials), (items + trials) ** 2 / divisor if divisor > 1e-40 else math.inf

    def score_interval(self, lowest=0, folding=None):
        """The standard error and the interval of a score from `lowest` to 1, or None twice."""
        item_freedom = min(self.design_freedom, self.residual_freedom) if self.has_groups else math.inf
        if item_freedom < 1e-9:
            return None, None
        error, freedom = self.error(item_freedom, folding)
        span = 1 - lowest
        reach = stats.t.ppf(0.975, max(freedom, 0.1)) / stats.norm.ppf(0.975)
        weight = sum(sum(map(self.weight, self.members(unit))) ** 2 for unit in self.units)
        largest = max(self.largest_weight, weight / 4) if self.has_groups else self.largest_weight
        low, high = beta_interval((self.score - lowest) / span, reach * error / span, largest)
        if self.has_groups:
            of_perfect, _ = beta_interval(1, 0, weight)
            low, high = min(low, of_perfect), max(high, 1 - of_perfect)
        return error, (lowest + span * low, lowest + span * high)

    def paired_test(self, folding=None):
        """Where the outcomes are A's minus B's: the standard error, the half-width and p, or None thrice."""
        if self.has_groups and self.design_freedom < 0.9:
            return None, None, None
        error, freedom = self.error(self.design_freedom if self.has_groups else math.inf, folding)
        pure = [sum(map(self.weight, self.members(unit))) for unit in self.units & self.pure_units]
        of_group = max(pure, default=0) ** 2 / 12 if self.has_groups else 0
        widened = math.sqrt(error**2 + max(self.largest_weight**2 / 2, of_group))
        differing = len({self.unit[item] for item, _, z in self.rows if z})
        p_value = min(1, max(2 * stats.t.sf(abs(self.score) / widened, freedom), 2 ** (1 - differing)))
        return error, widened * stats.t.ppf(0.975, freedom), p_value


def leads(a, b):
    """A's outcomes minus B's, where both are trials of (item, category, outcome)."""
    return [
        [(item, category, own - other) for (item, category, own), (_, _, other) in zip(*trial, strict=True)]
        for trial in zip(a, b, strict=True)
    ]


def beta_interval(share, error, weight):
    share = min(max(share, 0), 1)
    mean = (share + weight / 2) / (1 + weight)
    variance = (error**2 + weight**2 * (share**2 + (1 - share) ** 2) / 2) / (1 + weight) ** 2
    size = mean * (1 - mean) / variance - 1
    if size <= 0 or weight >= 1:
        return 0, 1
    low, high = stats.beta.ppf([0.025, 0.975], mean * size, (1 - mean) * size)
    return min(low, share), max(high, share)


def runs_error_and_freedom(*methods):
    """For one method, or the first of two minus the second. Each is a list of runs of (category, outcome)."""
    categories = [category for category, _ in methods[0][0]]

    def sample(outcomes):
        return Sample([[(item, categories[item], z) for item, z in enumerate(outcomes)]])

    outcomes = [[[z for _, z in run] for run in runs] for runs in methods]
    means = [[fmean(item) for item in zip(*runs, strict=True)] for runs in outcomes]
    variance = sample([first - sum(other) for first, *other in zip(*means, strict=True)]).item_variance
    divisor = 0
    freedoms = []
    for runs, mean in zip(outcomes, means, strict=True):
        if len(runs) == 1:
            continue
        bar = sem([sample(run).score for run in runs])
        deviations = [[z - usual for z, usual in zip(run, mean, strict=True)] for run in runs]
        noise = sum(sample(run).item_variance for run in deviations) / (len(runs) * (len(runs) - 1))
        variance += max(0, bar**2 - noise)
        divisor += bar**4 / (len(runs) - 1)
        freedoms.append(len(runs) - 1)
    if divisor < 1e-40:
        return math.sqrt(variance), math.inf
    return math.sqrt(variance), max(variance**2 / divisor, min(freedoms))


def calibration_error(confidences, rights):
    bins = {}
    for confidence, is_right in zip(confidences, rights, strict=True):
        top = next(top for top in range(1, 16) if confidence <= top / 15 + 1e-9)
        bins.setdefault(top, []).append(is_right - confidence)
    return sum(abs(sum(gaps)) for gaps in bins.values()) / len(rights)
