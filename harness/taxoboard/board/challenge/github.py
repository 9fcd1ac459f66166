"""Asks GitHub when a commit was merged. Its clock is the one that no entrant can set."""

import json
import os
import re
from collections.abc import Iterable
from datetime import datetime
from http import HTTPStatus
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from taxoboard.errors import TaxoboardError

_ADDRESS = re.compile(r"(?:^|[/@])github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")
_SECONDS_TO_WAIT = 60


def repository_among(addresses: Iterable[str]) -> str | None:
    """`owner/name`: of the repository that a workflow runs in, or else of the first address on GitHub."""
    named = (match[1] for match in map(_ADDRESS.search, addresses) if match)
    return os.environ.get("GITHUB_REPOSITORY") or next(named, None)


def merge_time(repository: str, commit: str) -> datetime | None:
    """When the pull request that brought a commit to the default branch was merged, or None if none did."""
    api = os.environ.get("GITHUB_API_URL", "https://api.github.com")
    request = Request(f"{api}/repos/{repository}/commits/{commit}/pulls")
    request.add_header("Accept", "application/vnd.github+json")
    if token := os.environ.get("GITHUB_TOKEN"):
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    try:
        with urlopen(request, timeout=_SECONDS_TO_WAIT) as response:
            pulls = json.load(response)
    except (OSError, ValueError) as error:
        if isinstance(error, HTTPError) and error.code == HTTPStatus.UNPROCESSABLE_ENTITY:
            return None  # the commit has not been pushed
        raise TaxoboardError(
            f"GitHub did not say when {commit[:7]} was merged into {repository} ({error}), so nothing was "
            "recorded. Try again. For a private repository or many entries, set GITHUB_TOKEN."
        ) from None

    # An entrant may have merged the same commit earlier, in a fork or into another branch.
    times = [
        datetime.fromisoformat(pull["merged_at"])
        for pull in pulls
        if pull["merged_at"]
        and pull["base"]["repo"]["full_name"].casefold() == repository.casefold()
        and pull["base"]["ref"] == pull["base"]["repo"]["default_branch"]
    ]
    return max(times, default=None)
