"""Reads several methods side by side. Parsing, hashing and packing all release the interpreter's lock."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

MOST_AT_ONCE = 2
"""Methods read at one time. Each holds its whole file in memory."""


@contextmanager
def reading_pool() -> Iterator[ThreadPoolExecutor]:
    """A pool that drops its waiting work when the block is left, so that Ctrl-C does not wait for it."""
    pool = ThreadPoolExecutor(MOST_AT_ONCE)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
