"""board.yaml: what an organiser decides."""

from typing import Annotated, Literal

from pydantic import (
    AwareDatetime,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
)

from taxoboard.board.schema import FORMAT, Schema, WebLink
from taxoboard.options import COSTS_OF_2007, NEED_ALL_PROBABILITIES, NEED_ALL_SCORES, HalfSteps, RankBy
from taxoboard.readers.formats.yaml import dump

SETTINGS_FILE = "board.yaml"
SUITE_FILE = "suite.yaml"
HIDDEN_FILE = "protocol/hidden.enc"
SUBMISSIONS = "submissions"
ATTEMPTS = "attempts"
SCRATCH = ".taxoboard"
"""A folder that git ignores, and that may be deleted whenever no command is running."""
MOST_CATEGORIES_WITH_ALL_PROBABILITIES = 30

GroupsSetting = Literal["declared", "found", "none"]
"""Whether a board's groups were asked for, were found in the labels, or are not to be used."""


class Protocol(Schema):
    """How the splits were made."""

    splits: Literal["drawn", "fixed", "supplied", "folds", "none"]
    """`folds` test each item once, and take one array of answers in the items' order.

    `none` is a board with no items, which takes only matrices.
    """
    n_train: tuple[PositiveInt, ...] = ()
    trials: Annotated[int, Field(ge=1, le=10_000)] | None = None
    n_test: PositiveInt | None = None
    seed: NonNegativeInt | None = None
    index_base: Annotated[int, Field(ge=0, le=1)] | None = None
    """What the labels counted from, if they came as positions. Corrections and answers count likewise."""
    splits_sha256: str | None = None
    """Tells damage to the splits from an entry that was made for others."""

    @field_validator("n_train")
    @classmethod
    def _ascending(cls, values: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(values)))


class Costs(Schema):
    """What a mistake costs, by the distance of the two categories in the trees."""

    by_distance: dict[PositiveFloat, NonNegativeFloat] = COSTS_OF_2007
    half_steps: HalfSteps = "interpolate"

    @field_validator("by_distance")
    @classmethod
    def _rising(cls, table: dict[float, float]) -> dict[float, float]:
        costs = [cost for _, cost in sorted(table.items())]
        if not costs or costs != sorted(costs) or costs[-1] == 0:
            raise ValueError("costs must not fall as the distance grows, and the last must be above 0")
        return dict(sorted(table.items()))


class PublishedScore(Schema):
    """A published score, in percent as papers print it."""

    method: str
    n_train: PositiveInt | None = None
    accuracy: Annotated[float, Field(ge=0, le=100)]
    sem: NonNegativeFloat | None = None
    hierarchical_similarity: Annotated[float, Field(le=100)] | None = None


class Reference(Schema):
    """Figures from elsewhere, shown apart from the ranking."""

    source: str
    url: WebLink | None = None
    note: str = ""
    percent: tuple[PublishedScore, ...]

    @property
    def sizes(self) -> list[int | None]:
        """Each N_train that it has a figure for, from the smallest up."""
        return sorted({score.n_train for score in self.percent}, key=lambda n_train: n_train or 0)

    @property
    def best_first(self) -> list[str]:
        """Its methods by their accuracy at the largest N_train, or else at the largest that they have."""
        scores = sorted(self.percent, key=lambda score: (score.n_train or 0, score.accuracy), reverse=True)
        return list(dict.fromkeys(score.method for score in scores))


class Publish(Schema):
    """What the site shows beyond its default."""

    items: bool = False
    measures: tuple[RankBy, ...] = ()
    """While a challenge is open: those besides accuracy and the ranking measure."""
    categories: bool = False
    """While a challenge is open: everything but items, from which its public labels can be worked out."""


class Rules(Schema):
    """A challenge's deadline and limits. None is no limit."""

    deadline: AwareDatetime | None = None
    entries_per_day: PositiveInt | None = None
    entries_per_team: PositiveInt | None = None
    final_entries: PositiveInt | None = None


class Settings(Schema):
    """The whole of board.yaml."""

    format: Annotated[int, Field(ge=1, le=FORMAT)]
    title: str
    description: str = ""
    contact: str = ""
    repository: WebLink | None = None
    challenge: Literal["open", "closed"] | None = None
    rules: Rules = Rules()
    rank_by: RankBy = "accuracy"
    positive: str | None = None
    threshold: Annotated[float, Field(gt=0, lt=1)] | None = None
    ordered: bool = False
    acceptable: bool = False
    groups: GroupsSetting | None = None
    probabilities: Literal["top5", "all"] = "top5"
    publish: Publish = Publish()
    protocol: Protocol
    taxonomies: tuple[str, ...] = ()
    costs: Costs = Costs()
    references: tuple[Reference, ...] = ()

    def keeps_probabilities(self, categories: int) -> bool:
        """Whether entries are stored with the probabilities of all of so many categories."""
        is_asked = self.probabilities == "all" or self.rank_by in (*NEED_ALL_PROBABILITIES, *NEED_ALL_SCORES)
        return is_asked or categories <= MOST_CATEGORIES_WITH_ALL_PROBABILITIES

    def to_yaml(self) -> str:
        """The file that `init` writes, with a comment wherever a person may want one."""
        values = self.plain()
        by_distance = {_tidy(distance): _tidy(cost) for distance, cost in self.costs.by_distance.items()}
        values["costs"] = {"by_distance": by_distance, "half_steps": self.costs.half_steps}
        values["taxonomies"] = list(self.taxonomies)
        comments = self._comments()
        text = ""
        for key in type(self).model_fields:
            if key not in values:
                continue
            if key in comments:
                text += f"\n# {comments[key]}\n"
            text += dump({key: values[key]})
        return text

    def _comments(self) -> dict[str, str]:
        """The comment above each key that has one."""
        if self.protocol.splits == "none":
            on_protocol = "What entrants' matrices are for."
        else:
            on_protocol = "How the lists in protocol/ were made. Changing this does not change them."
        return {
            "challenge": "Scores come from the public share until you write `closed` here.",
            "positive": "The category that sensitivity is of, and that an entry's lone probability is for.",
            "threshold": "An item is answered positive if its probability is at least this.",
            "ordered": "Weighted kappa takes the categories as a scale, in the order of their list.",
            "acceptable": "Some items have more than one right answer. With false, only the label is right.",
            "groups": "Intervals allow for items that belong together, unless this is `none`.",
            "protocol": on_protocol,
            "taxonomies": "The distance of two categories is their least in any of these trees.",
            "costs": "The last cost holds from there on. half_steps is interpolate, down or up.",
            "references": "Published figures, shown apart from the ranking.",
        }


def _tidy(number: float) -> float:
    """A whole number as an int, so that YAML writes 2 for 2.0."""
    return int(number) if float(number).is_integer() else number
