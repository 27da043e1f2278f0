"""The tables of each version of the results file, as docs/formats.md describes them for users.

What a release wrote is fixed for good, so nothing here may follow `Settings` or `Game`. A field
that has no column needs a new version.
"""

from typing import NamedTuple

APPLICATION_ID = int.from_bytes(b"PIGS")
FORMAT_VERSION = 2


class Column(NamedTuple):
    """A column of the cells table."""

    name: str
    type: str
    is_json: bool = False
    may_be_null: bool = False
    implied: str | None = None  # its value in a file from before the column


CELLS_1 = (
    Column("population", "INTEGER"),
    Column("generations", "INTEGER"),
    Column("parents", "INTEGER"),
    Column("mutation_rate", "REAL"),
    Column("mutation_scale", "REAL"),
    Column("features", "TEXT", is_json=True),
    Column("units", "INTEGER"),
    Column("objective", "TEXT"),
    Column("target", "INTEGER"),
    Column("faces", "TEXT", is_json=True),
)
FIELDS_ADDED_IN_2 = (
    Column("selection", "TEXT", implied="truncation"),
    Column("crossover", "TEXT", implied="line"),
    Column("mutation", "TEXT", implied="ladder"),
    Column("opponent", "TEXT", may_be_null=True),
    Column("budget", "INTEGER", may_be_null=True),
    Column("patience", "INTEGER", may_be_null=True),
    Column("stop_at", "REAL", may_be_null=True),
    Column("frequencies", "TEXT", is_json=True, may_be_null=True),
)
CELLS_2 = (*CELLS_1, Column("ga_version", "INTEGER"), *FIELDS_ADDED_IN_2)

CELLS = CELLS_2
CELL_NAMES = ", ".join(column.name for column in CELLS)


def _comparable(column: Column, term: str) -> str:
    """To both UNIQUE and =, a NULL differs from a NULL. An empty blob equals only itself."""
    return f"ifnull({term}, x'')" if column.may_be_null else term


SAME_CELL = " AND ".join(
    f"{_comparable(column, column.name)} = {_comparable(column, '?')}" for column in CELLS
)

_IMPLIED_IN_1 = ", ".join(
    f"{'NULL' if column.implied is None else repr(column.implied)} AS {column.name}"
    for column in FIELDS_ADDED_IN_2
)
# For each version, what to select from to see its cells with the current columns.
CELLS_TABLE = {
    1: f"(SELECT *, (SELECT ga_version FROM sweep) AS ga_version, {_IMPLIED_IN_1} FROM cells)",
    2: "cells",
}

_DECLARED = ", ".join(
    f"{column.name} {column.type}{'' if column.may_be_null else ' NOT NULL'}" for column in CELLS
)
_KEY = ", ".join(_comparable(column, column.name) for column in CELLS)
_CREATE_CELLS = (
    f"CREATE TABLE cells (id INTEGER PRIMARY KEY, {_DECLARED})",
    f"CREATE UNIQUE INDEX each_cell_once ON cells ({_KEY})",
)
_CREATE_RUNS = """CREATE TABLE runs (
    cell INTEGER NOT NULL REFERENCES cells, seed INTEGER NOT NULL,
    fitness REAL NOT NULL, weights BLOB NOT NULL,
    evaluations INTEGER NOT NULL, cache_hits INTEGER NOT NULL, seconds REAL NOT NULL,
    curve BLOB NOT NULL, package_version TEXT NOT NULL,
    PRIMARY KEY (cell, seed)
) WITHOUT ROWID"""
_ADD_CHECKSUM = "ALTER TABLE runs ADD COLUMN checksum INTEGER"

# For each version, the statements that make it the current one. An empty file has version 0.
UPGRADES = {
    0: (
        f"PRAGMA application_id = {APPLICATION_ID}",
        *_CREATE_CELLS,
        _CREATE_RUNS,
        _ADD_CHECKSUM,
        f"PRAGMA user_version = {FORMAT_VERSION}",
    ),
    # SQLite cannot alter a UNIQUE constraint, so the cells move out and back. The runs stay put.
    1: (
        f"CREATE TABLE moving_cells AS SELECT id, {CELL_NAMES} FROM {CELLS_TABLE[1]}",
        "DROP TABLE cells",
        *_CREATE_CELLS,
        "INSERT INTO cells SELECT * FROM moving_cells",
        "DROP TABLE moving_cells",
        "DROP TABLE sweep",
        _ADD_CHECKSUM,
        f"PRAGMA user_version = {FORMAT_VERSION}",
    ),
    2: (),
}
