"""What a benchmark's maker says of its categories, beyond their names."""

from dataclasses import dataclass

from taxoboard.errors import quote


@dataclass(frozen=True)
class Task:
    """Which of two categories is sought and how readily, and whether the categories form a scale."""

    positive: int = 1
    """Of two categories, the one that is sought."""
    threshold: float | None = None
    """The least probability at which an item is answered positive. By default, the likelier category wins."""
    is_ordered: bool = False
    """Whether the order of the categories was given, and not made by sorting them."""


def task_note(positive: str | None, threshold: float | None) -> str:
    """A sentence that names any positive category and threshold."""
    if positive is None:
        return ""
    if threshold is None:
        return f"The positive category is {quote(positive)}."
    return f"The positive category is {quote(positive)}, and is answered from a probability of {threshold:g}."
