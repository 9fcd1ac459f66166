"""How a result shows itself in a terminal and in a notebook."""

from abc import ABC, abstractmethod
from typing import Protocol


class Display(Protocol):
    """A finding in a sentence or two, short tables and any pictures."""

    def to_text(self) -> str: ...

    def to_notebook(self) -> str: ...


class Displayed(ABC):
    """A result that prints as its display. One that may not import what makes its display is handed that."""

    @abstractmethod
    def _display(self) -> Display: ...

    def __repr__(self) -> str:
        return self._display().to_text()

    def _repr_html_(self) -> str:
        return self._display().to_notebook()
