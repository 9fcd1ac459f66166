"""The manual's examples, run word for word."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_wine

from challenges import served
from support import ROOT, git, ok, read_rows, results, write, write_rows
from taxoboard import Board
from taxoboard.export.figures.plots import KINDS

pytestmark = pytest.mark.slow

SHADES = {"robin": 40, "thrush": 130, "wren": 220}


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def shell(script, folder, **variables):
    identity = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | identity | variables | {"PATH": path}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def photos(tmp_path):
    for name, shade in SHADES.items():
        (tmp_path / "photos" / name).mkdir(parents=True)
        for n in range(75):
            Image.new("L", (8, 8), shade + n % 9).save(tmp_path / "photos" / name / f"{n}.png")
    return tmp_path / "photos"


def test_the_readmes_first_result(capsys):
    exec(*blocks("README.md", "python"), {})
    (shown,) = blocks("README.md", "text")
    assert capsys.readouterr().out.split() == shown.split()


def test_a_first_board(tmp_path, photos):
    init, kit, *rest = blocks("docs/boards.md", "sh")[0].splitlines()
    shell(
        "\n".join([init, kit, "cp kit/sample-submission.csv predictions.csv", *rest]),
        tmp_path,
        BROWSER="true",
    )
    assert "33.33 ± 0.00%" in (tmp_path / "birds" / "reports" / "site" / "index.html").read_text(
        encoding="utf-8"
    )


def test_an_organiser_and_an_entrant_follow_their_pages(tmp_path, photos):
    repository = str(tmp_path / "hub.git")
    git(tmp_path, "init", "--bare", repository)
    make, publish, close = blocks("docs/organising.md", "sh")
    shell(make + publish, tmp_path, REPOSITORY=repository)
    shell(*blocks("docs/entering.md", "sh"), tmp_path, REPOSITORY=repository)
    git(repository, "update-ref", "refs/heads/main", "my-method")  # the merge
    told = shell(close, tmp_path / "challenge", REPOSITORY=repository)
    assert "Garden birds, N_train 50 (final standings)" in told
    assert "My method" in told


def test_a_course(tmp_path, photos):
    make, serve, upload, grade, _ = blocks("docs/course.md", "sh")
    shell(make, tmp_path)
    board = Board(tmp_path / "course")
    with chdir(board.path), served(board, *serve.split()[2:]) as server:
        kit = zipfile.ZipFile(io.BytesIO(server.request("/kit.zip")[1]))
        assert sum(name.endswith(".png") for name in kit.namelist()) == 3 * 75
        (tmp_path / "predictions.csv").write_bytes(kit.read("kit/sample-submission.csv"))
        token = (board.path / "private" / "Larks.token").read_text().strip()
        reply = shell(upload.replace("http://127.0.0.1:8000/", server.url), tmp_path, TOKEN=token)
        assert json.loads(reply)["left_today"] == 4
        shell(grade, board.path)
        server.wait_for("These are the final standings")
    grades = [(row["team"], row["rank"], row["attempts"]) for row in read_rows(board.path / "grades.csv")]
    assert grades == [("Larks", "1", "1"), ("Owls", "", "0")]


def test_a_course_on_a_table(tmp_path):
    wine = load_wine(as_frame=True).frame.rename(columns={"target": "label"})
    wine.to_csv(tmp_path / "wine.csv", index=False)
    assert "'id', 'alcohol', 'malic_acid'" in shell(blocks("docs/course.md", "sh")[-1], tmp_path)
    assert list(read_rows(tmp_path / "kit" / "test.csv")[0]) == ["id", *wine.columns[:-1]]


@pytest.mark.parametrize(("index", "library"), [(0, "torchvision"), (1, "sklearn"), (2, "timm")])
def test_the_entrants_examples(tmp_path, photos, monkeypatch, index, library):
    pytest.importorskip(library)
    monkeypatch.chdir(tmp_path)
    Board.init("entry", images=photos, n_train=[3], n_test=2, trials=2).kit("kit", images=photos)

    def train(_):
        import torch

        return torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(3 * 64 * 64, 3))

    def features(ids):
        return [[np.mean(Image.open(photos / item)) / 10] for item in ids]

    exec(
        blocks("docs/entering.md", "python")[index],
        {"train": train, "features": features, "fine_tune": lambda *_: None},
    )
    assert "2 trials, 12 answers" in ok("submit", "run", "--board", "entry").out
    assert library != "sklearn" or results("entry")[0]["accuracy"] == 1


def test_the_python_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks("docs/python.md", "python"):
        exec(block, names)
    printed = capsys.readouterr().out
    assert "correlation beats guessing" in printed
    assert re.search(r"RandomForestClassifier & \\textbf\{9\d\.\d\d \$\\pm\$", printed)
    assert {"reliability.pdf", "runs.pdf"} <= {path.name for path in Path("figures").iterdir()}
    assert len(blocks("docs/python.md", "python")[1].splitlines()) < 15
    assert "Ranked by Macro F2" in printed


def test_the_page_on_cross_validation(capsys):
    names = {}
    for block in blocks("docs/cross-validation.md", "python"):
        exec(block, names)
    printed = " ".join(capsys.readouterr().out.split())
    assert "Ranked by average precision for '0'" in printed
    assert "By Friedman's test" in printed
    assert "forest beats Bayes" in printed
    assert len(blocks("docs/cross-validation.md", "python")[1].splitlines()) < 15


def test_the_page_on_suites(tmp_path):
    truth = np.arange(200) % 2
    for board in ("noise", "blur"):
        rows = [(f"i{n}", label, n // 100) for n, label in enumerate(truth)]
        write_rows(tmp_path / f"{board}.csv", [("id", "label", "level"), *rows])
        for method, wrong in (("resnet", 40), ("vit", 10)):
            (tmp_path / method).mkdir(exist_ok=True)
            np.save(tmp_path / method / f"{board}.npy", truth ^ (np.arange(200) < wrong))
    told = shell(*blocks("docs/suites.md", "sh"), tmp_path)
    assert "vit beats resnet by 15.00 points" in told
    assert "noise, level 1" in told
    assert results(tmp_path / "robustness")[0]["facts"] == {"parameters": 86e6, "family": "transformer"}


def test_the_page_on_items(tmp_path):
    told = shell(*blocks("docs/items.md", "sh"), tmp_path)
    assert "Changed 1 label and dropped 1 item. This is correction 1." in told
    assert results(tmp_path / "cifar") == results(ROOT)


def test_the_settings_and_the_tree_of_the_manual(tmp_path):
    tree = write(tmp_path / "visual.yaml", *blocks("docs/files.md", "yaml"))
    board = Board.init(tmp_path / "b", classes=write(tmp_path / "c.txt", "duck\ncat\njet"), taxonomies=[tree])
    write(
        board.path / "board.yaml",
        blocks("docs/boards.md", "yaml")[0]
        .replace("splits: drawn", "splits: none")
        .replace("groups: found", "groups: none")
        .replace("positive: robin", "")
        .replace("threshold: 0.2", ""),
    )
    assert "43.99 ± 0.50%" in board.build().read_text(encoding="utf-8")


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_page_on_trees():
    names = {}
    exec(*blocks("docs/trees.md", "python"), names)
    result = names["result"]
    assert [(each.method, each.accuracy) for each in result.results] == [("bold", 0.75), ("careful", 0.5)]
    assert [(each.method, each.accuracy) for each in result.at_level(1).results] == [
        ("careful", 1),
        ("bold", 0.75),
    ]


def test_the_page_on_plots_tables_and_reports(tmp_path, capsys):
    names = {}
    with chdir(tmp_path):
        for block in blocks("docs/papers.md", "python"):
            exec(block, names)
    assert r"\label{tab:digits}" in capsys.readouterr().out
    assert {"confusions.pdf", "report.html", "roc.svg"} <= {path.name for path in tmp_path.rglob("*")}
    text = (ROOT / "docs" / "papers.md").read_text(encoding="utf-8")
    assert all(f"`{kind}`" in text for kind in KINDS)
    assert all((ROOT / "docs" / picture).exists() for picture in re.findall('src="(.*?)"', text))
