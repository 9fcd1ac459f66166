"""What a site must know of a board to keep a visitor's marks right from one build to the next."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass

from taxoboard.leaderboard.evaluation import Evaluation


@dataclass(frozen=True)
class Marking:
    """Which board marks belong to, and which of them it has taken up."""

    identity: str
    """It tells this board from others, and no correction changes it."""
    corrected: Mapping[str, str | None]
    """The label of each item that was ever corrected, or None if it is dropped."""


def marking_of(board: Evaluation) -> Marking:
    dataset = board.benchmark.dataset
    record = [] if board.origin is None else board.origin.corrections()
    first_labels = {item: old for item, old, _ in reversed(record)}
    categories = [*dataset.categories.ids, None]  # NONE is the last position
    # Of hidden labels, only those of one share are at hand, and that changes when the challenge closes.
    labels = [] if board.benchmark.hidden else [categories[label] for label in dataset.labels.tolist()]
    ids = dataset.ids.to_list()
    as_made = [first_labels.get(item, label) for item, label in zip(ids, labels, strict=False)]
    identity = hashlib.sha256(json.dumps([board.title, ids, as_made]).encode()).hexdigest()[:16]
    return Marking(identity, {item: new for item, _, new in record})
