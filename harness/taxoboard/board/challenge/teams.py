"""teams.yaml: who may enter, and what they pick for the final standings.

A token is never stored. Its SHA-256 is the seed of a signing key, and the file holds that key's public half.
So one token both admits an upload and signs a pull request, and checking either needs no secret.
"""

import hashlib
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import Field

from taxoboard.board.schema import FORMAT, Name, Schema
from taxoboard.board.submissions.manifest import Manifest
from taxoboard.core.names import normal_form
from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.files import write_atomically
from taxoboard.readers.formats.yaml import dump

TEAMS_FILE = "teams.yaml"
NO_SUCH_TOKEN = "no team has that token. Copy it again, or ask the organiser for a new one."


class Team(Schema):
    name: Name
    token_hash: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    picks: tuple[Name, ...] = ()

    def has_signed(self, manifest: Manifest) -> bool:
        try:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.token_hash))
            key.verify(bytes.fromhex(manifest.signature), manifest.claim)
        except (InvalidSignature, ValueError):
            return False
        return True


class Teams(Schema):
    format: Annotated[int, Field(ge=2, le=FORMAT)]
    teams: tuple[Team, ...] = ()


def read_teams(board: Path) -> dict[str, Team]:
    listed = Teams.read(board / TEAMS_FILE).teams if (board / TEAMS_FILE).exists() else ()
    return {team.name: team for team in listed}


def write_team(board: Path, team: Team) -> None:
    """Under the lock. It takes the place of the team of its name."""
    teams = Teams(format=FORMAT, teams=tuple((read_teams(board) | {team.name: team}).values()))
    write_atomically(board / TEAMS_FILE, dump(teams.plain()).encode())


def team_named(board: Path, name: str) -> Team:
    if (name := normal_form(name)) not in (teams := read_teams(board)):
        advice = did_you_mean(name, teams) or " Add it with `taxoboard team add`."
        raise TaxoboardError(f"no team is called {quote(name)}.{advice}")
    return teams[name]


def holder_of(token: str, teams: Mapping[str, Team]) -> Team | None:
    return {team.token_hash: team for team in teams.values()}.get(hash_of(token))


def new_token() -> str:
    return secrets.token_hex(20)


def hash_of(token: str) -> str:
    return _key(token).public_key().public_bytes_raw().hex()


def sign(manifest: Manifest, token: str) -> str:
    return _key(token).sign(manifest.claim).hex()


def _key(token: str) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(
        hashlib.sha256(token.strip().encode(errors="replace")).digest()
    )
