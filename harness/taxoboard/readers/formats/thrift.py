"""Thrift's compact protocol, as far as a Parquet file's footer uses it."""

import io
import struct
from typing import Any

TRUE = 1
FALSE = 2
BYTE = 3
DOUBLE = 7
BINARY = 8
LIST = 9
STRUCT = 12

LONG_LIST = 15
"""In place of a list's length, this says that the length follows."""


def read_struct(stream: io.BytesIO) -> dict[int, Any]:
    """A struct's fields by their numbers."""
    fields = {}
    number = 0
    while header := _read_byte(stream):
        step, kind = divmod(header, 16)
        number = number + step if step else _read_integer(stream)
        # A boolean field has its value in its header.
        fields[number] = kind == TRUE if kind in (TRUE, FALSE) else _read_value(stream, kind)
    return fields


def _read_value(stream: io.BytesIO, kind: int) -> Any:
    if kind == STRUCT:
        return read_struct(stream)
    if kind == LIST:
        length, member_kind = divmod(_read_byte(stream), 16)
        if length == LONG_LIST:
            length = _read_varint(stream)
        return [_read_value(stream, member_kind) for _ in range(length)]
    if kind in (TRUE, FALSE, BYTE):
        return _read_byte(stream)
    if kind == DOUBLE:
        return struct.unpack("<d", stream.read(8))[0]
    if kind == BINARY:
        return stream.read(_read_varint(stream))
    return _read_integer(stream)


def _read_byte(stream: io.BytesIO) -> int:
    return stream.read(1)[0]


def _read_integer(stream: io.BytesIO) -> int:
    """An integer that is not negative, as counts and sizes are. Its lowest bit is its sign."""
    return _read_varint(stream) >> 1


def _read_varint(stream: io.BytesIO) -> int:
    """A number of up to 64 bits, seven to a byte. The eighth says that another byte follows."""
    value = 0
    for shift in range(0, 70, 7):
        continues, bits = divmod(_read_byte(stream), 128)
        value |= bits << shift
        if not continues:
            break
    return value
