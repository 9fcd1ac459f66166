"""What all figures share."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart; markers differ too.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = "osD^vP*X"


def bracketed(n_train: int | None) -> str:
    return "" if n_train is None else f" (N_train {n_train})"


def wrapped(text: str, width: int = 62) -> str:
    return textwrap.fill(text, width)


def series_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def add_legend(figure: Figure, curves: Sequence[Any], names: Sequence[str]) -> None:
    # Labels are set afterwards, since a legend drops one that starts with an underscore.
    legend = figure.legend(curves, ["name"] * len(curves), loc="outside right center", frameon=False)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(wrapped(name, 28))
