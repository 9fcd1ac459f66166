"""Populations of predictions, from which the simulations draw test sets."""

import tarfile
from dataclasses import dataclass

import numpy as np
import polars as pl
from PIL import Image
from scipy.special import softmax

from support import read_rows


@dataclass
class Population:
    """Items with two methods' predictions: (items, K) probabilities, or one answer each."""

    labels: np.ndarray
    a: np.ndarray
    b: np.ndarray
    groups: np.ndarray | None = None

    def take(self, items):
        groups = None if self.groups is None else self.groups[items]
        return Population(self.labels[items], self.a[items], self.b[items], groups)

    def with_shares(self, shares):
        """As many of its items as give the categories these shares. The groups are forgotten."""
        shares = np.array(shares) / np.sum(shares)
        members = [np.flatnonzero(self.labels == category) for category in range(len(shares))]
        total = min(len(own) / share for own, share in zip(members, shares, strict=True))
        rng = np.random.default_rng(0)
        kept = [
            rng.permutation(own)[: int(total * share)] for own, share in zip(members, shares, strict=True)
        ]
        return Population(self.labels, self.a, self.b).take(np.concatenate(kept))

    def two_way(self, positives):
        """Some categories against the rest."""

        def merged(probabilities):
            positive = probabilities[:, positives].sum(axis=1)
            return np.column_stack([1 - positive, positive])

        labels = np.isin(self.labels, positives).astype(int)
        return Population(labels, merged(self.a), merged(self.b), self.groups)


def cifar_images(shared):
    """CIFAR-100's test images at 8 × 8 pixels, by superclass: (20, 500, 8, 8, 3), from 0 to 1."""
    superclass = {
        row["class"]: row["superclass"] for row in read_rows(shared / "cifar100" / "superclasses.csv")
    }
    images = {name: [] for name in sorted(set(superclass.values()))}
    with tarfile.open(shared / "cifar100" / "images.tar.gz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            small = Image.open(archive.extractfile(member)).convert("RGB").reduce(4)
            images[superclass[member.name.split("/")[-2]]].append(np.asarray(small, np.float32) / 255)
    return np.array(list(images.values()))


def imagenet(shared):
    """ResNet-50 and ResNet-152, on ten categories of 100 ImageNet classes each. A class is a group."""
    folder = shared / "imagenet"
    ids = [row["id"] for row in read_rows(folder / "classes.csv")]
    classes = pl.read_csv(folder / "labels.csv")["label"].replace_strict(ids, range(1000)).to_numpy()

    def probabilities(model):
        best = np.load(folder / "top5" / f"pytorch-{model}-preds.npy").astype(int)
        shares = np.load(folder / "top5" / f"pytorch-{model}-probs.npy").astype(float)
        # What the five best classes leave is spread evenly.
        table = np.tile(np.maximum(1 - shares.sum(axis=1, keepdims=True), 1e-3) / 10, 10)
        np.add.at(table, (np.arange(len(best))[:, None], best // 100), shares)
        return table / table.sum(axis=1, keepdims=True)

    return Population(classes // 100, probabilities("resnet50"), probabilities("resnet152"), classes)


def sleep(shared):
    """SimpleNet and DeepSleepNet on every fifth half-minute of 53 nights. A night is a group."""
    folder = shared / "sleep"
    table = pl.read_csv(folder / "labels.csv")
    stages = (folder / "classes.txt").read_text().split()
    labels = table["label"].replace_strict(stages, range(len(stages))).to_numpy()
    a, b = (np.load(folder / "predictions" / f"{name}.npy") for name in ("SimpleNet", "DeepSleepNet"))
    nights = table["night"].rank("dense").to_numpy().astype(int) - 1
    return Population(labels, a, b, nights).take(np.arange(0, len(labels), 5))


def patients():
    """Invented patients with one label and 5 to 40 items each, who differ much in how hard they are."""
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(5000), rng.integers(5, 41, 5000))
    is_ill = rng.random(5000) < 0.4
    hardness = rng.normal(0, 1.2, 5000)

    def probabilities(skill):
        evidence = (skill * (2 * is_ill - 1) + hardness + rng.normal(0, 0.6, 5000))[patient]
        evidence += rng.normal(0, 0.8, len(patient))
        return softmax(np.column_stack([np.zeros(len(patient)), evidence]), axis=1)

    return Population(is_ill[patient].astype(int), probabilities(1.8), probabilities(1.4), patient)


def ridge(train, labels, test, categories):
    """The probabilities of a ridge classifier, which is solved in the space of the training items."""
    centre = train.mean(axis=0)
    train = train - centre
    targets = np.eye(categories)[labels] - 1 / categories
    weights = np.linalg.solve(train @ train.T + 10 * np.eye(len(train)), targets)
    return softmax(6 * (test - centre) @ (train.T @ weights), axis=1)


def neighbours(train, labels, test, categories):
    """The smoothed votes of the five nearest neighbours."""
    distances = np.square(train).sum(axis=1) - 2 * test @ train.T
    nearest = np.argpartition(distances, 5, axis=1)[:, :5]
    return (np.eye(categories)[labels[nearest]].sum(axis=1) + 0.5) / (5 + 0.5 * categories)


def weak_models(images):
    """Ridge and nearest neighbours, trained on 100 images of each of ten superclasses, on the other 4,000."""
    pixels = np.random.default_rng(0).permutation(images[::2].reshape(10, 500, -1).swapaxes(0, 1))
    train = pixels[:100].reshape(1000, -1).astype(float)
    test = pixels[100:].reshape(4000, -1).astype(float)
    labels = np.tile(np.arange(10), 100)
    a, b = (model(train, labels, test, 10) for model in (ridge, neighbours))
    return Population(np.tile(np.arange(10), 400), a, b)
