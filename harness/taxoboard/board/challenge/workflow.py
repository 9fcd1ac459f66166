"""The GitHub workflow, and the copy of Taxoboard that it installs.

A fork's pull request can read no setting of the repository, so the tool has to be among its files.
"""

import hashlib
import io
import zipfile
from base64 import urlsafe_b64encode
from pathlib import Path

from taxoboard import __version__
from taxoboard.files import write_all

WORKFLOW_FILE = ".github/workflows/taxoboard.yml"
WHEELS = "tool/taxoboard-*.whl"


def workflow_files() -> dict[str, bytes]:
    workflow = Path(__file__).with_name("workflow.yml").read_bytes()
    return {WHEELS.replace("*", f"{__version__}-py3-none-any"): _wheel(), WORKFLOW_FILE: workflow}


def write_workflow(board: Path) -> list[Path]:
    write_all(board, files := workflow_files())
    for older in set(board.glob(WHEELS)) - {board / name for name in files}:
        older.unlink()
    return [board / name for name in files]


def _wheel() -> bytes:
    """Of the package as it is installed, without the demo board."""
    from importlib.metadata import distribution

    package, installed = Path(__file__).parents[2], distribution("taxoboard")
    info = f"taxoboard-{__version__}.dist-info"
    paths = (path for path in sorted(package.rglob("*.*")) if path.is_file() and path.suffix != ".pyc")
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}
    for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    rows = "".join(f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items())
    files[f"{info}/RECORD"] = f"{rows}{info}/RECORD,,\n".encode()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as wheel:
        for name, data in files.items():
            wheel.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
