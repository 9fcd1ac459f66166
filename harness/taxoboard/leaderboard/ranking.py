"""A benchmark and its submissions, scored. Every output is made from this."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import numpy as np

from taxoboard.benchmark import Benchmark, Share
from taxoboard.core.dataset import Corrected
from taxoboard.core.formatting import JSON_FORMAT, at_n_train
from taxoboard.core.names import normal_form
from taxoboard.core.predictions import Answers, Confusions, Invalid, Submission
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError, count, did_you_mean, few, quote
from taxoboard.leaderboard.contest import Contest
from taxoboard.leaderboard.measures import MEASURES, Measure, measure_named
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.standings import Standings
from taxoboard.options import RankBy

if TYPE_CHECKING:
    from taxoboard.board.settings import Reference
    from taxoboard.leaderboard.suite.ranking import SuiteRanking
    from taxoboard.leaderboard.suite.standings import SuiteStandings

Found = TypeVar("Found", Standings, "SuiteStandings")

FEW_ITEMS, FEW_PER_CATEGORY = 100, 5


@dataclass(frozen=True, eq=False)
class Ranking:
    benchmark: Benchmark
    submissions: Sequence[Submission]
    title: str
    rank_by: str = "accuracy"
    description: str = ""
    references: Sequence["Reference"] = ()
    invalid: tuple[Invalid, ...] = ()
    share: Share | None = None
    public: "Ranking | None" = None
    """Of a closed challenge, the ranking on its public share."""
    contest: Contest | None = None
    """Of a board, which takes entries."""
    shown: Collection[str] | None = None
    """The only measures that its results give away, where the labels must stay hidden."""
    corrected: Corrected = field(default_factory=Corrected)
    whole: "Ranking | None" = None
    """Of a slice, the ranking on all items."""
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        measure_named(self.rank_by, get_args(RankBy))

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The table of measures, with the ranking measure first, as this benchmark heads and shows them."""
        table = {self.rank_by: MEASURES[self.rank_by]} | MEASURES
        if self.is_uneven:
            for key, title in (("accuracy", "Balanced accuracy"), ("item_accuracy", "Item accuracy")):
                table[key] = replace(table[key], title=title, column=title)
        headed = {
            key: replace(table[key], column=table[key].column or table[key].title)
            for key in self.shown or [self.rank_by]
        }
        return {
            key: each for key, each in (table | headed).items() if self.shown is None or key in self.shown
        }

    @cached_property
    def is_uneven(self) -> bool:
        return self.shown is None and any(key.is_uneven for key in self.benchmark.keys.values())

    @cached_property
    def standings(self) -> list[Standings]:
        """Of each experiment that has an entry, by N_train."""
        before = {each.n_train: each for each in self.public.standings} if self.public else {}
        keys = {
            n_train: key
            for n_train, key in self.benchmark.keys.items()
            if not self.where or key.has_every_trial
        }
        every = [
            Standings(key, self.submissions, self.rank_by, before.get(n_train), self.shown)
            for n_train, key in keys.items()
        ]
        return [each for each in every if each.entries]

    def standings_at(self, n_train: NTrain) -> Standings | None:
        return next((each for each in self.standings if each.n_train == n_train), None)

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(result for standings in self.standings for result in standings.results)

    @property
    def order(self) -> Sequence[int]:
        """The categories as matrices show them: as the first tree has them, if there is one."""
        hierarchy = self.benchmark.hierarchy
        return hierarchy.trees[0].order if hierarchy else range(len(self.benchmark.categories))

    def narrowed(self, column: str, values: Sequence[object]) -> "Ranking":
        """On a slice, as if it were the whole board. A matrix cannot be sliced, and is left out."""
        submissions = [
            replace(each, predictions={n: x for n, x in each.predictions.items() if isinstance(x, Answers)})
            for each in self.submissions
        ]
        where = {**self.where, column: [str(value) for value in values]}
        benchmark, whole = self.benchmark.where(column, values), self.whole or self
        return replace(
            self, benchmark=benchmark, submissions=submissions, public=None, whole=whole, where=where
        )

    def slice_values(self, column: str) -> list[str]:
        return self.benchmark.slice_values(column)

    def notes(self, n_train: NTrain) -> list[str]:
        """What a reader should know of a slice."""
        if self.whole is None:
            return []
        key, notes = self.benchmark.keys[n_train], []
        if not key.has_every_trial:
            return [f"The slice is not scored{at_n_train(n_train)}: a trial has none of its items."]
        lacking = np.flatnonzero(self.whole.benchmark.keys[n_train].ever_tested & ~key.ever_tested)
        if len(lacking):
            names = few([self.benchmark.categories.labels[each] for each in lacking])
            notes.append(f"The slice lacks {count(len(lacking), 'category', 'categories')}: {names}.")
        if key.distinct_items < max(FEW_ITEMS, FEW_PER_CATEGORY * key.ever_tested.sum()):
            notes.append(f"The slice has only {count(key.distinct_items, 'item')}, so its figures are rough.")
        matrices = [
            x.name for x in self.whole.submissions if isinstance(x.predictions.get(n_train), Confusions)
        ]
        return notes + [f"Matrices cannot be sliced, so it leaves out {few(matrices)}."] * bool(matrices)

    @property
    def all_notes(self) -> list[str]:
        return list(dict.fromkeys(note for n_train in self.benchmark.keys for note in self.notes(n_train)))

    def with_facts(self, facts: Mapping[str, Mapping[str, str]]) -> "Ranking":
        """A table's facts, by method, take the place of the entries' own."""
        submissions = [replace(x, facts={**x.facts, **facts.get(x.name, {})}) for x in self.submissions]
        return replace(self, submissions=submissions)

    def with_finalists(self, each_team: int) -> "Ranking":
        """Of a closed challenge. Each team counts with its picks, filled up with its best in public."""
        assert self.public is not None
        places = (each.names[: len(each.ranks)] for each in reversed(self.public.standings))
        place = {name: index for index, name in enumerate(dict.fromkeys(chain(*places)))}
        chosen: dict[str, list[str]] = {}
        for each in sorted(self.submissions, key=lambda x: (not x.picked, place.get(x.name, len(place)))):
            if not each.barred:
                chosen.setdefault(each.team, []).append(each.name)
        others = {name for team, names in chosen.items() if team for name in names[each_team:]}
        submissions = [replace(x, barred="not picked") if x.name in others else x for x in self.submissions]
        return replace(self, submissions=submissions)

    def find(self, names: Sequence[str], n_train: int | None) -> tuple[Standings, list[int]]:
        return find(self, self.standings, names, n_train)


def document_of(ranking: "Ranking | SuiteRanking") -> dict[str, Any]:
    """What `score --format json` prints."""
    about = {
        "format": JSON_FORMAT,
        "title": ranking.title,
        "share": ranking.share,
        "rank_by": ranking.rank_by,
    }
    of_slice = {"where": ranking.where, "notes": ranking.all_notes} if ranking.where else {}
    rows = {"results": [*map(asdict, ranking.results)], "invalid": [*map(asdict, ranking.invalid)]}
    return {**about, **of_slice, **rows}


def find(
    ranking: "Ranking | SuiteRanking", experiments: Sequence[Found], names: Sequence[str], n_train: int | None
) -> tuple[Found, list[int]]:
    """An experiment that all the named methods entered, and their places in it."""
    names, known = [normal_form(name) for name in names], [each.name for each in ranking.submissions]
    for name in names:
        if name not in known:
            damaged = " Some are damaged: run `taxoboard check`." if ranking.invalid else ""
            raise TaxoboardError(f"no method is called {quote(name)}.{did_you_mean(name, known)}{damaged}")
    shared = [each for each in experiments if set(names) <= set(each.names)]
    if not shared and ranking.all_notes:
        raise TaxoboardError(" ".join(["there is nothing to show on this slice.", *ranking.all_notes]))
    if not shared:
        raise TaxoboardError(
            f"{few(names)} entered no N_train in common." if names else "the board has no submissions yet."
        )
    chosen = [each for each in shared if n_train in (None, each.n_train)]
    if not chosen:
        there = few([each.n_train for each in shared if each.n_train], shown=10)
        remedy = f"Choose from {there}." if there else "This board has no N_train."
        raise TaxoboardError(
            f"there are no results for {few(names) or 'any method'} at N_train {n_train}. {remedy}"
        )
    return chosen[-1], [chosen[-1].names.index(name) for name in names]


def full_title(ranking: "Ranking | SuiteRanking") -> str:
    slices = (f"{column} {' or '.join(values)}" for column, values in ranking.where.items())
    return ", ".join([ranking.title, *slices])
