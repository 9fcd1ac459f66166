"""What a board's YAML files share: a format version, and mistakes reported by line."""

import unicodedata
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from taxoboard.core.names import tidy_name
from taxoboard.errors import TaxoboardError, did_you_mean, naming, quote
from taxoboard.readers import limits
from taxoboard.readers.formats.text import decode, read_bytes
from taxoboard.readers.formats.yaml import YamlText

FORMAT = 3
"""The format of every file that is written. `old_formats` says how the earlier ones differ."""


def _web_link(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.netloc or not url.isprintable() or " " in url:
        raise ValueError(f"{quote(url)} is not a web link. It must start with https:// or http://")
    return url


WebLink = Annotated[str, Field(max_length=2000), AfterValidator(_web_link)]
Name = Annotated[str, AfterValidator(tidy_name)]
Hex256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
"""256 bits in hexadecimal: a SHA-256, or a public key."""


class Schema(BaseModel):
    """A frozen record whose faults are raised as a `TaxoboardError`, in words for whoever wrote it."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def of(cls, **fields: Any) -> Self:
        """The record with these fields, which are checked."""
        try:
            return cls(**fields)
        except ValidationError as error:
            raise TaxoboardError(*map(cls._explain, error.errors())) from None

    @classmethod
    def read(cls, path: Path, limit: int = limits.TREE_BYTES) -> Self:
        """The record in a YAML file of at most `limit` bytes."""
        with naming(path):
            content = read_bytes(path, limit)
        return cls.parse(content, path)

    @classmethod
    def parse(cls, content: bytes, source: object) -> Self:
        """The record in some YAML, whose `source` messages name."""
        with naming(source):
            document = YamlText(decode(content))
            _refuse_newer_format(document.data)
            try:
                return cls.model_validate(document.data)
            except ValidationError as error:
                problems = [
                    f"line {document.line_of(fault['loc'])}: {cls._explain(fault)}"
                    for fault in error.errors()
                ]
                raise TaxoboardError(*problems) from None

    def plain(self) -> dict[str, Any]:
        """The fields that differ from their defaults, as values that YAML can hold."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: Any) -> Any:
        """The fields without the keys that have nothing after them, which so keep their defaults."""
        if not isinstance(fields, dict):
            return fields
        return {
            key: value for key, value in fields.items() if value is not None or key not in cls.model_fields
        }

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_stray_bytes(cls, value: Any) -> Any:
        if isinstance(value, str) and any(unicodedata.category(letter) == "Cs" for letter in value):
            raise ValueError(
                "it holds bytes that are not UTF-8. Set the terminal to UTF-8, and type it again"
            )
        return value

    @classmethod
    def _explain(cls, fault: ErrorDetails) -> str:
        """One of pydantic's faults, as a sentence."""
        key = ".".join(step[:80] for step in fault["loc"] if isinstance(step, str))
        match fault["type"]:
            case "extra_forbidden":
                advice = did_you_mean(str(fault["loc"][-1]), cls._known_keys())
                return f"{quote(key)} is not a setting.{advice}"
            case "missing":
                return f"{quote(key)} is missing."
            case "timezone_aware":
                return f"{key}: give its time of day and its time zone, as in 2027-03-01T17:00:00Z."
            case "model_type":
                return f"{key or 'the file'} must hold `key: value` lines."
            case _:
                return f"{key}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."

    @classmethod
    def _known_keys(cls) -> list[str]:
        """The keys of this record, and of all the records inside it."""
        schema = cls.model_json_schema()
        models = [schema, *schema.get("$defs", {}).values()]
        return [key for model in models for key in model.get("properties", ())]


def _refuse_newer_format(content: Any) -> None:
    version = str(content.get("format")) if isinstance(content, dict) else ""
    if version.isdecimal() and float(version) > FORMAT:
        raise TaxoboardError(
            f"it is of format {version}, and this Taxoboard reads up to {FORMAT}. Upgrade Taxoboard."
        )
