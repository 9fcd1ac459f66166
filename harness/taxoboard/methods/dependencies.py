"""Checks for the optional libraries, made before any work starts."""

from importlib.util import find_spec

from taxoboard.errors import TaxoboardError

_PACKAGES = {"sklearn": "scikit-learn", "cv2": "OpenCV", "distributed": "Dask"}


def require(purpose: str, *modules: str, extra: str = "methods") -> None:
    """Refuse, with the command that installs them, unless `modules` can be imported."""
    missing = [_PACKAGES.get(module, module) for module in modules if find_spec(module) is None]
    if missing:
        raise TaxoboardError(
            f'{purpose} needs {", ".join(missing)}. In a clone of Taxoboard, run: pip install ".[{extra}]"'
        )
