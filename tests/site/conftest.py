import numpy as np
import pytest
from PIL import Image

from browsing import Visitor, chromium
from support import CATEGORIES, count_matrix, fixed_board, invent, write_rows, zoo


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    visitors = []

    def new_visitor(**options):
        visitors.append(Visitor(browser, **options))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """Every kind of entry, and thumbnails."""
    folder = tmp_path_factory.mktemp("mixed")
    board = zoo(folder, items=40, n_test=25)
    for name, skill in (("best", 0.85), ("close", 0.83), ("weak", 0.4)):
        board.submit(
            invent(board, skill, seed=len(name)),
            name=name,
            team="A team",
            url="https://example.org",
            extra_data=skill > 0.8,
        )
    rng = np.random.default_rng(0)
    board.submit(
        {s: 0.6 * rng.random((len(p), 7)) + 0.4 * np.eye(7)[p] for s, p in invent(board).items()},
        name="votes",
        kind="one-vs-rest",
    )
    matrices = {s: count_matrix(s, p) for s, p in invent(board, 0.6, seed=9).items() if s.n_train == 5}
    board.submit(matrices, name="matrices")
    board.submit(next(iter(matrices.values())), name="average", n_train=5, as_given=True)
    board.submit(next(iter(matrices.values())) * (np.arange(7) > 0)[:, None], name="partial", n_train=5)
    for index, category in enumerate(CATEGORIES):
        (folder / "images" / category).mkdir(parents=True)
        for n in range(40):
            Image.new("RGB", (300, 200), (30 * index, 6 * n, 0)).save(
                folder / "images" / category / f"{index}_{n:03}.jpg"
            )
    board.build(images=folder / "images")
    return board


@pytest.fixture(scope="session")
def site(mixed):
    return mixed.path / "reports" / "site"


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """400 categories of five items, in two trees. Two groups are called air, and one branch is 30 deep."""
    folder, rng = tmp_path_factory.mktemp("large"), np.random.default_rng(0)
    names = [f"c{n:03}" for n in range(400)]
    paths = [f"kind {x[1]}/{'air' if x[1:3] in ('02', '12') else f'sort {x[1:3]}'}" for x in names]
    chain = ["/".join(f"level {depth}" for depth in range(min(n, 29) + 1)) for n in range(40)]
    others = [*chain, *(f"pile {n % 9}/heap {n % 45}" for n in range(40, 400))]
    trees = [
        write_rows(folder / f"{title}.csv", [("category", "path"), *zip(names, each, strict=True)])
        for title, each in (("sorts", paths), ("piles", others))
    ]
    truth = np.repeat(np.arange(400), 5)
    board = fixed_board(folder, np.array(names)[truth], taxonomies=trees)
    board.submit(np.where(truth < 10, truth + 10, truth), name="shifted")
    board.submit(
        np.where(rng.random(2000) < 0.5, truth, (truth + rng.integers(1, 4, 2000)) % 400), name="noisy"
    )
    board.build(items=True)
    return board


@pytest.fixture(scope="session")
def large_site(large):
    return large.path / "reports" / "site"
