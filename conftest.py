"""What the tests and the benchmarks share."""

import pytest

pytest.register_assert_rewrite("support")

from support import SHARED  # noqa: E402


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the real data in ../shared is absent")
    return SHARED


def pytest_addoption(parser):
    parser.addoption(
        "--forbid-skips", action="store_true", help="fail if a test is skipped, unless ../shared is absent"
    )


def pytest_sessionfinish(session):
    if session.config.getoption("--forbid-skips") and not hasattr(session.config, "workerinput"):
        reporter = session.config.pluginmanager.get_plugin("terminalreporter")
        for report in reporter.stats.get("skipped", []):
            if SHARED.is_dir() or "../shared" not in report.longrepr[2]:
                reporter.write_line(f"\nMust not be skipped: {report.nodeid}", red=True)
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
