"""The GitHub workflow, and the copy of Taxoboard that it installs.

A fork's pull request can read no setting of the repository, so the tool has to be among its files.
"""

import hashlib
import io
import zipfile
from base64 import urlsafe_b64encode
from importlib.metadata import distribution
from pathlib import Path

from taxoboard import __version__
from taxoboard.files import write_all

WORKFLOW_FILE = ".github/workflows/taxoboard.yml"
WHEELS = "tool/taxoboard-*.whl"


def workflow_files() -> dict[str, bytes]:
    """The wheel and the workflow, by their names in a board."""
    wheel_file = WHEELS.replace("*", f"{__version__}-py3-none-any")
    return {wheel_file: _wheel(), WORKFLOW_FILE: Path(__file__).with_name("workflow.yml").read_bytes()}


def write_workflow(board: Path) -> list[Path]:
    """Write the wheel and the workflow, remove any older wheel, and return the two paths."""
    files = workflow_files()
    write_all(board, files)
    paths = [board / name for name in files]
    for older_wheel in set(board.glob(WHEELS)) - set(paths):
        older_wheel.unlink()
    return paths


def _wheel() -> bytes:
    """A wheel of the package as it is installed, without the demo board."""
    files = _package_files()
    info_folder = f"taxoboard-{__version__}.dist-info"
    installed = distribution("taxoboard")
    for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info_folder}/{name}"] = (installed.read_text(name) or "").encode()
    rows = "".join(f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items())
    files[f"{info_folder}/RECORD"] = f"{rows}{info_folder}/RECORD,,\n".encode()

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as wheel:
        for name, data in files.items():
            wheel.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _package_files() -> dict[str, bytes]:
    package = Path(__file__).parents[2]
    files = {}
    for path in sorted(package.rglob("*.*")):
        if path.is_file() and path.suffix != ".pyc":
            files[path.relative_to(package.parent).as_posix()] = path.read_bytes()
    return files


def _digest(data: bytes) -> str:
    """A file's hash, as a wheel's RECORD writes it."""
    return urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
