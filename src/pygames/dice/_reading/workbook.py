"""Excel workbooks."""

import warnings
from pathlib import Path

from pygames.dice._die import Die
from pygames.dice._reading import table
from pygames.errors import BadValueError, InputError

MAX_CELLS = 2_000_000


def _sheets(path: Path) -> dict[str, list[table.Row]]:
    from openpyxl import load_workbook

    sheets: dict[str, list[table.Row]] = {}
    cells_read = 0
    with path.open("rb") as one, path.open("rb") as two:
        results = load_workbook(one, read_only=True, data_only=True)
        formulas = load_workbook(two, read_only=True)
        for sheet, source in zip(results.worksheets, formulas.worksheets, strict=True):
            if sheet.sheet_state != "visible":
                continue
            rows = sheets[sheet.title] = []
            for view in (sheet, source):
                view.reset_dimensions()  # some writers state them wrongly
            for line, pair in enumerate(zip(sheet.values, source.values, strict=True), 1):
                # A formula that was never calculated shows as itself, not as a missing face.
                values = [
                    formula if value is None else value
                    for value, formula in zip(*pair, strict=True)
                ]
                rows.append(
                    table.Row(
                        line, ["" if value is None else str(value).strip() for value in values]
                    )
                )
                if (cells_read := cells_read + len(values) + 1) > MAX_CELLS:
                    raise BadValueError(f"it has more than the limit of {MAX_CELLS:,} cells")
    return sheets


def read(path: Path, layout: str | None) -> list[Die]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not use
            sheets = _sheets(path)
    except Exception as error:  # a damaged archive can raise nearly anything
        raise BadValueError(
            f"it cannot be read as an .xlsx workbook ({error!s:.200}); save it as .xlsx or CSV"
        ) from None
    tables = {title: rows for title, rows in sheets.items() if table.looks_like_dice(rows)}
    if len(tables) > 1:
        raise BadValueError(
            f"it has dice on several sheets ({', '.join(tables)}); save one as a file of its own"
        )
    for title, rows in (tables or sheets).items():
        try:
            return table.read(rows, layout)
        except InputError as error:
            raise BadValueError(f"sheet {title}, {error}") from None
    return []
