"""What a user can choose, with the defaults. Each field of a class here is a flag and a keyword."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from taxoboard.core.catalogue import METHODS
from taxoboard.errors import TaxoboardError

Kind = Literal["predictions", "scores", "one-vs-rest", "matrix"]
LabelsAre = Literal["ids", "positions"]
ClassOrder = Literal["board", "natural", "text", "timm"] | Sequence[Any]
"""An order's name, or all the categories: as a list, or as text with commas between them."""
RowOrder = Literal["board", "id"]
RankBy = Literal[
    "accuracy",
    "item_accuracy",
    "top5",
    "hierarchical_similarity",
    "hierarchical_recall",
    "hierarchical_f1",
    "mean_cost",
    "macro_f1",
    "mcc",
    "kappa",
    "weighted_kappa",
    "sensitivity",
    "specificity",
    "precision",
    "f1",
    "log_loss",
    "brier",
    "auroc",
    "average_precision",
]
ClassSimKind = Literal["multi-class", "one-vs-rest"]
Spread = Literal["sd", "sem"]
ErrorBar = Literal[Spread, "interval"]
ImageFormat = Literal["png", "svg"]
HalfSteps = Literal["interpolate", "down", "up"]
"""How to price a distance between two of a cost table's."""

NEED_ALL_PROBABILITIES = ("log_loss", "brier")
NEED_ALL_SCORES = ("auroc", "average_precision")
NEED_A_TREE = ("hierarchical_similarity", "hierarchical_recall", "hierarchical_f1")
NEED_TWO_CATEGORIES = ("sensitivity", "specificity", "precision", "f1")
REFERENCE_METHODS = tuple(METHODS)
DEFAULT_BACKBONE = "resnet18.a1_in1k"
PUBLIC_SHARE = 0.4
COSTS_OF_2007 = {1.0: 0.5, 2.0: 1.0, 3.0: 2.0}
"""The Caltech Challenge's cost of a mistake, by its distance in the trees."""
SIMILAR_ABOVE = 0.1
"""The ClassSim above which its paper calls two categories similar."""
GROUPS_HELP = "The labels' column of items that belong together, such as a patient's; or none."
POSITIVE_HELP = "Of two categories, the positive one, which a lone probability is for; by default the second."
THRESHOLD_HELP = "Answer positive from this probability on; by default the likelier category wins."
SPLITS_HELP = "The labels' column of folds, or a file: columns id,fold or n_train,trial,role,id."
ACCEPTABLE_HELP = "The labels' column that lists all the answers that are right for an item."
COSTS_HELP = "What each answer costs: a table with the truth in rows and the answers in columns."
CLASS_ORDER_HELP = "What positions follow: board, natural (2 before 10), text, timm, or a list as b,a,c."
TRUTH_COLUMN_HELP = "The column of true labels, by name or number from 1."
FORM_SETTINGS = {
    "kind": "The file holds",
    "label_column": "Column of predictions",
    "id_column": "Column of ids",
    "index_base": "Positions count from",
    "labels_are": "Whole numbers are",
    "class_order": "Order of categories",
    "row_order": "Order of rows",
    "positive": "A lone probability is for",
    "logits": "The scores are logits",
    "allow_none": "An empty answer means no category",
    "unknown_as_none": "An unknown answer counts as wrong",
    "runs": "The files or rows are of several runs",
    "transpose": "True categories are in columns",
    "as_given": "Score it as given",
}
"""What the page for uploads calls each of the `ReadOptions`."""


def _flag(
    default: Any, meaning: str, metavar: str | None = None, *, name: str | None = None, type: Any = None
) -> Any:
    """A field that is also a flag. The flag has its own `name` or `type` where the keyword's will not do."""
    return field(default=default, metadata={"help": meaning, "metavar": metavar, "name": name, "type": type})


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What an entrant can say about predictions that are ambiguous."""

    kind: Kind | None = _flag(None, "What the file holds, if that is not plain.")
    n_train: int | None = _flag(None, "The experiment, if the file does not say.", "N")
    trial: int | None = _flag(None, "The trial, from 1, if the file does not say.", "N")
    index_base: int | None = _flag(None, "What positions count from; by default as the labels do.", "0|1")
    labels_are: LabelsAre | None = _flag(None, "What whole numbers mean, if both would fit.")
    class_order: ClassOrder = _flag("board", CLASS_ORDER_HELP, "ORDER", type=str)
    positive: Any = _flag(None, POSITIVE_HELP, "CATEGORY", type=str)
    row_order: RowOrder = _flag("board", "The order of rows with no ids: the test list's, or sorted by id.")
    id_column: str | None = _flag(None, "The column of ids, by name or number from 1.", "COLUMN")
    label_column: str | None = _flag(None, "The column, or the array, of predictions.", "COLUMN")
    transpose: bool = _flag(False, "The matrix has true categories in columns.")
    allow_none: bool = _flag(False, "An empty cell, -1, or what a matrix's row lacks, means no category.")
    unknown_as_none: bool = _flag(False, "An answer that is on no list counts as wrong.")
    logits: bool = _flag(False, "The scores are logits: a softmax makes them probabilities.")
    runs: bool = _flag(False, "Each file of a method is a run with its own seed.")
    as_given: bool = _flag(False, "Score the answers even if another reading fits far better.")

    def __post_init__(self) -> None:
        all_choices = {
            "index_base": (0, 1),
            "kind": get_args(Kind),
            "labels_are": get_args(LabelsAre),
            "row_order": get_args(RowOrder),
        }
        for name, choices in all_choices.items():
            value = getattr(self, name)
            default = getattr(ReadOptions, name)
            if value not in (*choices, default):
                raise TaxoboardError(f"{name} is {value!r}; choose from {', '.join(map(str, choices))}.")
        if not isinstance(self.class_order, str):
            object.__setattr__(self, "class_order", tuple(map(str, self.class_order)))  # as from an array


@dataclass(frozen=True, kw_only=True)
class InitOptions:
    """What a new board is made of. None leaves a choice to the protocol of the Caltech Challenge 2007."""

    images: str | Path | None = _flag(None, "A folder of images for each category.", "FOLDER", type=Path)
    labels: Any = _flag(None, "A table with columns id,label.", "FILE", type=Path)
    classes: Any = _flag(None, "The categories in order: an id a line, or id,name.", "FILE", type=Path)
    id_column: str | None = _flag(None, "The labels' column of ids, by name or number from 1.", "COLUMN")
    label_column: str | None = _flag(None, "Their column of labels.", "COLUMN")
    index_base: int | None = _flag(None, "Where labels number the classes, the first number.", "0|1")
    preset: str | None = _flag(None, "Ready-made categories and trees: caltech256.", "NAME")
    exclude: Sequence[str] = _flag((), "Leave a category out. Repeatable.", "CATEGORY", type=list[str])
    taxonomies: Sequence[Any] = _flag((), "A tree. Repeatable.", "FILE", name="taxonomy", type=list[Path])
    group_names: Any = _flag(None, "Names for the trees' groups: columns id,name.", "FILE", type=Path)
    slices: Any = _flag((), "A column of the labels to keep.", "COLUMN", name="slice", type=list[str])
    texts: Any = _flag(None, "A column of them to show beside ids.", "COLUMN", name="text-column", type=str)
    groups: Any = _flag(None, GROUPS_HELP, "COLUMN", type=str)
    acceptable: Any = _flag(None, ACCEPTABLE_HELP, "COLUMN", type=str)
    costs: Any = _flag(None, COSTS_HELP, "FILE", type=Path)
    positive: Any = _flag(None, POSITIVE_HELP, "CATEGORY", type=str)
    threshold: float | None = _flag(None, THRESHOLD_HELP, "T")
    rank_by: RankBy = _flag("accuracy", "The measure that ranks the methods.", "MEASURE")
    title: str | None = _flag(None, "By default, the folder's name.", "TEXT")
    n_train: Sequence[int] | None = _flag(None, "Training items per category; by default 5,10,20,50.", "N,N")
    n_test: int | None = _flag(None, "Test items per category; by default 25.", "N")
    trials: int | None = _flag(None, "Splits at each N_train; by default 10.", "N")
    seed: int | None = _flag(None, "For drawing the splits; by default 0.", "N")
    allow_fewer: bool = _flag(False, "Test a small category on the items it has left.")
    fixed: bool = _flag(False, "One test set of all items, with no trials.")
    splits: Any = _flag(None, SPLITS_HELP, "FILE|COLUMN", type=str)
    hidden: bool = _flag(False, "Hold a challenge: encrypt the test labels.")
    public_share: float = _flag(PUBLIC_SHARE, "Of hidden items, those scored while it is open.", "SHARE")
    contact: str = _flag("", "Whom entrants may ask: an e-mail address, a link or a name.", "TEXT")
    repository: str | None = _flag(None, "Where entrants open pull requests.", "LINK")
    workflow: bool = _flag(False, "Add a GitHub workflow that checks entries and publishes.")

    @property
    def has_items(self) -> bool:
        return any(source is not None for source in (self.images, self.labels, self.splits))

    def __post_init__(self) -> None:
        """Refuse flags that contradict each other, rather than ignore one."""
        ways = self._ways_of_splitting()
        if len(ways) > 1:
            raise TaxoboardError(f"{ways[0]} and {ways[1]} each say how the items are split. Give one.")
        if self.images and self.labels is not None:
            raise TaxoboardError("--images and --labels each give the labels. Give one.")
        if self.index_base not in (None, 0, 1):
            raise TaxoboardError(f"index_base is {self.index_base!r}; choose from 0, 1.")
        if self.group_names is not None and not (self.taxonomies or self.preset):
            raise TaxoboardError("--group-names names the groups of a tree. Add --taxonomy.")
        if self.hidden and not self.has_items:
            raise TaxoboardError("--hidden needs labels to hide. Give --images or --labels.")
        if self.public_share != PUBLIC_SHARE and not self.hidden:
            raise TaxoboardError("--public-share is a share of hidden labels. Add --hidden.")

    def _ways_of_splitting(self) -> list[str]:
        """A flag for each way to split the items that is asked for: not at all, as supplied, or at random."""
        ways = []
        if self.fixed:
            ways.append("--fixed")
        if self.splits is not None:
            ways.append("--splits")
        drawing = {"--n-train": self.n_train, "--trials": self.trials, "--seed": self.seed}
        if self.has_items:  # without items, it only states the matrices' size
            drawing["--n-test"] = self.n_test
        drawing_flags = [flag for flag, value in drawing.items() if value is not None]
        return ways + drawing_flags[:1]


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How a method is trained and entered."""

    name: str | None = _flag(None, "The entry's name; by default the method's.", "TEXT")
    team: str = _flag("", "Who made the method.", "TEXT")
    extra_data: bool = _flag(False, "Mark it as pretrained, or trained on other data.")
    replace: bool = _flag(False, "Replace the entry of the same name.")
    n_train: int | Sequence[int] | None = _flag(None, "The experiments to enter; by default all.", "N,N")
    seed: int = _flag(0, "For all that is random in the method.", "N")
    runs: int = _flag(1, "How many times to train it, each with its own seed.", "N")
    backbone: str | None = _flag(None, f"From timm, or torchvision:NAME; else {DEFAULT_BACKBONE}.", "NAME")
    input_size: int | None = _flag(None, "The side of the backbone's input; by default its own.", "PIXELS")
    device: str | None = _flag(None, "cpu, cuda, cuda:1, mps; by default a GPU if there is one.", "NAME")
    jobs: int | None = _flag(None, "Processes; by default one a core, or 1 for your own method.", "N")
    scheduler: str | None = _flag(None, "Work on the Dask cluster with this scheduler.", "ADDRESS")
    restart: bool = _flag(False, "Start afresh, and do not resume.")
    quiet: bool = _flag(False, "Show no progress.")

    def __post_init__(self) -> None:
        bounds = (
            ("--seed", self.seed, 0),
            ("--runs", self.runs, 1),
            ("--input-size", self.input_size, 1),
            ("--jobs", self.jobs, 1),
        )
        for flag, value, least in bounds:
            if value is not None and value < least:
                raise TaxoboardError(f"{flag} is {value}; it must be {least} or more.")
        if self.jobs is not None and self.scheduler is not None:
            raise TaxoboardError("--jobs and --scheduler each say where the work is done. Give one.")


@dataclass(frozen=True, kw_only=True)
class ItemOptions:
    """Which items to list. An item must pass every filter."""

    suspects: bool = _flag(False, "Those whose labels are likeliest wrong, not the hardest.")
    category: Sequence[Any] = _flag((), "Those with this label. Repeatable.", "CATEGORY", type=list[str])
    predicted: Sequence[Any] = _flag((), "Those that a method takes for this.", "CATEGORY", type=list[str])
    right: Sequence[str] = _flag((), "Those that it gets right. Repeatable.", "METHOD", type=list[str])
    wrong: Sequence[str] = _flag((), "Those that it gets wrong. Repeatable.", "METHOD", type=list[str])
    methods: Sequence[str] = _flag((), "Count only these methods.", "METHOD", name="method", type=list[str])
    n_train: int | None = _flag(None, "The experiment; by default the largest.", "N")
    answers: bool = _flag(False, "Add each method's answer.")
    limit: int | None = _flag(None, "How many; 0 for all. A table has 25 unless told.", "N")

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 0:
            raise TaxoboardError(f"the limit is {self.limit}. Give 1 or more, or 0 for all.")


def check_one_measure(boards: Mapping[str, str]) -> None:
    """Raise unless a suite's `boards`, each given with its ranking measure, are all ranked alike."""
    if len(set(boards.values())) > 1:
        listed = ", ".join(f"{name} by {measure}" for name, measure in boards.items())
        raise TaxoboardError(f"the boards are ranked differently: {listed}. Give all the same rank_by.")
