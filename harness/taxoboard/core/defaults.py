"""Defaults that come from the papers."""

from typing import Literal

COSTS_OF_2007 = {1.0: 0.5, 2.0: 1.0, 3.0: 2.0}
"""The cost of a mistake, by its distance in the trees."""

HalfSteps = Literal["interpolate", "down", "up"]
"""How to price a distance between two of a table's."""

SIMILAR_ABOVE = 0.1
"""The ClassSim above which two categories are similar."""
