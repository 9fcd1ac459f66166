"""Every message that names a flag is provoked, and its advice is followed to the right score."""

import ast
import hashlib
import io
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pytest import approx
from typer.main import get_command

import taxoboard
from support import results, run, write
from taxoboard import Board
from taxoboard.board.build_choices import CHOICES_FILE
from taxoboard.cli.main import app

pytestmark = pytest.mark.slow

TRUTH = [*"aaabbc"] * 10
RIGHT = np.array([0, 0, 0, 1, 1, 2] * 10)
COUNTS = np.array([[27, 3, 0], [0, 18, 2], [0, 1, 9]])
MANY = sorted(f"c{n}" for n in range(30))
VERY_MANY = [f"c{n:03}" for n in range(120)]
BOARD = "init b --labels labels.csv --fixed"
DRAWN = "init b --labels labels.csv --n-train 2,3 --n-test 1 --trials 1"
JOINED_FRAMES = {
    "labels.csv": ",label\n" + "".join(f"{row % 30},{label}\n" for row, label in enumerate(TRUTH)),
    "p.txt": "\n".join(TRUTH),
}
REPEATED_FOLDS = "place,truth,predicted,fold\n" + "".join(
    f"{row % 60},{label},{label},{row // 12}\n" for row, label in enumerate(TRUTH * 2)
)


def table(header, *columns):
    """The text of a CSV file with the ids i0, i1 … before the columns."""
    lines = [header]
    for number, cells in enumerate(zip(*columns, strict=False)):
        lines.append(",".join([f"i{number}", *map(str, cells)]))
    return "\n".join(lines)


def labels(truth):
    """The file that replaces the usual labels."""
    return {"labels.csv": table("id,label", truth)}


@dataclass
class Advice:
    """`command` prints `says`. With `advice` for its `{}` it works, and the entry scores `accuracy`."""

    says: str
    advice: str = ""
    command: str = "submit p.* {}"
    files: dict = field(default_factory=dict)
    """The text or the arrays of each file, beside labels.csv and right.csv."""
    before: tuple = (BOARD,)
    """Commands to run first, or functions that damage the folder of the entry `right`."""
    accuracy: float = 1
    first: str = ""
    """What fills `{}` at first."""


def submitting(says, answers, advice="", files=None, **fields):
    """A case of `submit`, with answers as a text or an array. By default the advice is what it says."""
    name = "p.csv" if isinstance(answers, str) else "p.npy"
    return Advice(says, advice or says, files={**(files or {}), name: answers}, **fields)


def making(says, command, advice="", **fields):
    """A case of `init`. By default the advice is what it says."""
    return Advice(says, advice or says, f"init b {command}", before=(), **fields)


def declining_groups(says, flags, files=None):
    """A case of `init` with one declared group for each category, which works once they are declined."""
    files = {"labels.csv": table("id,label,ward", TRUTH, TRUTH), **(files or {})}
    return making(
        says, f"--labels labels.csv {flags} {{}}", "--groups none", first="--groups ward", files=files
    )


def damaged(says, damage):
    """A case of `check`, on an entry whose folder a function has damaged."""
    before = (BOARD, "submit right.csv", damage)
    return Advice(says, "submit right.csv --replace", "{}", before=before, first="check")


def edit(path, old, new):
    write(path, path.read_text().replace(old, new))


def empty_the_archive(folder):
    """Give an entry an archive with no arrays, under the right name and hash."""
    buffer = io.BytesIO()
    np.savez(buffer)
    old_digest = hashlib.sha256(next(folder.glob("*.npz")).read_bytes()).hexdigest()
    new_digest = hashlib.sha256(buffer.getvalue()).hexdigest()
    edit(folder / "submission.yaml", old_digest, new_digest)
    (folder / f"predictions-{new_digest[:12]}.npz").write_bytes(buffer.getvalue())


def entering_the_truth(_):
    enter_the_truth()


ADVICE = [
    Advice(
        "Choose one experiment",
        "--n-train 2",
        "score --format latex --columns rank,accuracy {}",
        before=(DRAWN, entering_the_truth),
    ),
    Advice("--format html", "score --format html", "{}", first="build --out report.html"),
    Advice(
        "--no-images",
        "--no-images",
        "build {}",
        before=(
            "init b --images photos --fixed",
            entering_the_truth,
            "build --images photos",
            lambda _: shutil.rmtree("photos"),
        ),
    ),
    Advice(
        "To keep it, give --items",
        "--items",
        "build {}",
        before=(BOARD, "submit right.csv", "build --items", lambda _: Path("b", CHOICES_FILE).unlink()),
    ),
    submitting("--index-base 1", RIGHT + 1),
    submitting(
        "--index-base 1", RIGHT + 1, files={"c.txt": "a\nb\nc\nd"}, before=(f"{BOARD} --classes c.txt",)
    ),
    submitting(
        "--labels-are ids",
        [1, 1, 2],
        files=labels([1, 1, 2]) | {"c.txt": "1\n2\n3"},
        before=(f"{BOARD} --classes c.txt",),
    ),
    submitting("--class-order natural", [*range(30)] * 5, files=labels([f"c{n}" for n in range(30)] * 5)),
    submitting("--class-order timm", [0, 1, 2] * 9, files=labels(["apple", "cat", "Zebra"] * 9)),
    submitting(
        "--class-order text",
        [*range(30)] * 5,
        files=labels(MANY * 5) | {"c.txt": "\n".join(f"c{n}" for n in range(30))},
        before=(f"{BOARD} --classes c.txt",),
    ),
    submitting(
        "--row-order id", np.arange(99)[sorted(range(99), key=str)] % 7, files=labels(np.arange(99) % 7)
    ),
    submitting("--allow-none", table("id,predicted", ["none", *TRUTH[1:]]), accuracy=89 / 90),
    submitting("--allow-none", table("id,predicted", ["", *TRUTH[1:]]), accuracy=89 / 90),
    submitting("--unknown-as-none", table("id,predicted", ["I cannot say", *TRUTH[1:]]), accuracy=89 / 90),
    submitting("--label-column", table("id,pred,prediction", TRUTH, TRUTH[::-1]), "--label-column pred"),
    submitting(
        "--label-column",
        table("id,label,model", TRUTH, ["b a"] * 60),
        "--label-column model",
        accuracy=1 / 3,
    ),
    submitting("--kind scores", table("", *(2 * np.eye(3, dtype=int)[RIGHT].T))),
    submitting("--kind scores", np.eye(2, dtype=int)[[0, 1, 1]], files=labels("abb")),
    submitting("--kind matrix", np.eye(3), files=labels("abc")),
    submitting(
        "--id-column", table("id,file,predicted", [f"i{59 - n}" for n in range(60)], TRUTH), "--id-column id"
    ),
    submitting("its N_train", [0, 1, 2], "--n-train 2", before=(DRAWN,), files=labels(sorted(TRUTH))),
    submitting("--class-order c,a,b", (RIGHT + 1) % 3),
    submitting("--as-given", (RIGHT + 1) % 3, accuracy=0),
    submitting("--positive a", [0.9, 0.2] * 20, files=labels("ab" * 20)),
    submitting(
        "list the method's categories in --class-order",
        np.tile(np.roll(np.arange(120), -1), 8),
        "--class-order " + ",".join(np.roll(VERY_MANY, 1)),
        files=labels(VERY_MANY * 8),
    ),
    submitting("its own truth", table("id,truth,predicted", TRUTH[::-1], TRUTH), "--as-given"),
    submitting("--label-column", table("id,predicted,mine", "a" * 60, TRUTH), "--label-column mine"),
    submitting("--kind scores", table("id,predicted,a,b,c", "a" * 60, *(0.1 + 0.7 * np.eye(3)[RIGHT].T))),
    submitting(
        "another test set", COUNTS + 30 * np.eye(3), "--as-given", accuracy=(57 / 60 + 48 / 50 + 39 / 40) / 3
    ),
    submitting(
        "look like one trial's",
        2 * np.eye(3),
        "--as-given",
        before=("init b --labels labels.csv --n-train 2 --n-test 2 --trials 2",),
    ),
    submitting("--transpose", COUNTS.T, accuracy=0.9),
    submitting("leave out --transpose", COUNTS, " ", first="--transpose", accuracy=0.9),
    submitting("--transpose does not apply", RIGHT, " ", first="--transpose"),
    submitting("--allow-none", np.diag(COUNTS.diagonal()), accuracy=0.9),
    submitting("--allow-none needs", COUNTS * 7, " ", first="--allow-none", accuracy=0.9),
    submitting(
        "--transpose",
        [[9, 2], [1, 8]],
        files={"c.txt": "a\nb"},
        before=("init b --classes c.txt --fixed",),
        accuracy=0.85,
    ),
    submitting(
        "--transpose",
        "predicted,a,b\na,9,1\nb,1,4",
        files={"c.txt": "a\nb"},
        before=("init b --classes c.txt --fixed",),
        accuracy=0.85,
    ),
    Advice("--label-column", "--label-column first", files={"p.npz": {"first": RIGHT, "second": RIGHT * 0}}),
    Advice("--logits", "--logits", files=labels("abb") | {"p.npy": [-2.5, 0.3, 0.4]}),
    Advice("--kind scores", "--kind scores", files=labels("abb") | {"p.npy": [-2.5, 0.3, 0.4]}),
    making(
        "Add --costs",
        "--labels labels.csv --fixed --rank-by mean_cost {}",
        "--costs costs.csv",
        files={"costs.csv": "0,1,1\n1,0,1\n5,5,0"},
        accuracy=1,
    ),
    making(
        "List them in it, with --classes",
        "--labels labels.csv --fixed --rank-by weighted_kappa {}",
        "--classes order.txt",
        files={"order.txt": "a\nb\nc"},
    ),
    making(
        "If it is one, list all categories in --classes",
        "--labels labels.csv --fixed --acceptable also {}",
        "--classes order.txt",
        files={"labels.csv": table("id,label,also", TRUTH, "d" * 60), "order.txt": "a\nb\nc\nd"},
    ),
    making(
        "acceptable= (--acceptable)",
        "--labels labels.csv --fixed {}",
        "--acceptable label",
        files=labels([*TRUTH[:-2], "b a", "c a"]),
    ),
    making(
        "--acceptable names a column",
        "--fixed --acceptable label {}",
        "--labels labels.csv",
        first="--classes labels.csv",
    ),
    making(
        "these splits name no items",
        "--splits fold {}",
        "--labels labels.csv",
        files={"labels.csv": table("id,label,fold", TRUTH, [0] * 30 + [1] * 30)},
    ),
    making("--splits names no file", "--images photos {}", "--fixed", first="--splits fold"),
    Advice(
        "so --splits does not apply",
        "",
        "evaluate folds {}",
        files={f"folds/fold{fold}.csv": "truth,predicted\na,a\nb,b" for fold in (1, 2)},
        before=(),
        first="--splits fold",
    ),
    Advice(
        "levels need a tree",
        "--taxonomy tree.yaml",
        "evaluate labels.csv right.csv --level 1 {}",
        files={"tree.yaml": "ab: [a, b]\nother: [c]"},
        before=(),
    ),
    Advice(
        "--logits",
        "--logits",
        files={"p.npy": 3.5 * np.eye(3)[RIGHT]},
        before=(f"{BOARD} --rank-by log_loss",),
    ),
    Advice(
        "add --runs",
        "--runs",
        "submit right.csv other.csv --name m {}",
        {"other.csv": table("id,predicted", ["b", *TRUTH[1:]])},
        accuracy=1 - 1 / 180,
    ),
    making(
        "needs a tree. Add --taxonomy",
        "--labels labels.csv --fixed --rank-by hierarchical_similarity {}",
        "--taxonomy t.yaml",
        files={"t.yaml": "g: [a, b]\nh: [c]"},
    ),
    Advice("--replace", "--replace", "submit right.csv {}", before=(BOARD, "submit right.csv")),
    Advice("--board", "--board b", "score {}", before=(BOARD, "submit right.csv"), first="--board ."),
    Advice(
        "--kind one-vs-rest",
        "submit p.npy --kind one-vs-rest --replace",
        "{}",
        {"p.npy": np.eye(3)[RIGHT]},
        (BOARD, "submit p.npy"),
        first="classsim p --kind one-vs-rest",
    ),
    Advice(
        "--images the folder",
        "photos",
        "kit kit --images {}",
        before=("init b --images photos --fixed",),
        first=".",
    ),
    Advice(
        "--images the folder",
        "photos",
        "build --images {}",
        before=("init b --images photos --fixed",),
        first=".",
    ),
    Advice(
        "--classes",
        "--classes c.txt",
        "evaluate labels.csv p.npy {}",
        {"p.npy": np.eye(4)[RIGHT], "c.txt": "a\nb\nc\nd"},
        (),
    ),
    Advice(
        "--labels-are positions",
        "--labels-are positions",
        "evaluate labels.csv p.npy {}",
        labels(RIGHT + 1) | {"p.npy": RIGHT},
        (),
    ),
    Advice(
        "--truth-column",
        "--truth-column tree",
        "evaluate p.csv {}",
        {"p.csv": table("id,tree,pred", TRUTH, TRUTH)},
        (),
    ),
    Advice(
        "--truth-column",
        "--truth-column a",
        "evaluate l.npz right.npy {}",
        {"l.npz": {"a": RIGHT, "b": RIGHT}, "right.npy": RIGHT},
        (),
    ),
    Advice("--exclude NA", "--exclude NA", "evaluate labels.csv right.csv {}", labels(["", *TRUTH[1:]]), ()),
    Advice(
        "--classes",
        "--classes c.txt",
        "evaluate labels.csv labels.csv {}",
        labels(["a", "b", "c", "a b", "b c"]) | {"c.txt": "a\nb\nc\na b\nb c"},
        (),
    ),
    Advice(
        "--index-base 0 or --index-base 1",
        "--index-base 1",
        "submit p.npy {} --dry-run",
        labels([1, 2, 3] * 9) | {"c.txt": "a\nb\nc", "p.npy": [1, 2, 2] * 9},
        (f"{BOARD} --classes c.txt --hidden",),
    ),
    damaged("it has no submission.yaml", lambda folder: (folder / "submission.yaml").unlink()),
    damaged("is missing or empty", lambda folder: next(folder.glob("*.npz")).unlink()),
    damaged(
        "other splits",
        lambda folder: edit(folder / "submission.yaml", "splits_fingerprint: ", "splits_fingerprint: x"),
    ),
    damaged("holds no predictions", empty_the_archive),
    Advice(
        "--slice",
        "init c --labels labels.csv --fixed --slice half",
        "{}",
        {"labels.csv": table("id,label,half", TRUTH, "xy" * 30)},
        (BOARD, "submit right.csv"),
        first="score --by half",
    ),
    making(
        "--slice names a column",
        "--fixed --slice half {}",
        "--labels labels.csv",
        first="--images photos",
        files={"labels.csv": table("id,label,half", TRUTH, "xy" * 30)},
    ),
    Advice(
        "--groups none",
        "--groups none",
        "evaluate labels.csv right.csv {}",
        {"labels.csv": table("id,label,ward", TRUTH, "x" * 60)},
        (),
        first="--groups ward",
    ),
    Advice(
        "To decline them",
        "--groups none",
        "evaluate labels.csv right.csv {}",
        {"labels.csv": table("id,label,patient", TRUTH, "vwxyz" * 12)},
        (),
    ),
    *(
        Advice("counts from 0 more than once", advice, "evaluate labels.csv p.txt {}", JOINED_FRAMES, ())
        for advice in ("--groups 1", "--groups none")
    ),
    *(
        Advice("recur in several folds", advice, "evaluate saved.csv {}", {"saved.csv": REPEATED_FOLDS}, ())
        for advice in ("--id-column place", "--groups none")
    ),
    making(
        "--groups names a column", "--fixed --groups label {}", "--labels labels.csv", first="--images photos"
    ),
    making(
        "--groups none",
        "--labels labels.csv --fixed {}",
        files={"labels.csv": table("id,label,patient", TRUTH, "xy" * 30)},
    ),
    declining_groups("too few groups to train", "--n-train 2 --n-test 2 --trials 1"),
    declining_groups("too few groups of test items", "--fixed --hidden"),
    declining_groups(
        "Keep each group on one side",
        "--splits s.csv",
        {"s.csv": table("id,role", ["train", *["test"] * 59])},
    ),
    making("--labels FILE", "--fixed {}", "--labels labels.csv"),
    making(
        "--preset and --classes",
        "--labels labels.csv --fixed --classes c.txt {}",
        " ",
        first="--preset caltech256",
        files={"c.txt": "a\nb\nc"},
    ),
    making("--images and --labels", "--labels labels.csv --fixed {}", " ", first="--images photos"),
    making(
        "Add --taxonomy",
        "--labels labels.csv --fixed --group-names n.csv {}",
        "--taxonomy t.yaml",
        files={"t.yaml": "g: [a, b]\nh: [c]", "n.csv": "id,name\ng,Good"},
    ),
    making("Give --images or --labels", "--fixed --hidden {}", "--labels labels.csv"),
    making("Add --hidden", "--labels labels.csv --fixed --public-share 0.5 {}", "--hidden"),
    making("--allow-fewer", "--labels labels.csv --n-train 5 --trials 1 {}"),
    making("Lower --n-train or --n-test", "--labels labels.csv --trials 1 {}", "--n-train 5 --n-test 5"),
    making("--exclude -1", "--labels labels.csv --fixed {}", files=labels([-1, *RIGHT[1:]])),
    making(
        "--exclude -1",
        "--labels labels.csv --classes c.txt --fixed {}",
        files=labels([-1, *RIGHT[1:]]) | {"c.txt": "a\nb\nc"},
    ),
    making(
        "--index-base 1",
        "--labels labels.csv --classes c.txt --fixed {}",
        files=labels(RIGHT + 1) | {"c.txt": "a\nb\nc\nd"},
    ),
    making(
        "--classes",
        "--labels labels.csv --fixed {}",
        "--classes c.txt",
        files=labels("aA") | {"c.txt": "a\nA"},
    ),
    making(
        "--id-column and --label-column",
        "--labels l.csv --fixed {}",
        "--id-column image --label-column z",
        files={"l.csv": table("image,w,z", RIGHT, TRUTH)},
    ),
    making(
        "--label-column",
        "--labels l.csv --fixed {}",
        "--label-column truth",
        files={"l.csv": table("id,label,truth", TRUTH[::-1], TRUTH)},
    ),
    making(
        "a folder to --exclude",
        "--images photos --classes c.txt --fixed {}",
        "--exclude c",
        files={"c.txt": "a\nb"},
    ),
    making(
        "--images data/val",
        "--fixed {}",
        "--images data/val",
        first="--images data",
        files={f"data/{role}/{label}/1.png": "" for role in ("train", "val") for label in "ab"},
    ),
    Advice(
        "--top shows more",
        "--top 0",
        "compare right other {}",
        before=(BOARD, "submit right.csv", "submit right.csv --name other"),
        first="--top 1",
    ),
]
# These need a GPU, a backbone, a cluster or a killed process, and tests/methods provokes them.
OF_RUN = ("methods/", "--jobs and --scheduler")
OF_TEAMS = "it is not signed"  # it needs teams, and tests/challenge provokes it
OF_TIMM = "--include-index"  # a flag of timm's, not ours


def command(text):
    """Run a command, on the board `b` unless it takes none or names another."""
    words = [str(next(Path().glob(word))) if "*" in word else word for word in text.split()]
    if words[0] not in ("init", "evaluate") and "--board" not in words:
        words += ["--board", "b"]
    return run(*words)


def write_files(files):
    for name, content in files.items():
        if name.endswith(".npz"):
            np.savez(name, **content)
        elif name.endswith(".npy"):
            np.save(name, content)
        else:
            write(Path(name), content)


def provoke(case):
    """Set a case up in the working folder, and return all that its command prints."""
    write_files(labels(TRUTH) | {"right.csv": table("id,predicted", TRUTH)} | case.files)
    for name in "abc":
        Path("photos", name).mkdir(parents=True)
        Image.new("L", (2, 2)).save(f"photos/{name}/1.png")
    for step in case.before:
        if callable(step):
            step(Path("b/submissions/right"))
        else:
            done = command(step)
            assert done.status == 0, done.err
    output = command(case.command.format(case.first))
    return output.out + output.err


def true_label(item, categories):
    """The label of an image or of an item such as i7, in whichever spelling the case's board has."""
    if "/" in item:
        return item.split("/")[0]
    number = int(item.removeprefix("i"))
    if len(categories) == 3 and Path("b/private").exists() and Path("c.txt").exists():
        return "abc"[number % 3]
    if "A" in categories:
        return "aA"[number]
    return RIGHT[number] if "0" in categories else TRUTH[number]


def enter_the_truth():
    """Submit the true answers, which show that the board is right where the advice was for its organiser."""
    board = Board("b")
    originals = dict(board.reveal()["id", "original"].iter_rows()) if Path("b/private").exists() else {}
    answers = {}
    for split in board.splits():
        answers[split] = [true_label(originals.get(item, item), board.categories) for item in split.test_ids]
    board.submit(answers, name="truth")


@pytest.mark.parametrize("case", ADVICE, ids=lambda case: case.says)
def test_following_the_advice_gives_the_right_score(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert case.says in provoke(case)
    # A warning leaves a board or an entry behind.
    if case.command.startswith("init"):
        shutil.rmtree("b", ignore_errors=True)
    elif case.command.startswith("submit p"):
        shutil.rmtree("b/submissions", ignore_errors=True)

    followed = command(case.command.format(case.advice))
    assert followed.status == 0, followed.err
    assert case.says not in followed.out.partition("Next:")[0] + followed.err
    if case.command.startswith("evaluate"):
        assert "100.00%" in followed.out
        return
    if not results("b"):
        enter_the_truth()
    assert results("b")[0]["accuracy"] == approx(case.accuracy)


def messages():
    """Each piece of a message that names a flag, with its file."""
    package = Path(taxoboard.__file__).parent
    for path in set(package.rglob("*.py")) - set(package.glob("cli/*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [
            str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
        ]
        pieces = [text for text in texts if " " in text and re.search(r"--[a-z]", text)]
        for node in nodes:
            if isinstance(node, ast.JoinedStr) and ".option(" in ast.unparse(node):
                pieces += [part.value for part in node.values if isinstance(part, ast.Constant)]
        for piece in pieces:
            yield path.relative_to(package).as_posix(), piece


def flags_of(name):
    parameters = get_command(app).commands[name].params
    return {flag for parameter in parameters for flag in parameter.opts}


def test_no_message_is_left_out(tmp_path, monkeypatch):
    printed = ""
    for index, case in enumerate(ADVICE):
        (tmp_path / str(index)).mkdir()
        monkeypatch.chdir(tmp_path / str(index))
        output = provoke(case)
        printed += output
        name = case.command.format(case.first).split()[0]
        if name in ("evaluate", "submit", "init"):
            assert set(re.findall(r"--[a-z-]+", output.partition("Next:")[0])) - {OF_TIMM} <= flags_of(
                name
            ), output

    left_out = []
    for file, message in messages():
        if file.startswith(OF_RUN) or message.startswith(OF_RUN):
            flags = flags_of("run") | {"--nthreads"}
            if "taxoboard init" in message:
                flags |= flags_of("init")
            assert set(re.findall(r"--[a-z-]+", message)) <= flags
        elif message not in printed and OF_TIMM not in message and OF_TEAMS not in message:
            left_out.append(message)
    assert left_out == [], "\n".join(left_out)
