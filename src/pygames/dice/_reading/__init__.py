"""Sets of dice, as people save them. Each kind of file has a module; tables share table.py."""

from pygames._checks import PathLike, file_path, one_of
from pygames._files import read_text
from pygames.dice._die import MAX_DICE, Die
from pygames.dice._reading import json_file, text_file, workbook
from pygames.errors import BadValueError, InputError

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read(path: PathLike, *, layout: str | None = None) -> list[Die]:
    """Read the dice in a text, CSV, JSON or Excel file.

    A table has one die a row, unless its first row holds names and no column does.

    Parameters
    ----------
    path : str or path-like
        The file: a die a line, as `parse` takes it; JSON; or a table, in text or .xlsx.
    layout : {"rows", "columns"}, optional
        How the dice lie in a table that could be read both ways.

    Returns
    -------
    list of Die
        In the file's order, with the names that it gives.

    Raises
    ------
    ValueError
        If the file holds no dice or over 20,000, is ambiguous or cannot be understood, or
        `layout` is unknown.
    TypeError
        If `path` is not a path.
    OSError
        If the file cannot be opened.

    Examples
    --------
    >>> with open("dice.json", "w") as file:
    ...     print('{"Red": [2, 4, 9], "Blue": [1, 6, 8]}', file=file)
    >>> read("dice.json")
    [Die(faces=(2, 4, 9), name='Red'), Die(faces=(1, 6, 8), name='Blue')]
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
    except InputError as error:
        raise BadValueError(f"{file}: {error}") from None
    return dice
