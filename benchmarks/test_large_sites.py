"""Building large sites, and using them in Chromium."""

import json
import time

import pytest
from pytest import approx

from browsing import PAGES, Visitor, chromium
from processes import TAXOBOARD, in_turns, measure, megabytes, submit_and
from support import init_imagenet, read_rows
from workloads import Workload


@pytest.fixture
def visitor():
    with chromium() as browser:
        visitor = Visitor(browser)
        yield visitor
    assert visitor.faults == []


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def test_imagenet(benchmark, report, visitor, tmp_path, shared, full):
    board, models = (
        init_imagenet(tmp_path, shared),
        sorted((shared / "imagenet" / "top1").iterdir())[: None if full else 4],
    )
    submitted, built = in_turns(
        benchmark,
        1,
        submitted=lambda: measure([TAXOBOARD, "submit", *models, "--board", board]),
        built=lambda: measure([TAXOBOARD, "build", "--board", board]),
    )
    site, page = board / "reports" / "site", visitor.page

    def first_table():
        page.goto((site / "index.html").as_uri(), wait_until="commit")
        page.wait_for_selector(".standings tbody tr:last-child")

    def change_pair(place):
        page.select_option("#b", index=place)
        visitor.settled()

    shown = timed(first_table)
    assert len(visitor.settled().locator(".standings tbody tr").all()) == len(models)
    visitor.open(site, "compare")
    slowest = max(timed(lambda place=place: change_pair(place)) for place in range(2, min(len(models), 8)))
    assert page.locator("#b option:checked").inner_text() in page.inner_text("#verdict")
    report(
        f"ImageNet, {len(models)} models: submit {submitted}; build {built}; site {megabytes(site):.1f} MB"
    )
    report(f"  first table in {shown:.2f} s; a new pair in at most {slowest:.2f} s")


def test_all_levels_of_imagenet(benchmark, report, tmp_path, shared, full, rounds):
    board = init_imagenet(tmp_path, shared)
    models = sorted((shared / "imagenet" / "top1").iterdir())[: None if full else 2]
    measure([TAXOBOARD, "submit", *models, "--board", board])
    score = [TAXOBOARD, "score", "--format", "json", "--board", board]
    once, by_level = in_turns(
        benchmark, rounds, once=lambda: measure(score), by_level=lambda: measure([*score, "--by-level"])
    )
    levels = json.loads(by_level.output)["levels"]
    deepest = [row["accuracy"] for row in levels[-len(models) :]]
    assert deepest == approx([result["accuracy"] for result in json.loads(once.output)["results"]])
    ratio = by_level.seconds / once.seconds
    report(f"All {levels[-1]['level']} levels of {len(models)} models: {by_level}, {ratio:.1f} times score")
    assert ratio < 5 or not full


def test_ten_thousand_categories(benchmark, report, visitor, tmp_path, full):
    categories = 10_000 if full else 200
    workload = Workload(tmp_path, categories=categories, methods=10 if full else 2, items=50, n_train=[20])
    (built,) = in_turns(benchmark, 1, built=lambda: submit_and(workload, "build"))
    site = tmp_path / "board" / "reports" / "site"

    # The script's dense matrices are too much at this size, so the check is by hand.
    rows = read_rows(workload.files[0])
    (first,) = (
        each
        for each in json.loads((site / "results.json").read_text())["results"]
        if each["method"] == "method-000"
    )
    assert first["accuracy"] == approx(
        sum(row["id"].startswith(row["predicted"] + "/") for row in rows) / len(rows)
    )
    del rows
    times = {page: timed(lambda page=page: visitor.open(site, page)) for page in PAGES}
    report(f"{categories:,} categories, submit and build: {built}; site {megabytes(site):.0f} MB")
    report(f"  pages drawn in {', '.join(f'{seconds:.1f} s ({page})' for page, seconds in times.items())}")
    for file in workload.files:
        file.unlink()
