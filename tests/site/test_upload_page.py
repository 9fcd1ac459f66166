"""A team in its browser, against the real server."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from browsing import serious_faults
from challenges import KINDS, answers, as_csv, course, served, set_in
from taxoboard import Board

pytestmark = pytest.mark.slow


@pytest.fixture
def page(browser):
    context = browser.new_context(timezone_id="Asia/Tokyo", locale="en-GB")
    yield context.new_page()
    context.close()


def choose(page, name, data):
    page.fill("input[name=name]", name)
    page.set_input_files("input[name=file]", {"name": "p.csv", "mimeType": "text/csv", "buffer": data})


def send(page):
    """Press Enter in the form, and return what the page replies."""
    page.evaluate("document.getElementById('reply').replaceChildren()")
    page.press("input[name=name]", "Enter")
    page.wait_for_selector("#reply .verdict:not(:text('Sending'))")
    page.wait_for_selector("#send:not([aria-disabled])", state="attached")
    return page.inner_text("#reply")


def upload(page, name, data):
    choose(page, name, data)
    return send(page)


def sign_in(page, server, token):
    page.goto(f"{server.url}enter.html")
    page.wait_for_selector("main[aria-busy=false]")
    page.fill("#token", token)
    page.wait_for_selector("#own")


def test_a_team_uploads_picks_meets_the_limit_and_misses_the_deadline(tmp_path, page):
    board = course(tmp_path, entries_per_day=2, deadline="2999-01-01T00:00:00Z")
    token = board.add_team("<b>Owls</b>")
    with served(board) as server:
        page.goto(server.url)
        assert "open until 2999-01-01 00:00 UTC (1 Jan 2999, 09:00 your time)" in page.inner_text("main")
        page.click("text=Be the first")
        page.wait_for_selector("main[aria-busy=false]")
        page.fill("#token", "wrong")
        assert "No team has that token" in upload(page, "forest", b"")
        page.fill("#token", token)
        page.wait_for_selector("text=Attempts left: 2 today")
        assert "p.csv" in upload(page, "forest", as_csv(answers(board))[:200])
        told = upload(page, "forest", as_csv(answers(board, 7)))
        assert "Its public accuracy is 70.00%" in told
        assert "1 today" in told
        assert "forest #2 is entered" in upload(page, "forest", as_csv(answers(board, 9)))
        page.check("[type=radio][aria-label='Pick forest']")
        page.wait_for_selector("text=You have picked forest.")
        assert serious_faults(page) == []
        assert "limit of 2 entries a day" in upload(page, "third", as_csv(answers(board)))

        server.wait_for("forest #2")
        page.click("nav >> text=Leaderboard")
        assert page.inner_text(".teams tbody").split() == ["1", "<b>Owls</b>", "90.00%", "forest", "#2", "2"]
        page.click("[aria-label^='2 attempts']")
        page.wait_for_selector("#progress .point")
        assert page.locator("#attempts tbody th").all_inner_texts() == ["forest #2", "forest"]
        assert "Your time" in page.inner_text("#attempts")
        assert serious_faults(page) == []

        page.click("nav >> text=Enter")
        page.wait_for_selector("[aria-label='Pick forest']:checked")
        set_in(board, rules={"deadline": "2020-01-01T00:00:00Z"})
        assert "It is late" in upload(page, "third", as_csv(answers(board)))
        server.wait_for("2020-01-01")
        page.reload()
        page.wait_for_selector("text=Entries and picks have ended")
        assert "The deadline has passed" in page.inner_text("main")
        assert "is open" not in page.inner_text("main")
        assert page.is_disabled("[aria-label='Pick forest']")


def test_the_deadline_passes_on_a_page_that_is_not_built_again(tmp_path, page):
    deadline = datetime.now(UTC) + timedelta(hours=1)
    page.clock.install()
    page.goto(course(tmp_path, deadline=deadline).build().as_uri())
    assert "open until" in page.inner_text("#deadline")
    page.clock.fast_forward("01:01:00")
    assert "has passed" in page.inner_text("#deadline")


def test_a_limit_in_all_says_whose_it_is(tmp_path):
    site = course(tmp_path, entries_per_team=3).build().parent
    assert "A team may send 3 entries in all." in (site / "enter.html").read_text(encoding="utf-8")


def test_whatever_goes_wrong_with_the_form_is_explained(tmp_path, page):
    board = course(tmp_path)
    token = board.add_team("Owls")
    given = answers(board, 8)
    file = tmp_path / "mine.csv"
    file.write_bytes(b"id,label\nx,ant")
    with served(board) as server:
        sign_in(page, server, token)
        page.fill("input[name=name]", "m")
        page.set_input_files("input[name=file]", file)
        assert "not on this board" in send(page)
        file.write_text("".join(f"{KINDS.index(given[item]) + 1}\n" for item in board.splits()[0].test_ids))
        os.utime(file, (0, 0))
        assert "mine.csv has changed since you chose it" in send(page)

        page.set_input_files("input[name=file]", file)
        assert "“Positions count from: 1” under More" in send(page)
        page.click("summary >> text=More")
        page.get_by_label("Positions count from").select_option("1")
        page.fill("input[name=url]", "not a link")
        assert serious_faults(page) == []
        page.click("summary >> text=More")
        page.click("#send")
        assert page.is_visible("input[name=url]")
        page.fill("input[name=url]", "")

        for status, said in (
            (413, "larger than the site takes"),
            (502, "not running"),
            (504, "may still enter"),
        ):
            page.route(
                "**/api/entries",
                lambda route, _, status=status: route.fulfill(status=status, body="<html>"),
                times=1,
            )
            assert said in send(page)
        assert "80.00%" in send(page)


def test_the_leaderboard_takes_in_a_new_entry_by_itself(tmp_path, page):
    board = course(tmp_path)
    tokens = [board.add_team(team) for team in ("Owls", "Bats")]
    with served(board) as server:
        page.goto(server.url)
        server.upload(tokens[0], as_csv(answers(board, 5)), name="forest")
        page.wait_for_selector("text=Owls is the only ranked team")
        page.evaluate("window.stays = true")
        server.upload(tokens[1], as_csv(answers(board, 9)), name="network")
        page.wait_for_selector("text=Bats leads")
        page.wait_for_selector("[data-filters] input")
        assert page.locator(".standings tbody th a").all_inner_texts() == ["network", "forest"]
        assert page.evaluate("window.stays")


def test_a_course_with_one_split_is_not_told_of_what_it_lacks(tmp_path, page):
    board = Board.init(tmp_path, labels=KINDS * 20, hidden=True, n_train=5, n_test=10, trials=1)
    token = board.add_team("Owls")
    with served(board) as server:
        sign_in(page, server, token)
        upload(page, "m", as_csv(dict.fromkeys(board.splits()[0].test_ids, "ant")))
        texts = [page.text_content("main")]
        server.wait_for("33.33%")
        for name in ("index", "method", "history", "about"):
            page.goto(f"{server.url}{name}.html")
            page.wait_for_selector("main[aria-busy=false]")
            texts.append(page.text_content("main"))
    for word in ("N_train", "2007", "pull request"):
        assert not [text for text in texts if word in text]
