"""Sets of dice, as people save them. Each kind of file has a module; tables share table.py."""

import unicodedata

from pygames._checks import PathLike, file_path, one_of, shown
from pygames._files import read_text
from pygames.dice._die import MAX_DICE, Die
from pygames.dice._reading import json_file, text_file, workbook
from pygames.dice._reading.cells import COUNT, TOTAL, Cell
from pygames.errors import BadTypeError, BadValueError, InputError

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def _tidy(name: str | None) -> str | None:
    return name and unicodedata.normalize("NFC", " ".join(name.split()))


def _refuse_summaries(dice: list[Die]) -> None:
    """Max may be a player, unless its highest face is the others' highest, as a maximum's is."""
    ends = [sorted(end(die.counts) for die in dice) for end in (min, max)]
    for place, die in enumerate(dice, 1):
        name = Cell(die.name or "", f"die {place}")
        is_min = name.says("min(imum)?") and ends[0][:2] == [min(die.counts)] * 2
        is_max = name.says("max(imum)?") and ends[1][-2:] == [max(die.counts)] * 2
        if is_min or is_max or name.says(f"{TOTAL}|{COUNT}"):
            raise name.doubt(
                "may be a die, or sum up the others: if so, delete it", "rows", "columns"
            )


def read(path: PathLike, *, layout: str | None = None, sheet: str | None = None) -> list[Die]:
    """Read the dice in a text, CSV, JSON or Excel file.

    A table has one die a row, unless its first row holds names and no column does.
    Titles, headers and true totals are passed over. A number that may be a face, a count, an
    index or part of a name is refused, with its cell and the `layout` that settles it.

    Parameters
    ----------
    path : str or path-like
        The file: a die a line, as `parse` takes it; JSON; or a table, in text or .xlsx.
    layout : {"rows", "columns", "counts"}, optional
        A die a row or a die a column, with each number in doubt a face; or a table of how
        often each value comes up, in counts, weights or per cents, with the values down its
        first column or along its first row.
    sheet : str, optional
        The name of a workbook's sheet. By default, the only visible one with dice.

    Returns
    -------
    list of Die
        In the file's order, with the names that it gives.

    Raises
    ------
    ValueError
        If the file holds no dice or over 20,000, is ambiguous or cannot be understood, or
        `layout` or `sheet` is unknown.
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
        one_of("layout", layout, ("rows", "columns", "counts"))
    if sheet is not None and not isinstance(sheet, str):
        raise BadTypeError(f"sheet must be a sheet's name, not {shown(sheet)}")
    is_workbook = False
    if file.is_file():  # a pipe can be read only once
        with file.open("rb") as stream:
            is_workbook = stream.read(4) in (ZIP, OLD_EXCEL)
    text = "" if is_workbook else read_text(file)
    try:
        if is_workbook:
            dice = workbook.read(file, layout, sheet)
        elif sheet is not None:
            raise BadValueError(f"it is not a workbook, so it has no sheet {shown(sheet)}")
        elif (parsed := json_file.read(text, file.suffix.lower() == ".json", layout)) is not None:
            dice = parsed
        else:
            dice = text_file.read(unicodedata.normalize("NFC", text), layout)
        if not dice:
            raise BadValueError("it holds no dice")
        if len(dice) > MAX_DICE:
            raise BadValueError(f"it holds more than the limit of {MAX_DICE:,} dice")
        if layout is None:
            _refuse_summaries(dice)
    except InputError as error:
        raise BadValueError(f"{file}: {error}") from None
    return [Die(die, _tidy(die.name)) for die in dice]
