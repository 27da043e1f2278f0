"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from pygames._checks import shown
from pygames.dice._die import Die
from pygames.dice._reading import table
from pygames.dice._reading.cells import Cell, Grid
from pygames.errors import BadValueError, InputError

MAX_CELLS = 2_000_000


@contextmanager
def _opening() -> Iterator[None]:
    """For calls of the libraries alone, which raise nearly anything on a damaged archive."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not use
            yield
    except MemoryError:
        raise
    except Exception as error:
        raise BadValueError(
            f"it cannot be read as an .xlsx workbook ({error!s:.200}); save it as .xlsx or CSV"
        ) from None


def _stored_rows(sheet: Any) -> list[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some writers state them wrongly
    source, rows, width = sheet.iter_rows(), list[tuple[Any, ...]](), 1
    while len(rows) * width <= MAX_CELLS:
        with _opening():
            row = next(source, None)
        if row is None:
            return rows
        rows.append(row)
        width = max(width, len(row))
    raise BadValueError(f"sheet {sheet.title} has more than the limit of {MAX_CELLS:,} cells")


def _cell(stored: Any, written: Any, is_stale: bool) -> Cell:
    value, flaw = stored.value, ""
    is_blank = value is None and stored.data_type == "n"  # and not a formula's empty text
    if written.data_type == "f" and (is_blank or (is_stale and value == 0)):
        value = written.value
        flaw = "its formula was never computed; recalculate and save the file in a spreadsheet"
    elif isinstance(value, date | time | timedelta):
        flaw = f"{value} is a date or time; format the cell as text, and type it again"
    elif isinstance(value, float):
        value = f"{value:.15g}"  # all that a spreadsheet keeps
    text = "" if value is None else " ".join(str(value).replace("_x000D_", " ").split())
    return Cell(text, f"cell {written.coordinate}", flaw)


def _grid(rows: list[tuple[Any, ...]], sheet: Any, is_stale: bool) -> Grid:
    grid = [
        [_cell(stored, sheet.cell(line, place), is_stale) for place, stored in enumerate(row, 1)]
        for line, row in enumerate(rows, 1)
    ]
    for merged in sheet.merged_cells.ranges:
        first = "" if (value := sheet[merged.coord][0][0].value) is None else str(value)
        is_word = Cell(first).is_word and first[0] != "="  # a word may span columns
        flaw = "they are merged; unmerge them, and give each face a cell"
        for cells in grid[merged.min_row - 1 + is_word : merged.max_row] if first else []:
            cells[merged.min_col - 1 : merged.min_col] = [Cell(first, f"cells {merged}", flaw)]
    return grid


def _has_dice(grid: Grid) -> bool:
    return sum(cell.value is not None or bool(cell.die) for row in grid for cell in row) > 1


def read(path: Path, layout: str | None, wanted: str | None) -> list[Die]:
    from openpyxl import load_workbook

    data = path.read_bytes()
    with _opening():
        results = load_workbook(BytesIO(data), read_only=True, data_only=True)
        archive = ZipFile(BytesIO(data))
        settings = b"".join(archive.read(part) for part in archive.namelist() if "workbook" in part)
    # Writers that compute nothing store 0 and set a flag, which openpyxl does not report.
    is_stale = bool(re.search(rb'fullCalcOnLoad="(1|true)"|calcMode="manual"', settings))
    titles = [sheet.title for sheet in results.worksheets]
    if wanted is None:
        sheets = [sheet for sheet in results.worksheets if sheet.sheet_state == "visible"]
    else:  # as in Excel, case does not count
        sheets = [sheet for sheet in results.worksheets if sheet.title.lower() == wanted.lower()]
        if not sheets:
            raise BadValueError(f"sheet must be one of {shown(titles)}, not {shown(wanted)}")
    rows = {sheet.title: _stored_rows(sheet) for sheet in sheets}
    with _opening():  # only a full load gives merged cells
        formulas = load_workbook(BytesIO(data))
    grids = {title: _grid(rows[title], formulas[title], is_stale) for title in rows}
    found = [title for title in grids if _has_dice(grids[title])]
    if len(found) > 1:
        raise BadValueError(f"it has dice on several sheets, {shown(found)}: pass sheet (--sheet)")
    if (title := next(iter(found or grids), None)) is None:
        return []
    try:
        return table.read(grids[title], layout)
    except InputError as error:
        raise BadValueError(f"sheet {title}, {error}") from None
