"""What board.yaml and submission.yaml share: a format version, and mistakes reported by line."""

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
from taxoboard.readers.formats.yaml import read_yaml

FORMAT = 2


def _web_link(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.netloc or not url.isprintable() or " " in url:
        raise ValueError(f"{quote(url)} is not a web link. It must start with https:// or http://")
    return url


WebLink = Annotated[str, Field(max_length=2000), AfterValidator(_web_link)]
Name = Annotated[str, AfterValidator(tidy_name)]


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """A key with nothing after it keeps its default."""
        if not isinstance(given, dict):
            return given
        return {
            key: value for key, value in given.items() if value is not None or key not in cls.model_fields
        }

    @field_validator("*", mode="before")
    @classmethod
    def _is_text(cls, value: Any) -> Any:
        if isinstance(value, str) and any(unicodedata.category(each) == "Cs" for each in value):
            raise ValueError(
                "it holds bytes that are not UTF-8. Set the terminal to UTF-8, and type it again"
            )
        return value

    @classmethod
    def of(cls, **fields: Any) -> Self:
        try:
            return cls(**fields)
        except ValidationError as error:
            raise TaxoboardError(*map(cls._explain, error.errors())) from None

    @classmethod
    def read(cls, path: Path, limit: int = limits.TREE_BYTES) -> Self:
        with naming(path):
            document = read_yaml(path, limit)
            version = str(document.data.get("format")) if isinstance(document.data, dict) else ""
            if version.isdecimal() and float(version) > FORMAT:
                raise TaxoboardError(
                    f"it is of format {version}, and this Taxoboard reads up to {FORMAT}. Upgrade Taxoboard."
                )
            try:
                return cls.model_validate(document.data)
            except ValidationError as error:
                problems = (
                    f"line {document.line_of(each['loc'])}: {cls._explain(each)}" for each in error.errors()
                )
                raise TaxoboardError(*problems) from None

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    @classmethod
    def _explain(cls, error: ErrorDetails) -> str:
        key = ".".join(step[:80] for step in error["loc"] if isinstance(step, str))
        if error["type"] == "extra_forbidden":
            schema = cls.model_json_schema()
            models = (schema, *schema.get("$defs", {}).values())
            known = [name for model in models for name in model.get("properties", ())]
            return f"{quote(key)} is not a setting.{did_you_mean(str(error['loc'][-1]), known)}"
        if error["type"] == "missing":
            return f"{quote(key)} is missing."
        if error["type"] == "timezone_aware":
            return f"{key}: give its time of day and its time zone, as in 2027-03-01T17:00:00Z."
        if error["type"] == "model_type":
            return f"{key or 'the file'} must hold `key: value` lines."
        return f"{key}: {error['msg'].removeprefix('Value error, ').rstrip('.')}."
