import pytest
from hypothesis import HealthCheck, settings

from support import zoo

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for variable in (
        "TAXOBOARD_KEY",
        "TAXOBOARD_TOKEN",
        "GITHUB_ACTIONS",
        "GITHUB_REPOSITORY",
        "GITHUB_TOKEN",
    ):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def board(tmp_path):
    return zoo(tmp_path)
