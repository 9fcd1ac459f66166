"""Looks a board over: what it holds, and whether all of that is whole and valid."""

from collections.abc import Sequence
from dataclasses import dataclass

from taxoboard.board.challenge.referee import Referee
from taxoboard.board.entries import load_entries, predictions_of
from taxoboard.board.facts import load_facts
from taxoboard.board.folder import BoardFolder
from taxoboard.core.predictions import Submission
from taxoboard.errors import Problems, count, quote


@dataclass(frozen=True)
class Findings:
    """What a check that passed has to say: a `summary`, and `notes` on what is worth a look."""

    summary: str
    notes: tuple[str, ...] = ()


def check_board(board: BoardFolder) -> Findings:
    """Raises with every fault found."""
    problems, valid = Problems(), list[Submission]()
    with problems.collecting():
        board.hierarchy()
    with problems.collecting():
        load_facts(board.path)
    with problems.collecting():
        entries = load_entries(referee := Referee(board))
        valid, attempts = [*entries.submissions.values()], referee.attempts if referee.is_contest else []
        problems.found += [each.problem for each in entries.invalid]
        for attempt in attempts:
            with problems.collecting():
                _ = attempt.is_scored and predictions_of(board, attempt)
        if board.key or not board.hidden:
            board.benchmark()
    problems.raise_any()

    listed = {board.path / name for name in board.settings.taxonomies}
    unused = sorted(set(board.path.glob("taxonomies/*.y*ml")) - listed)
    notes = [f"{path} is not listed in board.yaml, so it is not used." for path in unused]
    notes += [f"{quote(each.name)} is late, and not ranked." for each in valid if each.barred]
    if board.hidden and not board.key:
        notes.append("Without the key, the hidden labels were not checked.")
    categories = count(len(board.visible.categories), "category", "categories")
    parts = [categories, count(len(listed), "tree"), count(len(valid), "submission")]
    return Findings(f"The board is whole: {', '.join(parts)}.", tuple(notes))


def describe(board: BoardFolder, understood: Sequence[str]) -> str:
    benchmark, hierarchy = board.visible, board.hierarchy()
    parts = [
        count(len(benchmark.categories), "category", "categories"),
        count(len(benchmark.dataset.ids), "item") if board.has_items else "matrices only",
        count(sum(each.trials for each in benchmark.experiments), "split"),
        count(len(board.settings.taxonomies), "tree"),
    ]
    lines = [f"{', '.join(parts)}.", *(f"  {line}" for line in understood)]
    for tree in hierarchy.trees if hierarchy else ():
        # A group of all the categories tells none apart.
        groups = sum(not node.is_leaf for node in tree.root.descendants) - tree.trunk
        depth, first = tree.root.height - 1 - tree.trunk, quote(" / ".join(tree.paths[0][-4:]))
        lines.append(f"  {tree.title}: {count(groups, 'group')}, up to {depth} deep, as in {first}")
    return "\n".join(lines)
