"""teams.yaml: who may enter, and what they pick for the final standings.

A token is never stored. Its SHA-256 is the seed of a signing key, and the file holds that key's public half.
So one token both admits an upload and signs a pull request, and checking either needs no secret.
"""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import AliasChoices, Field

from taxoboard.board import old_formats
from taxoboard.board.folder import BoardFolder
from taxoboard.board.schema import FORMAT, Hex256, Name, Schema
from taxoboard.board.submissions.manifest import Manifest
from taxoboard.core.names import normal_form
from taxoboard.core.splits import NTrain
from taxoboard.errors import TaxoboardError, did_you_mean, naming, quote
from taxoboard.files import write_all
from taxoboard.readers.formats.text import read_bytes
from taxoboard.readers.formats.yaml import dump

TEAMS_FILE = "teams.yaml"


class Team(Schema):
    """A registered team."""

    name: Name
    public_key: Hex256 = Field(
        validation_alias=AliasChoices("public_key", old_formats.PUBLIC_KEY_IN_FORMAT_2)
    )
    picks: tuple[Name, ...] = ()
    first_name: Name | None = None
    """What it was called before it was renamed."""

    @property
    def filed_as(self) -> str:
        """The name in its entries and on the record. It never changes, so that no signature or limit does."""
        return self.first_name or self.name

    def has_signed(self, manifest: Manifest) -> bool:
        try:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.public_key))
            key.verify(bytes.fromhex(manifest.signature), manifest.claim)
        except (InvalidSignature, ValueError):
            return False
        return True


@dataclass(frozen=True)
class TeamEntry:
    """One of a team's entries that stand."""

    name: str
    picked: bool
    """Whether the team has picked it for the final standings."""
    scores: dict[NTrain, float]
    """On the ranking measure by N_train, to four places. Of hidden labels, only the public share counts."""


@dataclass(frozen=True)
class TeamStatus:
    """A team's entries, and how many more it may make."""

    team: str
    rank_by: str
    """The measure of the entries' scores."""
    entries: tuple[TeamEntry, ...]
    final_entries: int | None
    """How many entries it may pick."""
    left_today: int | None
    """None is no limit, as for `left_in_all`."""
    left_in_all: int | None
    is_over: bool
    """Whether the deadline has passed, or the challenge is closed."""


class TeamsFile(Schema):
    """The whole of teams.yaml."""

    format: Annotated[int, Field(ge=2, le=FORMAT)]
    teams: tuple[Team, ...] = ()


def read_teams(board: Path) -> dict[str, Team]:
    """The registered teams, by name."""
    path = board / TEAMS_FILE
    if not path.exists():
        return {}
    with naming(path):
        content = read_bytes(path)
    return {team.name: team for team in _teams_in(path, content)}


@lru_cache(maxsize=1)
def _teams_in(path: Path, content: bytes) -> tuple[Team, ...]:
    """The teams in the file. Every request needs them, so it is parsed again only when it has changed."""
    return TeamsFile.parse(content, path).teams


def write_team(board: BoardFolder, team: Team) -> None:
    """Store a team, in place of what it was before. The caller holds the lock."""
    teams = {other.filed_as: other for other in read_teams(board.path).values()} | {team.filed_as: team}
    content = TeamsFile(format=FORMAT, teams=tuple(teams.values()))
    files = old_formats.shut_out_first_release(board.path, board.settings)
    files[TEAMS_FILE] = dump(content.plain()).encode()
    write_all(board.path, files)


def team_named(board: Path, name: str) -> Team:
    """The registered team of this name, which must exist."""
    name = normal_form(name)
    teams = read_teams(board)
    if name not in teams:
        advice = did_you_mean(name, teams) or " Add it with `taxoboard team add`."
        raise TaxoboardError(f"no team is called {quote(name)}.{advice}")
    return teams[name]


def holder_of(token: str, teams: Mapping[str, Team]) -> Team | None:
    """The team whose token this is, if any."""
    by_public_key = {team.public_key: team for team in teams.values()}
    return by_public_key.get(public_key_of(token))


def new_token() -> str:
    return secrets.token_hex(20)


def public_key_of(token: str) -> str:
    return _signing_key(token).public_key().public_bytes_raw().hex()


def sign(manifest: Manifest, token: str) -> str:
    """The signature of an entry's claim."""
    return _signing_key(token).sign(manifest.claim).hex()


def _signing_key(token: str) -> Ed25519PrivateKey:
    seed = hashlib.sha256(token.strip().encode(errors="replace")).digest()
    return Ed25519PrivateKey.from_private_bytes(seed)
