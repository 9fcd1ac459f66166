"""Chooses where torch computes."""

from importlib.util import find_spec

from taxoboard.errors import TaxoboardError
from taxoboard.methods.dependencies import require


def choose_device(requested: str | None, *, on_cluster: bool = False) -> str:
    """Return `requested` if it works on this machine; without a request, the GPU if there is one."""
    if on_cluster:
        return requested or "cpu"  # Its workers' devices cannot be seen from here.
    if requested == "cpu" or (requested is None and find_spec("torch") is None):
        return "cpu"
    require("--device", "torch")
    import torch

    if requested is None:
        return str(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    try:
        torch.zeros(1, device=requested).cpu()
    except (AssertionError, ImportError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise TaxoboardError(f"cannot use --device {requested} here (cpu always works): {cause}") from error
    return requested
