"""Fills the feature cache ahead of the splits, so that no two of them describe the same image."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

from taxoboard.methods.features.cache import BATCH_SIZE, Descriptor, FeatureCache
from taxoboard.methods.run.progress import Reporter
from taxoboard.methods.run.workers import Workers

_IMAGES_PER_TASK = 4 * BATCH_SIZE


def describe_missing(
    descriptors: Sequence[Descriptor],
    digests: Mapping[Path, str],
    cache: FeatureCache,
    workers: Workers,
    reporter: Reporter,
) -> None:
    """Describe those images, given with their content digests, that the cache lacks."""
    distinct = {digest: image for image, digest in digests.items()}
    for descriptor in descriptors:
        held = cache.holds(descriptor)
        missing = [image for digest, image in distinct.items() if digest not in held]
        if not missing:
            continue
        tasks = [
            missing[start : start + _IMAGES_PER_TASK] for start in range(0, len(missing), _IMAGES_PER_TASK)
        ]
        stage = f"{type(descriptor).__name__} features"
        with reporter.counting(stage, len(distinct) - len(missing), len(distinct)) as advance:
            for described in workers.map(functools.partial(_describe, cache, descriptor), tasks):
                advance(described)


def _describe(cache: FeatureCache, descriptor: Descriptor, images: Sequence[Path]) -> int:
    return len(cache.load(descriptor, images))
