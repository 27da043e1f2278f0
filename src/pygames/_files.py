"""Reading users' text, and the envelope of our JSON formats."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pygames.errors import BadValueError, NewerFormatError
from pygames.files import replacing

MAX_TEXT_BYTES = 64 * 2**20
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def check_version(path: Path, version: int, known: int) -> None:
    if version > known:
        raise NewerFormatError(
            f"{path} has format version {version}, and this pygames reads up to {known}: "
            "to open it, upgrade with 'pip install .' in a newer source folder "
            "(the pygames on PyPI is an unrelated project)"
        )


def _read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise BadValueError(f"{path} is larger than the limit of {MAX_TEXT_BYTES // 2**20} MB")
    return data


def read_text(path: Path) -> str:
    """A file's text, with plain line ends and spaces, from any encoding that people save in."""
    import chardet

    data = _read_bytes(path)
    encoding = chardet.detect(
        data, include_encodings=ENCODINGS, no_match_encoding=None, max_bytes=MAX_TEXT_BYTES
    )["encoding"]
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise BadValueError(
            f"{path} is not a text file in UTF-8, UTF-16 or Windows-1252, or has control characters"
        )
    return text.rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def write_document(path: Path, kind: str, version: int, content: dict[str, Any]) -> None:
    document = {"format": kind, "version": version, **content}
    with replacing(path) as file:
        file.write(json.dumps(document, allow_nan=False).encode() + b"\n")


@contextmanager
def read_document(path: Path, kind: str, known_version: int) -> Iterator[dict[str, Any]]:
    """The file's content. What goes wrong in the block is reported as damage to the file."""
    data = _read_bytes(path)
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise BadValueError(f"{path} is not a {kind} file: its JSON is broken ({error})") from None
    if not isinstance(document, dict) or document.get("format") != kind:
        raise BadValueError(f"{path} is not a {kind} file")
    version = document.get("version")
    if isinstance(version, float) and version.is_integer():
        version = int(version)
    if type(version) is not int or version < 1:
        raise BadValueError(f"{path} has no valid format version")
    check_version(path, version, known_version)
    try:
        yield document
    except KeyError as missing:
        raise BadValueError(f"{path} is damaged: it has no {missing}") from None
    except (TypeError, ValueError) as error:
        raise BadValueError(f"{path} is damaged: {error}") from None
