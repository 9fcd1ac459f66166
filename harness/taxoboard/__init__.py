"""Score classification benchmarks and publish a static leaderboard.

The names in `__all__`, and those of `taxoboard.methods`, are the public API. They are imported on first
use, so that the command line starts at once.
"""

import lazy_loader

__version__ = "2.0.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
