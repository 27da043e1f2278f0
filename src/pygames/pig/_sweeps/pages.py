"""Reads the rows in an SQLite file page by page, trusting none of the links between pages.

SQLite stops at the first fault in a tree, and Python has no binding of its recovery extension.
The layout is that of https://sqlite.org/fileformat2.html, sections 1.6 and 2.1.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

INDEX_INTERIOR, INDEX_LEAF, TABLE_LEAF = 2, 10, 13
FILE_HEADER_BYTES = 100
FLOAT = 7
_CONSTANTS = {0: None, 8: 0, 9: 1}
_NUMBER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, FLOAT: 8}


class Record(NamedTuple):
    rowid: int | None  # None in an index, or in a table WITHOUT ROWID
    values: list[Any]


def page_size(image: bytes) -> int:
    size = int.from_bytes(image[16:18])
    return 65536 if size == 1 else size


def records_by_page(image: bytes) -> Iterator[list[Record]]:
    """For each page, the records that can be decoded, in their order. Any may still be wrong."""
    size = page_size(image)
    for start in range(0, len(image), size):
        header = start or FILE_HEADER_BYTES
        kind = image[header]
        if kind not in (INDEX_INTERIOR, INDEX_LEAF, TABLE_LEAF):
            continue
        count = min(int.from_bytes(image[header + 3 : header + 5]), size // 4)
        pointers = header + (12 if kind == INDEX_INTERIOR else 8)
        records = []
        for pointer in range(pointers, pointers + 2 * count, 2):
            with suppress(LookupError, UnicodeDecodeError, struct.error):
                (offset,) = struct.unpack_from(">H", image, pointer)
                records.append(_record(image, start + offset, kind, size))
        yield records


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and where it ends."""
    number = 0
    for end in range(at + 1, at + 9):
        number = number << 7 | data[end - 1] & 0x7F
        if data[end - 1] < 0x80:
            return number, end
    return number << 8 | data[at + 8], at + 9


def _record(image: bytes, at: int, kind: int, size: int) -> Record:
    length, at = _varint(image, at + 4 if kind == INDEX_INTERIOR else at)
    rowid, at = _varint(image, at) if kind == TABLE_LEAF else (None, at)
    if length > len(image):
        raise IndexError(length)
    most = size - 35 if kind == TABLE_LEAF else (size - 12) * 64 // 255 - 23
    least = (size - 12) * 32 // 255 - 23
    local = length if length <= most else least + (length - least) % (size - 4)
    local = local if local <= most else least
    parts, link = [image[at : at + local]], at + local
    for _ in range(local, length, size - 4):  # the rest is in a chain of overflow pages
        link = (struct.unpack_from(">I", image, link)[0] - 1) * size
        parts.append(image[link + 4 : link + size])
    return Record(rowid, list(_values(b"".join(parts)[:length])))


def _values(payload: bytes) -> Iterator[Any]:
    header_end, at = _varint(payload, 0)
    body = header_end
    while at < header_end:
        serial, at = _varint(payload, at)
        if serial in _CONSTANTS:
            yield _CONSTANTS[serial]
            continue
        length = (serial - 12) // 2 if serial >= 12 else _NUMBER_BYTES[serial]
        data, body = payload[body : body + length], body + length
        if serial >= 12:
            yield data.decode() if serial % 2 else data
        elif serial == FLOAT:
            yield struct.unpack(">d", data)[0]
        else:
            yield int.from_bytes(data, signed=True)
    if body != len(payload):
        raise IndexError(body)
