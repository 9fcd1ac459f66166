"""A team in its browser, against the real server."""

import pytest

from browsing import serious_faults
from challenges import answers, as_csv, course, served, set_in

pytestmark = pytest.mark.slow


def test_a_team_uploads_sees_its_score_meets_the_limit_and_misses_the_deadline(tmp_path, browser):
    board = course(tmp_path, entries_per_day=2, deadline="2999-01-01T00:00:00Z")
    token, page = board.add_team("<b>Owls</b>"), browser.new_page()

    def upload(name, data):
        page.fill("input[name=name]", name)
        page.set_input_files("input[name=file]", {"name": "p.csv", "mimeType": "text/csv", "buffer": data})
        with page.expect_response("**/api/entries"):
            page.press("input[name=name]", "Enter")
        page.wait_for_selector("#reply .verdict:not(:text('Sending'))")
        return page.inner_text("#reply")

    with served(board) as server:
        page.goto(server.url)
        page.click("text=Be the first")
        page.fill("#token", "wrong")
        assert "No team has that token" in upload("forest", b"")
        page.fill("#token", token)
        assert "p.csv" in upload("forest", as_csv(answers(board))[:200])
        told = upload("forest", as_csv(answers(board, 7)))
        assert "Its public accuracy is 70.00%" in told
        assert "1 today" in told
        assert "90.00%" in upload("network", as_csv(answers(board, 9)))
        page.wait_for_selector("[aria-label='Pick network']")
        page.check("[aria-label='Pick forest']")
        page.click("#pick")
        page.wait_for_selector("text=You have picked forest")
        assert serious_faults(page) == []
        assert "limit of 2 entries a day" in upload("third", as_csv(answers(board)))
        set_in(board, rules={"deadline": "2020-01-01T00:00:00Z"})
        assert "It is late" in upload("third", as_csv(answers(board)))

        server.wait_for("network")
        page.goto(server.url)
        assert page.inner_text(".teams tbody").split() == ["1", "<b>Owls</b>", "90.00%", "network", "2"]
        page.click("[aria-label^='2 attempts']")
        page.wait_for_selector("#progress .point")
        assert page.locator("#attempts tbody th").all_inner_texts() == ["network", "forest"]
        assert serious_faults(page) == []
    page.close()
