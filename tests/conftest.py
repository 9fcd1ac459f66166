import pytest
from hypothesis import HealthCheck, settings

from support import zoo

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


SLOW = (
    "tests/api/test_documentation.py::test_the_example_runs",
    "tests/api/test_evaluate.py::test_it_equals_a_board",
    "tests/api/test_evaluate.py::test_it_writes_nothing",
    "tests/board/test_durability",
    "tests/board/test_hidden_labels",
    "tests/board/test_pull_requests",
    "tests/inputs/test_advice",
    "tests/inputs/test_forms",
    "tests/inputs/test_limits",
    "tests/inputs/test_published_forms",
    "tests/inputs/test_round_trips",
    "tests/methods/",
    "tests/outputs/test_command_line.py::test_heavy",
    "tests/outputs/test_command_line.py::test_the_demo",
    "tests/outputs/test_exports.py::test_figures_in",
    "tests/outputs/test_exports.py::test_two_builds",
    "tests/release/",
    "tests/scoring/test_against_twin.py::test_scikit_learn",
    "tests/scoring/test_standard_measures.py::test_measures_of",
    "tests/scoring/test_standard_measures.py::test_stored",
    "tests/scoring/test_standard_measures.py::test_torchmetrics",
    "tests/site/",
    "tests/suites/test_suites",
    "tests/test_real_data",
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
