from .api.board import Board as Board
from .api.combine import combine as combine
from .api.cross_validate import cross_validate as cross_validate
from .api.evaluate import evaluate as evaluate
from .api.leaderboard import Leaderboard as Leaderboard
from .api.relabelling import Relabelling as Relabelling
from .api.report import Report as Report
from .api.suite import Suite as Suite, open_folder as open_folder
from .board.challenge.rules import RuleError as RuleError
from .board.challenge.teams import TeamEntry as TeamEntry, TeamStatus as TeamStatus
from .board.check import Findings as Findings
from .board.submit import Receipt as Receipt
from .core.predictions import Invalid as Invalid, Runs as Runs
from .core.training import ImageDataset as ImageDataset, Split as Split
from .errors import TaxoboardError as TaxoboardError, TaxoboardWarning as TaxoboardWarning
from .leaderboard.comparison import (
    BranchDifference as BranchDifference,
    CategoryDifference as CategoryDifference,
    Comparison as Comparison,
    SuiteComparison as SuiteComparison,
)
from .leaderboard.lookalikes import ClassSim as ClassSim, Disagreement as Disagreement, Pair as Pair
from .leaderboard.measures import Measure as Measure
from .leaderboard.merges import Merge as Merge
from .leaderboard.results import CategoryShare as CategoryShare, Result as Result, SuiteResult as SuiteResult
from .leaderboard.verdicts import SuiteVerdict as SuiteVerdict, Verdict as Verdict
from .scoring.estimate import Estimate as Estimate
from .scoring.probabilities import ReliabilityBin as ReliabilityBin
from .scoring.similarity import MistakeShares as MistakeShares
from .taxonomy.tree import Tree as Tree

__version__: str
