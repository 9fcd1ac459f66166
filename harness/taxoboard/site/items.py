"""Single items as the site's scripts read them, and their thumbnails."""

import io
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from taxoboard.core.arrays import Ints
from taxoboard.core.names import one_line
from taxoboard.leaderboard.entries import Entry
from taxoboard.leaderboard.examples import Gallery, choose_examples, choose_galleries, choose_pictures
from taxoboard.leaderboard.ranking import Ranking
from taxoboard.leaderboard.scope import Scope
from taxoboard.publishing import Content
from taxoboard.site.scripts import data_file, packed, packed_categories

THUMBNAIL_PIXELS = 160
LONGEST_TEXT = 280
MOST_LETTERS = 2_000_000


class SiteItems:
    """A thumbnail is named by its item's row in the benchmark's list."""

    def __init__(self, ranking: Ranking, scope: Scope) -> None:
        self.dataset, self.images = ranking.benchmark.dataset, scope.images
        self.galleries = choose_galleries(ranking) if scope.items else {}
        self.examples = choose_examples(ranking) if scope.images else np.arange(0)
        self.pictures = np.union1d(
            self.examples, choose_pictures(self.galleries) if scope.images else self.examples
        )

    def summary(self) -> dict[str, Any]:
        """What every page knows."""
        return {"galleries": list(self.galleries), "hasPictures": self.images is not None}

    def files(self) -> dict[str, Content]:
        paths = self.images(self.dataset.ids.gather(self.pictures).to_list()) if self.images else []
        files: dict[str, Content] = {
            f"thumbnails/{item}.jpg": partial(_thumbnail, path)
            for item, path in zip(self.pictures, paths, strict=True)
        }
        if self.images:
            files |= data_file("examples", self._examples)
        for number, gallery in self.galleries.items():
            files |= data_file(f"items-{number}", self._items, gallery)
            for entry in gallery.scores.entries:
                place = gallery.scores.standings.entries.index(entry)
                files |= data_file(f"answers-{number}-{place}", _answers, gallery, entry)
        return files

    def _examples(self) -> dict[str, Any]:
        ids, labels = self.dataset.ids.gather(self.examples), self.dataset.labels[self.examples]
        return {"ids": ids.to_list(), "labels": labels.tolist(), "pictures": self.examples.tolist()}

    def _items(self, gallery: Gallery) -> dict[str, Any]:
        scores, places = gallery.scores, gallery.places
        numbers, size = scores.numbers[places], len(self.dataset.categories)
        suspects = _position(gallery)[scores.suspects]
        return {
            "total": len(scores.labels),
            "weakness": scores.weakness,
            "ids": self.dataset.ids.gather(numbers).to_list(),
            "texts": self._texts(numbers),
            "pictures": packed(np.where(np.isin(numbers, self.pictures), numbers, -1), "<i4"),
            "labels": packed_categories(scores.labels[places], size),
            "rivals": packed_categories(scores.rivals[places], size),
            "shareRight": packed(scores.share_right[places], "<f4"),
            "rivalShare": packed(scores.rival_share[places], "<f4"),
            "suspects": packed(suspects[suspects >= 0], "<i4"),
            "totalSuspects": len(suspects),
            "starts": packed(np.r_[0, np.bincount(scores.truth.distinct)[places].cumsum()], "<i4"),
        }

    def _texts(self, numbers: Ints) -> list[str] | None:
        if self.dataset.texts is None:
            return None
        # The hardest come first, and keep the most of their text.
        texts, room = self.dataset.texts.gather(numbers).fill_null(""), MOST_LETTERS // len(self.galleries)
        spent = texts.str.len_chars().clip(upper_bound=LONGEST_TEXT).cum_sum()
        pairs = zip(texts, spent, strict=True)
        return [one_line(text, LONGEST_TEXT if so_far <= room else 60) for text, so_far in pairs]


def _position(gallery: Gallery) -> Ints:
    """Where each scored item stands in the gallery, or −1."""
    position = np.full(len(gallery.scores.labels), -1)
    position[gallery.places] = np.arange(len(gallery.places))
    return position


def _answers(gallery: Gallery, entry: Entry) -> dict[str, Any]:
    """Each item's answers in turn, over trials or runs; of a one-vs-rest method, also its wrong claims."""
    assert entry.answers is not None
    item, size = _position(gallery)[entry.truth.distinct], entry.truth.categories
    order = np.argsort(item, kind="stable")
    payload = {
        "runs": entry.runs,
        "answers": packed_categories(entry.answers.first[order[item[order] >= 0]], size),
    }
    if entry.answers.votes is not None:
        rows, claimed = entry.answers.votes.T
        is_kept = (item[rows] >= 0) & (claimed != entry.truth.category[rows])
        claims = np.unique(np.column_stack([item[rows], claimed])[is_kept], axis=0)
        payload["claims"] = packed(claims, "<i4")
    return payload


def _thumbnail(path: Path) -> bytes:
    from taxoboard.images import open_image

    image, buffer = open_image(path), io.BytesIO()
    image.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS))
    image.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
