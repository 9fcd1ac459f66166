import pytest
from hypothesis import HealthCheck, settings

from support import zoo

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


SLOW = (
    "tests/board/test_durability",
    "tests/board/test_pull_requests",
    "tests/inputs/test_forms.py::test_a_damaged",
    "tests/inputs/test_forms.py::test_damaged",
    "tests/inputs/test_forms.py::test_each_form",
    "tests/inputs/test_advice.py::test_no_message",
    "tests/inputs/test_limits",
    "tests/inputs/test_round_trips",
    "tests/methods/",
    "tests/outputs/test_exports.py::test_figures_in",
    "tests/outputs/test_exports.py::test_two_builds",
    "tests/test_real_data",
    "tests/site/",
    "tests/test_manual",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    monkeypatch.delenv("TAXOBOARD_KEY", raising=False)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


@pytest.fixture
def board(tmp_path):
    return zoo(tmp_path)
