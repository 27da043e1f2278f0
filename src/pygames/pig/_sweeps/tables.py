"""The queries on a results file, whose tables are in formats.py. Each runs in a transaction."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from pygames._checks import shown
from pygames.errors import BadValueError, NewerFormatError
from pygames.pig._sweeps import formats
from pygames.pig._sweeps.cell import Cell
from pygames.pig._sweeps.runs import Finished, Run, cell_checksum

Contents = Iterator[tuple[Cell, Iterator[Run]]]

_RUN_NAMES = ", ".join(Run._fields)
_INSERT_RUN = (
    f"INSERT OR IGNORE INTO runs (cell, {_RUN_NAMES}, checksum) "
    f"VALUES (?, {'?, ' * len(Run._fields)}?)"
)
_INSERT_CELL = (
    f"INSERT OR IGNORE INTO cells ({formats.CELL_NAMES}) "
    f"VALUES ({', '.join('?' * len(formats.CELLS))})"
)


def version(database: sqlite3.Connection) -> int:
    """Asked in each transaction: a sweep may upgrade the file between two of a reader's."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def is_empty(database: sqlite3.Connection) -> bool:
    return not database.execute("PRAGMA application_id").fetchone()[0]


def upgrade(database: sqlite3.Connection) -> None:
    old = version(database)
    for statement in formats.UPGRADES[old]:
        database.execute(statement)
    if old == 1:
        write_checksums(database)


def write_checksums(database: sqlite3.Connection) -> None:
    for cell_id, *row in _cell_rows(database):
        of_cell, runs = cell_checksum(row), _runs(database, cell_id, "NULL")
        database.executemany(
            "UPDATE runs SET checksum = ? WHERE cell = ? AND seed = ?",
            ((run.checksum(of_cell), cell_id, run.seed) for run, _ in runs),
        )


def insert(database: sqlite3.Connection, finished: Finished) -> None:
    upgrade(database)
    find = f"SELECT id, {formats.CELL_NAMES} FROM cells WHERE {formats.SAME_CELL}"
    for cell, runs in groupby(finished, itemgetter(0)):
        database.execute(_INSERT_CELL, cell.row())
        cell_id, *row = database.execute(find, cell.row()).fetchone()
        of_cell = cell_checksum(row)
        database.executemany(
            _INSERT_RUN, ((cell_id, *run, run.checksum(of_cell)) for _, run in runs)
        )


def cell_ids(database: sqlite3.Connection) -> dict[Cell, int]:
    return {Cell.from_row(row): cell_id for cell_id, *row in _cell_rows(database)}


def seeds_between(database: sqlite3.Connection, cell_id: int, first: int, last: int) -> set[int]:
    query = "SELECT seed FROM runs WHERE cell = ? AND seed BETWEEN ? AND ?"
    return {seed for (seed,) in database.execute(query, (cell_id, first, last))}


def _cell_rows(database: sqlite3.Connection) -> list[Any]:
    """In the order of their values, which does not depend on the file's history."""
    names, table = formats.CELL_NAMES, formats.CELLS_TABLE[version(database)]
    return database.execute(f"SELECT id, {names} FROM {table} ORDER BY {names}").fetchall()


def _runs(database: sqlite3.Connection, cell_id: int, checksum: str) -> Iterator[tuple[Run, Any]]:
    query = f"SELECT {_RUN_NAMES}, {checksum} FROM runs WHERE cell = ? ORDER BY seed"
    return ((Run._make(row[:-1]), row[-1]) for row in database.execute(query, [cell_id]))


def contents(database: sqlite3.Connection) -> Contents:
    """Each cell with its runs, to be taken in turn. The first sign of damage is an error."""
    if is_empty(database):
        return
    if (number := version(database)) > formats.FORMAT_VERSION:
        raise NewerFormatError(f"has format version {number}, from a later pygames")
    if number < 1:
        raise BadValueError(f"there is no format version {number}")
    (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise BadValueError(verdict.removeprefix("*** in database main ***"))
    (unread,) = database.execute("SELECT count(*) FROM runs").fetchone()

    def checked(cell_id: int, cell: Cell, of_cell: int) -> Iterator[Run]:
        nonlocal unread
        last_seed = -1
        for run, stored in _runs(database, cell_id, "NULL" if number == 1 else "checksum"):
            is_sound = (
                run.is_possible(cell.settings) if number == 1 else run.has_checksum(stored, of_cell)
            )
            if not is_sound or run.seed <= last_seed:
                raise BadValueError(f"the run with seed {shown(run.seed)} is not as it was written")
            unread, last_seed = unread - 1, run.seed
            yield run

    for cell_id, *row in _cell_rows(database):
        of_cell = cell_checksum(row)
        try:
            cell = Cell.from_row(row)
        except NewerFormatError:
            runs = _runs(database, cell_id, "checksum")
            if any(run.has_checksum(stored, of_cell) for run, stored in runs):
                raise
            raise BadValueError(f"cell {cell_id} is not as it was written") from None
        yield cell, checked(cell_id, cell, of_cell)
    if unread:
        raise BadValueError("it has runs of no setting")
