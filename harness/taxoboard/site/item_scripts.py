"""Single items as the site's scripts read them, and their thumbnails."""

import io
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from taxoboard.core.arrays import Ints
from taxoboard.core.dataset import Dataset
from taxoboard.core.names import one_line
from taxoboard.generated_files import Content
from taxoboard.images import open_image
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.galleries import Gallery, choose_examples, choose_pictures
from taxoboard.publication import Publication
from taxoboard.site.data_scripts import data_file, packed, packed_categories, script

THUMBNAIL_PIXELS = 160
LONGEST_TEXT = 280
SHORT_TEXT = 60
MOST_LETTERS = 2_000_000
"""Past so many in all, texts are cut short."""


def item_scripts(site: Publication) -> dict[str, Content]:
    """The examples, galleries and thumbnails. A thumbnail is named by its item's row in the benchmark."""
    files: dict[str, Content] = {}
    pictured: Ints = np.arange(0)
    if site.examples is not None and site.find_images is not None:
        examples = choose_examples(site.examples.labels)
        files |= data_file("examples", _examples, site.examples, examples)
        pictured = np.union1d(examples, choose_pictures(site.galleries))
        paths = site.find_images(site.examples.ids.gather(pictured).to_list())
        for item, path in zip(pictured, paths, strict=True):
            files[f"thumbnails/{item}.jpg"] = partial(_thumbnail, path)

    if site.galleries and site.marking is not None:
        marking = {"identity": site.marking.identity, "corrected": list(site.marking.corrected.items())}
        files["data/marking.js"] = script("marking", marking)
    for number, gallery in site.galleries.items():
        files |= data_file(f"items-{number}", _items, gallery, pictured, MOST_LETTERS // len(site.galleries))
        for entry in gallery.scores.entries:
            place = gallery.scores.standings.places[entry.name]
            files |= data_file(f"answers-{number}-{place}", _answers, gallery, entry)
    return files


def _examples(dataset: Dataset, examples: Ints) -> dict[str, Any]:
    return {
        "ids": dataset.ids.gather(examples).to_list(),
        "labels": dataset.labels[examples].tolist(),
        "pictures": examples.tolist(),
    }


def _items(gallery: Gallery, pictured: Ints, most_letters: int) -> dict[str, Any]:
    scores = gallery.scores
    places = gallery.places
    dataset = scores.standings.key.benchmark.dataset
    items = scores.items[places]
    suspects = _positions(gallery)[scores.suspects]
    return {
        "total": len(scores.labels),
        "weakness": scores.weakness,
        "ids": dataset.ids.gather(items).to_list(),
        "texts": _texts(dataset, items, most_letters),
        "pictures": packed(np.where(np.isin(items, pictured), items, -1), "<i4"),
        "labels": packed_categories(scores.labels[places], len(dataset.categories)),
        "rivals": packed_categories(scores.rivals[places], len(dataset.categories)),
        "shareRight": packed(scores.share_right[places], "<f4"),
        "rivalShare": packed(scores.rival_share[places], "<f4"),
        "suspects": packed(suspects[suspects >= 0], "<i4"),
        "totalSuspects": len(suspects),
        # For each method with answers in turn, a bit for each item.
        "right": [packed(np.packbits(scores.is_right(entry)[places]), "u1") for entry in scores.entries],
        "starts": packed(np.append([0], scores.rows_per_item[places].cumsum()), "<i4"),
    }


def _texts(dataset: Dataset, items: Ints, most_letters: int) -> list[str] | None:
    """The items' texts. The hardest come first, and keep the most of theirs."""
    if dataset.texts is None:
        return None
    texts = dataset.texts.gather(items).fill_null("")
    letters_so_far = texts.str.len_chars().clip(upper_bound=LONGEST_TEXT).cum_sum()
    return [
        one_line(text, LONGEST_TEXT if letters <= most_letters else SHORT_TEXT)
        for text, letters in zip(texts, letters_so_far, strict=True)
    ]


def _positions(gallery: Gallery) -> Ints:
    """Where each scored item stands in the gallery, or −1."""
    positions = np.full(len(gallery.scores.labels), -1)
    positions[gallery.places] = np.arange(len(gallery.places))
    return positions


def _answers(gallery: Gallery, entry: Entry) -> dict[str, Any]:
    """Each item's answers in turn, over trials or runs; of a one-vs-rest method, also its wrong claims."""
    assert entry.answers is not None
    position = _positions(gallery)[entry.truth.distinct]
    order = np.argsort(position, kind="stable")
    shown = order[position[order] >= 0]
    payload = {
        "runs": entry.runs,
        "answers": packed_categories(entry.answers.first[shown], entry.truth.categories),
    }
    if entry.answers.votes is not None:
        rows, claimed = entry.answers.votes.T
        is_kept = (position[rows] >= 0) & (claimed != entry.truth.category[rows])
        claims = np.unique(np.column_stack([position[rows], claimed])[is_kept], axis=0)
        payload["claims"] = packed(claims, "<i4")
    return payload


def _thumbnail(path: Path) -> bytes:
    image = open_image(path)
    image.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS))
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
