"""submission.yaml. It may come from a stranger's pull request, so every field has a limit."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from taxoboard.board.schema import FORMAT, Hex256, Name, Schema, WebLink
from taxoboard.core.facts import tidy_facts
from taxoboard.errors import TaxoboardError
from taxoboard.readers import limits
from taxoboard.readers.formats.yaml import dump

MANIFEST_FILE = "submission.yaml"
Text = Annotated[str, Field(max_length=10_000)]


def _tidy_if_mapping(facts: Any) -> Any:
    return tidy_facts(facts) if isinstance(facts, Mapping) else facts


class About(Schema):
    """What an entrant says of a method."""

    name: Name
    team: Annotated[str, Field(max_length=1000)] = ""
    url: WebLink | None = None
    description: Text = ""
    extra_data: bool = False
    facts: Annotated[dict[str, str], BeforeValidator(_tidy_if_mapping)] = Field(default_factory=dict)
    settings: dict[Name, Text] = Field(default_factory=dict, max_length=100)
    """A run's record: seed, backbone, versions."""


class Manifest(About):
    """The whole of submission.yaml: what is said of a method, and what ties it to its predictions."""

    format: Annotated[int, Field(ge=1, le=FORMAT)]
    sources: dict[Text, Text] = Field(default_factory=dict)
    """The SHA-256 of each file that was submitted."""
    splits_fingerprint: Text
    predictions_sha256: Hex256
    late: bool = False
    """Whether it was made after the challenge ended. Only the record of attempts can say it was on time."""
    signature: Text = ""
    """Of the `claim`, made with the team's token."""

    @property
    def data_file(self) -> str:
        return data_file(self.predictions_sha256)

    @property
    def claim(self) -> bytes:
        """What the signature vouches for."""
        return json.dumps([self.splits_fingerprint, self.team, self.name, self.predictions_sha256]).encode()

    def to_yaml(self) -> bytes:
        text = dump({"format": self.format} | self.plain()).encode()
        if len(text) > limits.MANIFEST_BYTES:
            raise TaxoboardError("its files are too many, or their names too long. Join them into fewer.")
        return text


def data_file(sha256: str) -> str:
    """The name of a file of predictions. It follows the content, so a new one can lie beside the old."""
    return f"predictions-{sha256[:12]}.npz"
