"""LaTeX as a paper sets it."""

import re
import shutil
import subprocess

import numpy as np
import polars as pl
import pytest

from support import AWKWARD_NAMES, ROOT, awkward_zoo, ok, run, write
from taxoboard import Board, Report, TaxoboardError, combine, evaluate

TRUTH = np.arange(600) % 3


def answers(wrong, start=0):
    """Wrong on so many items in a row."""
    return np.where((np.arange(600) - start) % 600 < wrong, (TRUTH + 1) % 3, TRUTH)


@pytest.fixture(scope="module")
def three():
    methods = {"best": answers(60), "close": answers(63, 100), "poor": answers(300)}
    return evaluate(TRUTH, methods, facts={"best": {"size": "25.6M"}})


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    names = [name.replace("模型", "β-VAE ≥ 2") for name in AWKWARD_NAMES]  # pdflatex sets no Chinese
    return awkward_zoo(tmp_path_factory.mktemp("awkward"), names, title="R&D_100%")


def rows_of(latex):
    return [line.strip().removesuffix(r" \\").split(" & ") for line in latex.splitlines() if " & " in line]


def test_it_has_exactly_the_columns_asked_for(three):
    assert rows_of(three.to_latex(["mcc", "accuracy"]))[0] == ["Method", "MCC", "Accuracy"]
    heading, first, *_ = rows_of(three.to_latex(["rank", "size", "accuracy", "ranking_interval"]))
    assert heading == ["Method", "Rank", "size", "Accuracy", r"95\% interval"]
    assert first[:4] == ["best", "1", "25.6M", r"\textbf{90.00\%}"]
    assert rows_of(three.to_latex(["mcc", "interval"]))[0][2] == r"95\% interval of accuracy"
    with pytest.raises(TaxoboardError, match=r"'sise' is not one of the measures .* may also be a fact"):
        three.to_latex(["sise"])


def test_the_best_is_bold_and_those_that_cannot_be_told_from_it_are_underlined(three):
    assert [pair.outcome for pair in three.pairs()[:2]] == ["chance", "real"]
    latex = three.to_latex(["accuracy", "mcc", "worst_tenth_error"])
    marks = [[re.match(r"(\\\w+)?", cell)[0] for cell in row[1:]] for row in rows_of(latex)[1:]]
    assert marks == [[r"\textbf"] * 3, [r"\underline", r"\underline", ""], [""] * 3]
    assert "Not tested: Error on worst tenth." in latex


def test_each_column_is_marked_by_its_own_tests():
    truth = np.repeat([0, 1], 300)
    eager = np.where(np.arange(600) < 240, 0, 1)
    shy = np.where(np.arange(600) < 360, 0, 1)
    latex = evaluate(truth, {"eager": eager, "shy": shy}).to_latex(["sensitivity", "specificity"])
    assert rows_of(latex)[1:] == [
        ["eager", r"\textbf{100.00\%}", r"80.00\%"],
        ["shy", r"80.00\%", r"\textbf{100.00\%}"],
    ]


def test_a_caption_is_text_and_a_label_a_key(three):
    latex = three.to_latex(caption="Cats & 5% dogs", label="tab:pets_1")
    assert "\\caption{Cats \\& 5\\% dogs}\n  \\label{tab:pets_1}\n" in latex
    assert "The best is in bold" in latex
    with pytest.raises(TaxoboardError, match="will not do as a label"):
        three.to_latex(label="a}b")


def test_several_experiments_are_one_table(awkward):
    leaderboard = awkward.score()
    latex = leaderboard.to_latex()
    _, heading, *rows = rows_of(latex)
    assert (latex.count(r"\begin{tabular}"), heading) == (1, ["Method", "2", "5"])
    own = [result for result in leaderboard.results if result.method == "../x"]
    cells = next(row[1:] for row in rows if row[0] == "../x")
    for cell, result in zip(cells, own, strict=True):
        assert rf"{100 * result.accuracy:.2f} $\pm$ {100 * result.sem:.2f}" in cell
    assert re.findall(r"\\emph{(.*?)}", leaderboard.to_latex(["accuracy", "mcc"])) == [
        r"Accuracy (\%)",
        "MCC",
    ]
    assert rows_of(leaderboard.to_latex(["rank", "mcc"], n_train=2))[0] == ["Method", "Rank", "MCC"]
    with pytest.raises(TaxoboardError, match="Choose one experiment"):
        leaderboard.to_latex(["rank", "mcc"])


def test_a_suite_is_methods_against_boards(three):
    other = evaluate(TRUTH, {"best": answers(200), "close": answers(30), "poor": answers(33, 100)})
    assert rows_of(combine({"one": three, "two": other}).to_latex()) == [
        ["Method", "one", "two", "Mean", "Mean rank"],
        ["close", r"\underline{89.50}", r"\textbf{95.00}", r"\textbf{92.25}", r"\textbf{1.50}"],
        ["best", r"\textbf{90.00}", "66.67", "78.33", "2.00"],
        ["poor", "50.00", r"\underline{94.50}", "72.25", "2.50"],
    ]


def test_the_measure_and_its_unit_outlast_a_caption_of_ones_own(three, awkward):
    assert r"The scores are accuracy (\%)." in combine({"a": three, "b": three}).to_latex(caption="Ours")
    assert "The scores are MCC." in awkward.score().to_latex(["mcc"], caption="Ours")


def test_a_table_that_goes_on_keeps_its_number():
    latex = evaluate(TRUTH, {f"m{number}": answers(number) for number in range(50)}).to_latex(["accuracy"])
    first, second = latex.split(r"\begin{table")[1:]
    assert r"\caption" in first
    assert r"\caption" not in second
    assert r"\tablename~\thetable: Results (continued)" in second


def test_balanced_accuracy_is_told_its_key(three):
    with pytest.raises(TaxoboardError, match="Balanced accuracy has the key accuracy"):
        three.to_latex(["balanced_accuracy"])


def test_a_paper_hears_of_groups_but_of_no_flag():
    labels = pl.DataFrame({"id": np.arange(600).astype(str), "label": TRUTH, "patient": np.arange(600) // 10})
    leaderboard = evaluate(labels, {"m": answers(60)})
    assert "--groups" in repr(leaderboard)
    assert "60 groups" in leaderboard.to_latex()
    assert "decline" not in leaderboard.to_latex()


def test_the_command_gives_the_same(awkward):
    flags = ["--columns=mcc", "--n-train=2", "--caption=Mine", "--label=tab:mine", "--board", awkward.path]
    expected = awkward.score().to_latex(["mcc"], caption="Mine", label="tab:mine", n_train=2)
    assert ok("score", *flags, "--format", "latex").out == expected
    assert "it goes with --format latex" in run("score", *flags).err


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_it_compiles_and_fits_the_page(awkward, three, tmp_path):
    leaderboard = awkward.score()
    cifar = Board(ROOT).score()
    many = combine({f"a data set called {number}": three for number in range(14)})
    parts = [
        three.to_latex(caption="Cats & dogs", label="tab:pets"),
        leaderboard.to_latex(["accuracy", "mcc"], "interval"),
        cifar.to_latex(),
        cifar.to_latex(n_train=50),
        many.to_latex(),
        Report.pairs(leaderboard).to_latex(),
        Report.comparison(leaderboard.compare("a_b & 50%", "_[a]{b}")).to_latex(),
        Report.classsim(leaderboard.classsim()).to_latex(),
        Report.categories(cifar, "correlation").to_latex(),
    ]
    preamble = "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n"
    write(tmp_path / "paper.tex", preamble + "\\clearpage\n".join(parts) + "\\end{document}")
    command = ["pdflatex", "-halt-on-error", "paper.tex"]
    compiled = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    log = compiled.stdout.decode(errors="replace")
    assert compiled.returncode == 0, log[-2000:]
    assert re.findall("Overfull.*|Float too large.*", log) == []
    assert r"\newlabel{tab:pets}{{1}" in (tmp_path / "paper.aux").read_text()
