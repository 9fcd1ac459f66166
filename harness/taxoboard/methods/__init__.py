"""The reference classifiers, and the protocol by which anyone's method is run on a board."""

from taxoboard.core.training import ImageDataset
from taxoboard.methods.protocol import Method, Setup

__all__ = ["ImageDataset", "Method", "Setup"]
