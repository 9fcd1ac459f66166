"""Looks over the elements of a MATLAB file before SciPy reads it, which trusts their sizes and types."""

import struct
import zlib
from collections.abc import Iterator

from taxoboard.readers import limits

HEADER_BYTES = 128
TAG_BYTES = 8
"""Before each element stand its type and its size."""

# The types of elements, and the classes of arrays, as MathWorks' "MAT-File Format" numbers them.
ARRAY = 14
COMPRESSED = 15
PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
PLAIN_CLASSES = range(4, 16)
SPARSE_CLASS = 5
IS_COMPLEX = 0x800


def check_elements(data: bytes, needed: int) -> None:
    """Refuse a file that unpacks to too much, or whose damage would crash SciPy."""
    if 0 in data[:4]:  # version 4, which has no elements
        return
    byte_order = "<" if data[:HEADER_BYTES].endswith(b"IM") else ">"
    offset = HEADER_BYTES
    unpacked = 0
    while offset + TAG_BYTES <= len(data):
        kind, size = struct.unpack_from(f"{byte_order}II", data, offset)
        offset += TAG_BYTES
        content = memoryview(data)[offset : offset + size]
        if kind == ARRAY:
            _check_array(content, byte_order)
        elif kind == COMPRESSED:  # here a checksum shows any damage
            for block in _unpacked_blocks(content):
                unpacked += len(block)
                limits.check_swelling(len(data), unpacked, needed)
        offset += size


def _unpacked_blocks(content: memoryview) -> Iterator[bytes]:
    """A block at a time, since no size is declared."""
    stream = zlib.decompressobj()
    packed = bytes(content)
    while packed and not stream.eof:
        yield stream.decompress(packed, 4 * limits.MB)
        packed = stream.unconsumed_tail


def _check_array(content: memoryview, byte_order: str) -> None:
    """Raise unless an array has the parts that its flags promise, each of a known type."""
    if not content:
        return
    (flags,) = struct.unpack_from(f"{byte_order}I", content, TAG_BYTES)
    parts = list(_elements(content[2 * TAG_BYTES :], byte_order))
    array_class = flags & 0xFF
    if array_class not in PLAIN_CLASSES:
        for kind, part in parts:
            if kind == ARRAY:
                _check_array(part, byte_order)
        return
    promised = 3  # its shape, name and values
    if array_class == SPARSE_CLASS:
        promised += 2  # their rows and columns
    if flags & IS_COMPLEX:
        promised += 1
    is_whole = len(parts) >= promised and all(kind in PLAIN_TYPES for kind, _ in parts)
    if not is_whole or len(parts[0][1]) < 4:  # a shape has at least one number
        raise ValueError("one of its arrays is damaged")


def _elements(content: memoryview, byte_order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and the content of each element within an array."""
    offset = 0
    while offset + TAG_BYTES <= len(content):
        kind, size = struct.unpack_from(f"{byte_order}II", content, offset)
        offset += TAG_BYTES
        if kind > 0xFFFF:  # a small one, whose size and content lie in its tag
            yield kind & 0xFFFF, content[offset - 4 : offset][: kind >> 16]
        else:
            yield kind, content[offset : offset + size]
            offset += size + -size % TAG_BYTES
