"""A benchmark and its submissions, scored. Every output is made from this."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args

from taxoboard.benchmark import Benchmark, Share
from taxoboard.core.formatting import JSON_FORMAT
from taxoboard.core.names import normal_form
from taxoboard.core.predictions import Invalid, Submission
from taxoboard.errors import TaxoboardError, did_you_mean, few, quote
from taxoboard.leaderboard.measures import MEASURES, Measure, measure_named
from taxoboard.leaderboard.results import Result
from taxoboard.leaderboard.standings import Standings
from taxoboard.options import RankBy

if TYPE_CHECKING:
    from taxoboard.board.settings import Reference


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
    takes_entries: bool = False

    def __post_init__(self) -> None:
        measure_named(self.rank_by, get_args(RankBy))

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The table of measures, with the ranking measure first, as this benchmark heads and shows them."""
        table = {self.rank_by: MEASURES[self.rank_by]} | MEASURES
        if self.is_uneven:
            for key, title in (("accuracy", "Balanced accuracy"), ("item_accuracy", "Item accuracy")):
                table[key] = replace(table[key], title=title, column=title)
        first = table[self.rank_by]
        return table | {self.rank_by: replace(first, column=first.column or first.title)}

    @cached_property
    def is_uneven(self) -> bool:
        return any(key.is_uneven for key in self.benchmark.keys.values())

    @cached_property
    def standings(self) -> list[Standings]:
        """Of each experiment that has an entry, by N_train."""
        before = {each.n_train: each for each in self.public.standings} if self.public else {}
        keys = self.benchmark.keys
        every = [
            Standings(key, self.submissions, self.rank_by, before.get(n_train))
            for n_train, key in keys.items()
        ]
        return [each for each in every if each.entries]

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(result for standings in self.standings for result in standings.results)

    @property
    def order(self) -> Sequence[int]:
        """The categories as matrices show them: as the first tree has them, if there is one."""
        hierarchy = self.benchmark.hierarchy
        return hierarchy.trees[0].order if hierarchy else range(len(self.benchmark.categories))

    def to_dict(self) -> dict[str, Any]:
        rows = {"results": [*map(asdict, self.results)], "invalid": [*map(asdict, self.invalid)]}
        return {
            "format": JSON_FORMAT,
            "title": self.title,
            "share": self.share,
            "rank_by": self.rank_by,
            **rows,
        }

    def find(self, names: Sequence[str], n_train: int | None) -> tuple[Standings, list[int]]:
        """An experiment that all the named methods entered, and their places in it."""
        names, known = [normal_form(name) for name in names], [each.name for each in self.submissions]
        for name in names:
            if name not in known:
                damaged = " Some are damaged: run `taxoboard check`." if self.invalid else ""
                raise TaxoboardError(
                    f"no method is called {quote(name)}.{did_you_mean(name, known)}{damaged}"
                )
        shared = [each for each in self.standings if set(names) <= set(each.names)]
        if not shared:
            raise TaxoboardError(
                f"{few(names)} entered no N_train in common."
                if names
                else "the board has no submissions yet."
            )
        chosen = [each for each in shared if n_train in (None, each.n_train)]
        if not chosen:
            there = few([each.n_train for each in shared if each.n_train], shown=10)
            remedy = f"Choose from {there}." if there else "This board has no N_train."
            raise TaxoboardError(
                f"there are no results for {few(names) or 'any method'} at N_train {n_train}. {remedy}"
            )
        return chosen[-1], [chosen[-1].names.index(name) for name in names]
