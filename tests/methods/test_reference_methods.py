"""Every reference method, from an image folder to an entry on the board, with real pretrained weights."""

import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from taxoboard.board.folder import BoardFolder
from taxoboard.board.submissions.store import entry_names, load_all
from taxoboard.core.catalogue import METHODS
from taxoboard.errors import TaxoboardError

SUBSET = ("apple", "bicycle", "maple_tree", "oak_tree", "sea", "wardrobe")


@pytest.fixture(params=METHODS)
def method(request):
    """The name of each reference method whose libraries are installed."""
    listing = METHODS[request.param]
    modules = ["sklearn", *listing.needs]
    if listing.pretrained:
        modules.append("timm")
    for module in modules:
        pytest.importorskip(module, reason=f"{request.param} needs {module}")
    return request.param


def run_here(board, method, images, **options):
    """Run a method in this process, showing any backbone small images."""
    small = {"input_size": 96, "device": "cpu"} if METHODS[method].pretrained else {}
    return board.run(method, images, jobs=1, replace=True, **small, **options)


def only_submission(board):
    """The board's one submission, as it is stored."""
    (entry,), invalid = load_all(BoardFolder(board.path), entry_names(board.path))
    assert invalid == []
    return entry.submission


@pytest.fixture(scope="module")
def photographs(tmp_path_factory, shared):
    """A folder with six categories of CIFAR-100."""
    folder = tmp_path_factory.mktemp("photographs")
    with tarfile.open(shared / "cifar100" / "images.tar.gz") as archive:
        for member in archive:
            path = Path(member.name)
            if member.isfile() and path.parent.name in SUBSET:
                (folder / path.parent.name).mkdir(exist_ok=True)
                (folder / path.parent.name / path.name).write_bytes(archive.extractfile(member).read())
    return folder


def test_it_learns_from_real_photographs(method, photographs, board_of):
    board = board_of(photographs, n_train=[10], n_test=15)

    receipt = run_here(board, method, photographs)

    pretrained = METHODS[method].pretrained
    assert receipt.accuracy[10] > (0.6 if pretrained else 0.4)  # chance is 1 in 6
    submission = only_submission(board)
    assert submission.name == method
    assert submission.extra_data == pretrained
    has_votes = submission.predictions[10].votes is not None
    assert has_votes == (method == "one-vs-rest")


def test_nothing_is_fitted_to_test_images(method, images, board_of, submitted, monkeypatch):
    """If a vocabulary, mean or weight came from test images, spoiling some would move the others' scores."""
    board = board_of(images)
    (split,) = board.splits()
    # Answers alone are too coarse to show a small leak, so two-level is watched at the layers beneath them.
    layer_scores = watch_layer_scores(monkeypatch) if method == "two-level" else None

    def scores_after_spoiling(items):
        for item in items:
            noise = np.random.default_rng(list(item.encode())).integers(256, size=(40, 48, 3), dtype=np.uint8)
            Image.fromarray(noise).save(images / item)
        run_here(board, method, images)
        scores = submitted[-1][0] if layer_scores is None else np.hstack(layer_scores[-2:])
        return scores[::2]  # those of the test images that are never spoiled

    before = scores_after_spoiling([])

    np.testing.assert_allclose(scores_after_spoiling(split.test_ids[1::2]), before, atol=1e-6)
    assert not np.allclose(scores_after_spoiling(split.train_ids[:1]), before, atol=1e-4)


def watch_layer_scores(monkeypatch):
    """A list that gains the scores of binary layers whenever they are computed."""
    from taxoboard.methods.classifiers.transfer import BinaryLayers

    seen = []
    scores = BinaryLayers.scores

    def watched(layers, features):
        seen.append(scores(layers, features))
        return seen[-1]

    monkeypatch.setattr(BinaryLayers, "scores", watched)
    return seen


def test_it_takes_images_of_any_mode_and_shape(method, images, board_of, submitted):
    spoilers = [
        lambda image, path: image.convert("L").save(path, "JPEG"),
        lambda image, path: image.convert("CMYK").save(path, "JPEG"),
        lambda image, path: image.convert("P").save(path, transparency=0),
        lambda image, path: Image.merge("RGBA", [*image.split(), image.convert("L")]).save(path),
        lambda image, path: Image.new("RGB", image.size, "white").save(path),
        lambda image, path: image.resize((1, 1)).save(path),
        lambda image, path: image.resize((700, 3)).save(path),
    ]
    for number, spoil in enumerate(spoilers):
        for path in images.glob(f"*/{number}.png"):
            with Image.open(path) as image:
                spoil(image.copy(), path)

    run_here(board_of(images), method, images)

    ((predictions,),) = submitted
    assert len(predictions) == 16
    assert np.isfinite(predictions).all()


def test_a_category_with_no_training_image_is_never_the_answer(method, images, board_of, tmp_path):
    rows = []
    for path in sorted(images.glob("*/*")):
        role = "train" if int(path.stem) < 3 and path.parent.name != "east" else "test"
        rows.append(f"3,1,{role},{path.parent.name}/{path.name}")
    (tmp_path / "splits.csv").write_text("\n".join(["n_train,trial,role,id", *rows]))
    board = board_of(images, splits=tmp_path / "splits.csv", n_train=None, n_test=None, trials=None)

    receipt = run_here(board, method, images)

    assert board.categories.index("east") not in only_submission(board).predictions[3].first
    assert receipt.accuracy[3] > 0.5


def test_learned_kernel_weights_are_recorded(images, board_of):
    pytest.importorskip("cv2", reason="multiple-kernels needs OpenCV")
    board = board_of(images, trials=2)

    run_here(board, "multiple-kernels", images, seed=7)

    settings = only_submission(board).settings
    phrases = settings["learned at N_train 5"].split(", ")
    weights = dict(phrase.split(" weight ") for phrase in phrases)
    assert list(weights) == ["pyramid", "shape-180", "shape-360", "texture", "colour"]
    assert sum(map(float, weights.values())) == pytest.approx(1, abs=0.005)
    assert len(set(weights.values())) > 1
    assert settings["seed"] == "7"
    assert str(images.parent) not in str(settings)


def test_the_seed_decides_the_result_and_the_cache_and_processes_do_not(images, board_of, submitted):
    pytest.importorskip("cv2", reason="spatial-pyramid needs OpenCV")
    board = board_of(images, trials=2)

    run_here(board, "spatial-pyramid", images)
    shutil.rmtree(BoardFolder(board.path).scratch)
    board.run("spatial-pyramid", images, jobs=2, replace=True)
    run_here(board, "spatial-pyramid", images, seed=1)

    first, again, reseeded = submitted
    np.testing.assert_allclose(again, first, atol=1e-6)
    assert not np.allclose(reseeded, first, atol=1e-4)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"\x89PNG\r\n", "not a readable image"), (None, "no such image")]
)
def test_a_broken_or_missing_image_is_named(images, board_of, content, cause):
    pytest.importorskip("sklearn", reason="correlation needs scikit-learn")
    board = board_of(images)
    victim = images / board.splits()[0].test_ids[3]
    victim.unlink()
    if content:
        victim.write_bytes(content)

    with pytest.raises(TaxoboardError, match=cause) as raised:
        board.run("correlation", images)

    assert str(victim) in str(raised.value)
    assert entry_names(board.path) == set()
