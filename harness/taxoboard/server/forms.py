"""Reads an upload's form: its files onto the disk, and its fields as keywords of `Board.submit`."""

import asyncio
import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from taxoboard.errors import TaxoboardError, did_you_mean, few, quote
from taxoboard.options import ReadOptions

MOST_FILES = 200
MOST_FIELDS = 40
LONGEST_FIELD = 64 * 1024
LONGEST_FILE_NAME = 60

ABOUT_KEYS = ("name", "url", "description", "extra_data")
READING_KEYS = tuple(field.name for field in fields(ReadOptions))

FlagParser = Callable[[list[str]], tuple[dict[str, Any], list[str]]]
"""The command line's parser. It gives the flags of an upload as keywords, and the words that are none."""


async def save_form(request: Request, folder: Path) -> tuple[list[Path], dict[str, str]]:
    """Save the form's files in `folder`, and return their paths and the other fields that are filled."""
    files = []
    filled_fields = {}
    async with request.form(
        max_files=MOST_FILES, max_fields=MOST_FIELDS, max_part_size=LONGEST_FIELD
    ) as form:
        for key, value in form.multi_items():
            if isinstance(value, UploadFile):
                files.append(await _save_file(value, folder))
            elif value.strip():
                filled_fields[key] = value
    if not files or "file" in filled_fields:
        raise HTTPException(400, "it has no file. Send one as the field `file` of a multipart form.")
    return files, filled_fields


async def _save_file(upload: UploadFile, folder: Path) -> Path:
    path = folder / _safe_name(upload.filename or "")
    if path.exists():
        raise HTTPException(400, f"two files are called {path.name}. Rename one.")
    with path.open("wb") as copy:
        await asyncio.to_thread(shutil.copyfileobj, upload.file, copy)
    return path


def _safe_name(file_name: str) -> str:
    """A harmless name for an uploaded file. Its ending and numbers say what it holds, so they are kept."""
    last_step = re.split(r"[/\\]", file_name)[-1]
    harmless = re.sub(r"[^\w.=, -]", "_", last_step)
    return harmless[-LONGEST_FILE_NAME:].strip(". ") or "predictions.csv"


def submit_keywords(form: dict[str, str], default_name: str, parse_flags: FlagParser) -> dict[str, Any]:
    """What the form's fields say, as keywords of `Board.submit`.

    Each option is a field. For scripts, `options` also takes them as flags: `--index-base 1 --logits`.
    """
    named_fields = {key: value for key, value in form.items() if key != "options"}
    values = _flag_values(form.get("options", ""), parse_flags) | named_fields
    _refuse_unknown(list(values))

    try:
        reading = {key: values[key] for key in READING_KEYS if key in values}
        options = TypeAdapter(ReadOptions).validate_python(reading)
    except ValidationError as error:
        raise TaxoboardError(*(f"{fault['loc'][0]}: {fault['msg']}." for fault in error.errors())) from None
    about = {key: values[key] for key in ABOUT_KEYS if values.get(key) is not None}
    return {"name": default_name, **about, **asdict(options)}


def _flag_values(text: str, parse_flags: FlagParser) -> dict[str, Any]:
    try:
        words = shlex.split(text)
    except ValueError:
        raise TaxoboardError("a quote is left open in the options.") from None
    values, other_words = parse_flags(words)
    unknown_flags = [word for word in other_words if word.startswith("--")]
    _refuse_unknown([flag.removeprefix("--").partition("=")[0].replace("-", "_") for flag in unknown_flags])
    if other_words:
        raise TaxoboardError(f"{quote(other_words[0])} is no option. Each starts with two hyphens.")
    return values


def _refuse_unknown(keys: list[str]) -> None:
    known = ABOUT_KEYS + READING_KEYS
    unknown = [key for key in keys if key not in known]
    if unknown:
        raise TaxoboardError(f"there is no field or option {few(unknown)}.{did_you_mean(unknown[0], known)}")
