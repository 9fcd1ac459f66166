"""From a figure to the items behind it, and from a mark to a changed score."""

import shutil
import tarfile

import numpy as np
import pytest

from browsing import AXE, serious_faults
from support import AWKWARD_NAMES, as_json, close_challenge, invent, ok, results, snapshot, write, zoo
from taxoboard import Board, TaxoboardWarning
from taxoboard.leaderboard import galleries

pytestmark = pytest.mark.slow


def listed(visitor):
    while visitor.page.locator("#gallery .more").is_visible():
        visitor.click("#gallery .more")
    return visitor.page.locator(".item .id").all_inner_texts()


def test_from_a_suspect_on_cifar_100_to_changed_scores(visit, tmp_path, shared):
    with tarfile.open(shared / "cifar100" / "images.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    board, images = Board.demo(tmp_path / "board"), next(tmp_path.rglob("apple")).parent
    suspects, before = board.items(suspects=True, limit=3).to_dicts(), results(board.path)
    visitor, site = visit(), board.build(images=images).parent
    visitor.open(site, "index")
    page = visitor.click("nav >> text=Items")
    cards = page.locator(".item")
    assert cards.locator(".id").all_inner_texts()[:3] == [each["id"] for each in suspects]
    assert cards.first.locator("h2").inner_text() == "girl → baby"
    assert cards.first.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 32
    cards.nth(0).get_by_text(f"It is {suspects[0]['rival']}").click()
    cards.nth(1).get_by_text("Drop it").click()
    cards.nth(2).locator("input").fill("Worm")
    cards.nth(2).locator("input").press("Enter")
    page.reload()
    assert visitor.settled().inner_text("#mark-count") == "3 items marked"

    told = ok(
        "relabel", visitor.download("#download", tmp_path / "corrections.csv"), "--board", board.path
    ).out
    assert told.startswith("Changed 2 labels and dropped 1 item.")
    assert dict(board.corrections().select("id", "new").rows()) == dict(
        zip((each["id"] for each in suspects), (suspects[0]["rival"], None, "worm"), strict=True)
    )
    after = {(x["method"], x["n_train"]): x["accuracy"] for x in results(board.path)}
    assert all(after[x["method"], 50] != x["accuracy"] for x in before if x["n_train"] == 50)
    board.build(items=True)
    assert "2 labels corrected, 1 item dropped" in visitor.open(site, "index").inner_text("main")


def test_figures_lead_to_their_items(visit, mixed, site):
    visitor, leaderboard = visit(), mixed.score()

    def ids(**question):
        return leaderboard.items(n_train=2, **question)["id"].to_list()

    visitor.open(site, "items", n=2)
    assert listed(visitor) == ids(suspects=True)

    visitor.open(site, "method", n=2, m="weak")
    truth, answer, *_ = visitor.rows("#costliest")[0]
    visitor.click("#costliest a[href^=items]")
    assert set(listed(visitor)) == set(ids(methods="weak", category=truth, predicted=answer)) != set()

    visitor.open(site, "method", n=2, m="weak")
    visitor.cell("#matrix", 0, 1).click()
    visitor.click("#matrix-figure >> text=See the items")
    assert set(listed(visitor)) == set(ids(methods="weak", category="cat", predicted="dog")) != set()

    for view, methods in (({"m": "close"}, "close"), ({"mean": 1}, ())):
        visitor.open(site, "classsim", n=2, **view)
        a, b = visitor.rows("#nearest")[0][0].split(", ")
        visitor.click("#nearest a[href^=items]")
        both = ids(methods=methods, category=a, predicted=b) + ids(methods=methods, category=b, predicted=a)
        assert set(listed(visitor)) == set(both) != set()

    visitor.open(site, "compare", n=2, a="weak", b="best")
    visitor.click("text=only best gets right")
    assert listed(visitor) == ids(right="best", wrong="weak")


def test_a_one_vs_rest_pair_leads_to_the_items_that_were_claimed(visit, tmp_path):
    board = Board.init(tmp_path, labels=[*"aabb"], fixed=True)
    board.submit(np.array([[0.9, 0.8], [0.9, 0.1], [0.1, 0.9], [0.2, 0.2]]), name="m", kind="one-vs-rest")
    visitor, site = visit(), board.build(items=True).parent
    visitor.open(site, "classsim")
    visitor.click("#nearest a[href^=items]")
    assert listed(visitor) == ["0"]
    assert "claimed as b by m" in visitor.page.inner_text("#finding")
    visitor.click("#claims")
    assert listed(visitor) == []
    visitor.open(site, "items", show="hardest", c="b", none=1)
    assert listed(visitor) == ["3"]


def test_answers_are_loaded_on_demand(visit, mixed, site):
    visitor, loaded = visit(), []
    visitor.page.on("request", lambda sent: loaded.append(sent.url.rpartition("/")[2]))
    for name in ("index", "method", "compare", "classsim"):
        visitor.open(site, name)
    assert not [name for name in loaded if name.startswith(("items-", "answers-"))]
    page = visitor.open(site, "items")
    assert not [name for name in loaded if name.startswith("answers-")]
    page.locator(".item summary").first.click()
    page.wait_for_selector(".item details dd")
    (expected,) = as_json("items", "--suspects", "--answers", "--limit", 1, "--board", mixed.path)["items"]
    names, answers = (page.locator(f".item details {tag}").all_inner_texts() for tag in ("dt", "dd"))
    assert [name.split()[0] for name in names] == list(expected["answers"])
    assert all(
        (each or "no answer") in shown
        for each, shown in zip(expected["answers"].values(), answers, strict=True)
    )
    assert not AXE.exists() or serious_faults(page) == []


def test_texts_and_awkward_names_stay_text_down_to_the_file(visit, tmp_path):
    names = [*AWKWARD_NAMES, 'a "quote", and so', "__proto__"]
    board = Board.init(
        tmp_path / "b", labels={x: x for x in names}, texts=[f"{x}!" for x in names], fixed=True
    )
    board.submit(np.roll(names, 1), name="m")
    visitor = visit()
    page = visitor.open(board.build(items=True).parent, "items")
    assert page.locator(".item blockquote").all_inner_texts() == [f"{name}!" for name in names]
    assert "suspects mean little" in page.inner_text("#weakness")
    for button in page.locator(".marking button:first-child").all():
        button.click()
    assert board.relabel(visitor.download("#download", tmp_path / "corrections.csv")).relabelled == len(names)
    assert results(board.path)[0]["accuracy"] == 1


def test_the_page_says_what_it_lacks(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(galleries, "MOST_ANSWERS", 30)
    board = zoo(tmp_path, fixed=True)
    for seed in range(3):
        board.submit(invent(board, seed=seed), name=str(seed))
    visitor = visit()
    page = visitor.open(board.build(items=True).parent, "items", show="hardest")
    assert "the 10 hardest and most suspect of 84 test items" in page.inner_text("#held")
    assert page.inner_text("#finding").startswith("10 items, among those that the site holds")
    assert listed(visitor)[:5] == board.items(limit=5)["id"].to_list()


def test_a_challenge_shows_items_only_once_closed_and_if_told(tmp_path):
    board = zoo(tmp_path, hidden=True)
    board.submit(dict.fromkeys(board.splits(), ("cat",) * 28), name="m")
    board.relabel(drop=board.reveal()["id"][0])

    def shows_items(**options):
        files = snapshot(board.build(**options).parent)
        signs = ["items.html" in files, b"dropped" in files["index.html"]]
        signs.append(any(b"hidden-" in data for name, data in files.items() if name.startswith("data")))
        assert len(set(signs)) == 1
        return signs[0]

    with pytest.warns(TaxoboardWarning, match="the challenge is open"):
        assert not shows_items(items=True)
    close_challenge(board)
    assert (shows_items(), shows_items(items=True), shows_items()) == (False, True, True)
    assert (shows_items(items=False), shows_items()) == (False, False)
    shutil.rmtree(board.path / ".taxoboard")
    write(board.path / "board.yaml", (board.path / "board.yaml").read_text() + "publish: {items: true}\n")
    assert (shows_items(), shows_items(items=False)) == (True, False)
