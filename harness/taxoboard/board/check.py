"""Looks a board over: what it holds, and whether all of that is whole and valid."""

from collections.abc import Sequence
from dataclasses import dataclass

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.facts_file import load_facts
from taxoboard.board.folder import BoardFolder
from taxoboard.board.stored_entries import load_entries, predictions_of
from taxoboard.core.predictions import Submission
from taxoboard.errors import Problems, count, quote
from taxoboard.taxonomy.tree import Tree


@dataclass(frozen=True)
class Findings:
    """What a check that passed has to say: a `summary`, and `notes` on what is worth a look."""

    summary: str
    notes: tuple[str, ...] = ()


def check_board(board: BoardFolder) -> Findings:
    """Read all that the board stores, and raise with every fault found."""
    problems = Problems()
    submissions: list[Submission] = []
    with problems.collecting():
        board.load_trees()
    with problems.collecting():
        load_facts(board.path)
    with problems.collecting():
        submissions = _check_entries(board, problems)
        if board.key or not board.hidden:
            board.benchmark()
    problems.raise_any()

    listed_trees = {board.path / name for name in board.settings.taxonomies}
    unused_trees = sorted(set(board.path.glob("taxonomies/*.y*ml")) - listed_trees)
    notes = [f"{path} is not listed in board.yaml, so it is not used." for path in unused_trees]
    notes += [f"{quote(entry.name)} is late, and not ranked." for entry in submissions if entry.barred]
    if board.hidden and not board.key:
        notes.append("Without the key, the hidden labels were not checked.")
    counts = [
        count(len(board.visible.categories), "category", "categories"),
        count(len(listed_trees), "tree"),
        count(len(submissions), "submission"),
    ]
    return Findings(f"The board is whole: {', '.join(counts)}.", tuple(notes))


def _check_entries(board: BoardFolder, problems: Problems) -> list[Submission]:
    """The valid entries. The faults of the others, and of the attempts on record, go in `problems`."""
    referee = Referee(board)
    referee.check_record()
    entries = load_entries(referee)
    for invalid in entries.invalid:
        problems.add(invalid.problem)
    if referee.is_challenge:
        for attempt in referee.attempts:
            if attempt.is_scored:
                with problems.collecting():
                    predictions_of(board, attempt)
    return list(entries.submissions.values())


def describe(board: BoardFolder, understood: Sequence[str]) -> str:
    """What the board holds, in a few lines, with those that say how `init` `understood` its input."""
    benchmark = board.visible
    counts = [
        count(len(benchmark.categories), "category", "categories"),
        count(len(benchmark.dataset.ids), "item") if board.has_items else "matrices only",
        count(sum(experiment.trials for experiment in benchmark.experiments), "split"),
        count(len(board.settings.taxonomies), "tree"),
    ]
    details = list(understood)
    if hierarchy := board.hierarchy:
        details += [_describe_tree(tree) for tree in hierarchy.trees]
    return "\n  ".join([f"{', '.join(counts)}.", *details])


def _describe_tree(tree: Tree) -> str:
    # The trunk is not counted: a group of all the categories tells none apart.
    groups = sum(not node.is_leaf for node in tree.root.descendants) - tree.trunk
    depth = tree.root.height - 1 - tree.trunk
    example = " / ".join(tree.paths[0][-4:])
    return f"{tree.title}: {count(groups, 'group')}, up to {depth} deep, as in {quote(example)}"
