"""Sets of dice, as people save them. Each kind of file has a module; tables share table.py."""

from pygames._checks import PathLike, file_path, one_of
from pygames._files import read_text
from pygames.dice._die import MAX_DICE, Die
from pygames.dice._reading import json_file, text_file, workbook
from pygames.errors import BadValueError

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read(path: PathLike, *, layout: str | None = None) -> list[Die]:
    """The dice in a text, CSV, JSON or Excel file, with their names.

    A table has one die a row, unless its first row holds names and no column does. `layout`,
    "rows" or "columns", settles a table that could be read both ways.
    """
    file = file_path("path", path)
    if layout is not None:
        one_of("layout", layout, ("rows", "columns"))
    signature = b""
    if file.is_file():  # a pipe can be read only once
        with file.open("rb") as stream:
            signature = stream.read(4)
    text = "" if signature in (ZIP, OLD_EXCEL) else read_text(file)
    try:
        if signature in (ZIP, OLD_EXCEL):
            dice = workbook.read(file, layout)
        else:
            dice = json_file.read(text, file.suffix.lower() == ".json") or text_file.read(
                text, layout
            )
        if not dice:
            raise BadValueError("it holds no dice")
        if len(dice) > MAX_DICE:
            raise BadValueError(f"it holds more than the limit of {MAX_DICE:,} dice")
    except ValueError as error:
        raise BadValueError(f"{file}: {error}") from None
    return dice
