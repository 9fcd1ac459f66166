"""Results as a terminal, a notebook and the one-file report show them."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup

from browsing import Visitor, chromium, serious_faults
from challenges import answers, course
from support import AWKWARD_NAMES, ROOT, awkward_zoo, close_challenge, fixed_board, ok, refused
from taxoboard import TaxoboardError, combine, evaluate

NOTEBOOK = ROOT / "examples" / "three_models.ipynb"

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return awkward_zoo(tmp_path_factory.mktemp("awkward"), title="<i>R&D</i>")


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def test_each_result_opens_with_its_finding(awkward):
    leaderboard = awkward.score()
    first, second = [result.method for result in leaderboard.results if result.n_train == 5][:2]
    comparison = leaderboard.compare(first, second)
    closest = leaderboard.classsim().pairs[0]
    suite = combine({"a": leaderboard, "b": leaderboard})
    shown = [
        (leaderboard, comparison.verdict, 1),
        (comparison, comparison.verdict, 1),
        (suite, suite.compare(first, second).verdict, 2),
        (suite.compare(first, second), suite.compare(first, second).verdict, 1),
        (leaderboard.classsim(), f"The most confused pair is {closest.a} and {closest.b}:", 1),
        (awkward.relabel({"cat/0_000.jpg": "dog"}, dry_run=True), "Would change 1 label.", 0),
    ]
    for result, finding, pictures in shown:
        page = parsed(pickle.loads(pickle.dumps(result))._repr_html_())
        assert page.p.text.startswith(finding)
        assert (len(page("table")), len(page("img")), page("script")) == (1, pictures, [])
        assert repr(result).startswith(finding)
        assert "─" in repr(result)


def test_a_relabelling_says_who_leads_now(tmp_path):
    board = fixed_board(tmp_path, list("aabb"))
    board.submit(list("abbb"), name="one")
    board.submit(list("aabb"), name="other")
    assert "The lead goes from other to one." in repr(board.relabel({"i1": "b"}, dry_run=True))
    assert "The lead stays with other, and no rank moves." in repr(board.relabel(drop=["i3"], dry_run=True))


def test_a_notebooks_table_is_short():
    truth = np.arange(100) % 2
    leaderboard = evaluate(truth, {f"m{wrong}": truth ^ (np.arange(100) < wrong) for wrong in range(20)})
    page = parsed(leaderboard._repr_html_())
    assert len(page.tbody("tr")) == 15
    assert "The first 15 of 20 rows" in page.text
    assert "m19" in repr(leaderboard)


def test_printing_imports_no_matplotlib():
    program = (
        "import sys, taxoboard; result = taxoboard.evaluate([0, 1, 1], {'a': [0, 1, 1], 'b': [0, 1, 0]});"
        "print(result, result.compare('a', 'b'), result.classsim()); sys.exit('matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


def test_control_characters_in_a_title_reach_no_terminal():
    leaderboard = evaluate([0, 1], [0, 1], title="a\x1b[2J\x9b1m\x07")
    printed = repr(leaderboard) + leaderboard.to_markdown() + leaderboard.to_latex()
    assert printed.replace("\n", "").isprintable()


@pytest.mark.slow
def test_the_report_is_one_file_in_which_names_are_text(awkward, tmp_path):
    text = awkward.score().to_html(tmp_path / "report.html")
    assert text == (tmp_path / "report.html").read_text(encoding="utf-8")
    assert text == ok("score", "--format", "html", "--board", awkward.path).out.removesuffix("\n")
    page = parsed(text)
    assert page.h1.text == "<i>R&D</i>"
    assert {cell.text for cell in page("td")} >= set(AWKWARD_NAMES)
    leading_pair = next(pair for pair in awkward.score().pairs() if pair.n_train == 5)
    assert leading_pair.verdict in page.text
    assert page(["script", "a", "iframe"]) == []
    assert len(page("img")) >= 4

    with chromium() as browser:
        visitor = Visitor(browser, viewport={"width": 390, "height": 700}, bypass_csp=True)
        visitor.page.goto((tmp_path / "report.html").as_uri())
        assert visitor.page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert visitor.page.evaluate("document.documentElement.scrollWidth") == 390
        assert (visitor.faults, serious_faults(visitor.page)) == ([], [])
        visitor.page.set_viewport_size({"width": 688, "height": 1000})  # A4, less its margins
        visitor.page.emulate_media(media="print")
        assert visitor.page.evaluate("document.documentElement.scrollWidth") == 688


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [["compare", "../x", "=1+1"], ["classsim"], ["categories", "../x"], ["score", "--pairs"], ["items"]],
)
def test_other_commands_give_a_page_of_their_own(awkward, command):
    page = parsed(ok(*command, "--format", "html", "--board", awkward.path).out)
    assert page("td")
    assert page("script") == []


@pytest.mark.slow
def test_an_open_challenge_sends_only_what_its_site_shows(tmp_path):
    board = course(tmp_path)
    for right in (7, 9):
        board.submit(answers(board, right), name=f"m{right}")
    page = parsed(board.score().to_html())
    assert [heading.text for heading in page("th")] == ["Rank", "Method", "Accuracy"]
    assert page("img") == []
    with pytest.raises(TaxoboardError, match="'mcc' is not one of the measures"):
        board.score().to_html(columns=["mcc"])
    for command in (["items"], ["compare", "m7", "m9"], ["score", "--pairs"], ["classsim"], ["history"]):
        assert "the challenge is open" in refused(board.path, *command, "--format", "html")
    close_challenge(board)
    assert parsed(board.score().to_html())("img")


def test_the_site_is_no_file(awkward, tmp_path):
    with pytest.raises(TaxoboardError, match="use to_html"):
        awkward.build(tmp_path / "report.html")
    assert list(tmp_path.iterdir()) == []


def test_the_notebook_is_stored_without_outputs():
    cells = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


@pytest.mark.slow
def test_the_notebook_runs_and_shows_each_picture_once(tmp_path):
    nbclient = pytest.importorskip("nbclient", reason="the extra `notebook` is not installed")
    nbformat = pytest.importorskip("nbformat")
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    # Once pyplot is at work, a notebook shows figures in another way.
    notebook.cells.append(nbformat.v4.new_code_cell('result.plot("scores")'))
    nbclient.execute(notebook, cwd=tmp_path)

    def pictures(output):
        data = output.get("data", {})
        return ("image/png" in data) + data.get("text/html", "").count('src="data:image/png')

    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    assert [sum(map(pictures, own)) for own in outputs] == [0, 1, 1, 1, 1, 0, 0, 1]
    assert "logistic beats naive Bayes" in outputs[2][0].data["text/html"]
    assert r"\label{tab:models}" in outputs[5][0].text
    assert "Warning" not in str(outputs)
    assert {"report.html", "roc.pdf"} <= {path.name for path in tmp_path.rglob("*")}
