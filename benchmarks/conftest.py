"""Benchmarks assert that all contenders agree on the scores. They report times, and never assert on them."""

import compileall
import os
import platform
from pathlib import Path

import pytest

import taxoboard
from workloads import Workload

FINDINGS = []


def pytest_sessionstart():
    """As pip does for every other package, and may not for an editable one."""
    compileall.compile_dir(Path(taxoboard.__file__).parent, quiet=1)


def pytest_addoption(parser):
    parser.addoption(
        "--size", choices=["small", "full"], default="full", help="small only shows that they run"
    )
    parser.addoption("--against", default="HEAD", help="the earlier commit to take turns with")


@pytest.fixture(scope="session")
def full(request):
    return request.config.getoption("--size") == "full"


@pytest.fixture(scope="session")
def rounds(full):
    return 5 if full else 1


@pytest.fixture(scope="session")
def workload(tmp_path_factory, full):
    """256 categories, 40 splits and 20 methods: 5.12 million rows."""
    return Workload(
        tmp_path_factory.mktemp("2007"), categories=256 if full else 12, methods=20 if full else 2
    )


@pytest.fixture
def report():
    return FINDINGS.append


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section(f"Findings, on {os.cpu_count()} {platform.machine()} cores")
    for finding in FINDINGS:
        terminalreporter.write_line(finding)
