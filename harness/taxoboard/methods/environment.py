"""What a machine offers a method: optional libraries, and a device. Both are checked before work starts."""

import importlib
from collections.abc import Iterable
from importlib.util import find_spec

from taxoboard import __version__
from taxoboard.errors import TaxoboardError

_LIBRARY_NAMES = {"sklearn": "scikit-learn", "cv2": "OpenCV", "distributed": "Dask"}
"""The libraries that people know by another name than that of their module."""


def is_installed(module: str) -> bool:
    """Return whether a module can be imported, without importing it."""
    return find_spec(module) is not None


def require(purpose: str, *modules: str, extra: str = "methods") -> None:
    """Refuse unless `modules` are installed, and give the command that installs the package's `extra`."""
    missing = [_LIBRARY_NAMES.get(module, module) for module in modules if not is_installed(module)]
    if missing:
        raise TaxoboardError(
            f'{purpose} needs {", ".join(missing)}. In a clone of Taxoboard, run: pip install ".[{extra}]"'
        )


def library_versions(modules: Iterable[str]) -> str:
    """Return the versions of Taxoboard, of the libraries that every method uses, and of `modules`."""
    versions = [f"taxoboard {__version__}"]
    for name in ("numpy", "scipy", "PIL", *modules):
        module = importlib.import_module(name)
        versions.append(f"{name} {module.__version__}")
    return ", ".join(versions)


def choose_device(requested: str | None, *, on_cluster: bool = False) -> str:
    """Return `requested` if it works on this machine; without a request, the GPU if there is one."""
    if on_cluster:
        # The devices of its workers cannot be seen from here.
        return requested or "cpu"
    if requested is None:
        return _default_device()
    if requested != "cpu":
        _check_device(requested)
    return requested


def _default_device() -> str:
    if not is_installed("torch"):
        return "cpu"
    import torch

    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return "cpu" if accelerator is None else str(accelerator)


def _check_device(device: str) -> None:
    """Refuse a device on which torch cannot make a tensor and read it back."""
    require("--device", "torch")
    import torch

    try:
        torch.zeros(1, device=device).cpu()
    except (AssertionError, ImportError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise TaxoboardError(f"cannot use --device {device} here (cpu always works): {cause}") from error
