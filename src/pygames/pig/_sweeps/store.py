"""Reads and writes a results file, whose tables are in formats.py."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from pygames._files import check_version
from pygames.errors import BadValueError, InputError, NewerFormatError
from pygames.pig._sweeps import formats
from pygames.pig._sweeps.cell import Cell

T = TypeVar("T")

BUSY_SECONDS = 600
SEEDS_A_QUERY = 4096

CURVE = np.dtype([("generation", "<u4"), ("best", "<f8")])
WEIGHT = np.dtype("<f8")

# Closing any handle on a file drops all of the process's POSIX locks on it, so no thread may
# read the header while another is inside a transaction.
_one_at_a_time = threading.RLock()


class Run(NamedTuple):
    """A row of the runs table, less its cell."""

    seed: int
    fitness: float
    weights: bytes
    evaluations: int
    cache_hits: int
    seconds: float
    curve: bytes
    package_version: str


Finished = list[tuple[Cell, Run]]


def check_format(path: Path) -> None:
    """Refuse another program's file by its header, since SQLite may alter a file that it opens."""
    with _one_at_a_time, path.open("rb") as file:
        header = file.read(100)
    if not header:
        return
    if (
        not header.startswith(b"SQLite format 3\0")
        or int.from_bytes(header[68:72]) != formats.APPLICATION_ID
    ):
        raise BadValueError(f"{path} is not a pygames sweep file; it was left untouched")
    check_version(path, int.from_bytes(header[60:64]), formats.FORMAT_VERSION)


class Store:
    """An open results file. Every transaction is short, so readers and the writer take turns."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._connection = path, connection

    def transact(
        self, action: Callable[[sqlite3.Connection], T], patience: float = BUSY_SECONDS
    ) -> T:
        # SQLite's own wait for a lock is deaf to Ctrl-C, so it is kept short and repeated.
        deadline = time.monotonic() + patience
        while True:
            try:
                with _one_at_a_time, self._connection:
                    self._connection.execute("BEGIN")
                    return action(self._connection)
            except sqlite3.DatabaseError as error:
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
                if code == sqlite3.SQLITE_BUSY and time.monotonic() < deadline:
                    continue
                if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                    raise BadValueError(f"{self._path} is damaged: {error!s:.200}") from None
                raise OSError(f"{self._path}: {error}; the runs already stored are kept") from None
            except NewerFormatError as error:
                raise NewerFormatError(f"{self._path} {error}") from None
            except (InputError, UnicodeDecodeError) as error:  # SQLite quotes a damaged schema
                raise BadValueError(f"{self._path} is damaged: {error!s:.200}") from None

    def ids(self, cells: Sequence[Cell]) -> list[int | None]:
        """The id of each cell, or None for one that the file lacks."""
        return self.transact(lambda database: [_find(database, cell) for cell in cells])

    def missing(self, cell_id: int | None, seeds: Sequence[int]) -> Iterator[int]:
        """Those of the ascending seeds that have no run yet, found a few thousand at a time."""
        for start in range(0, len(seeds), SEEDS_A_QUERY):
            wanted = seeds[start : start + SEEDS_A_QUERY]
            stored = () if cell_id is None else self._seeds_between(cell_id, wanted[0], wanted[-1])
            yield from (seed for seed in wanted if seed not in stored)

    def _seeds_between(self, cell_id: int, first: int, last: int) -> set[int]:
        query = "SELECT seed FROM runs WHERE cell = ? AND seed BETWEEN ? AND ?"
        return self.transact(
            lambda database: {seed for (seed,) in database.execute(query, (cell_id, first, last))}
        )

    def add(self, finished: Finished, patience: float = BUSY_SECONDS) -> None:
        """Store runs. An older file is upgraded in the transaction that adds the first."""

        def write(database: sqlite3.Connection) -> None:
            _upgrade(database)
            for cell, runs in groupby(finished, itemgetter(0)):
                database.execute(_INSERT_CELL, cell.row())
                cell_id = _find(database, cell)
                database.executemany(_INSERT_RUN, ((cell_id, *run) for _, run in runs))

        if finished:
            self.transact(write, patience)


def _marks(count: int) -> str:
    return ", ".join("?" * count)


_RUN_NAMES = ", ".join(Run._fields)
_INSERT_RUN = (
    f"INSERT OR IGNORE INTO runs (cell, {_RUN_NAMES}) VALUES (?, {_marks(len(Run._fields))})"
)
_INSERT_CELL = (
    f"INSERT OR IGNORE INTO cells ({formats.CELL_NAMES}) VALUES ({_marks(len(formats.CELLS))})"
)


def _version(database: sqlite3.Connection) -> int:
    """Asked in each transaction: a sweep may upgrade the file between two of a reader's."""
    version = int(database.execute("PRAGMA user_version").fetchone()[0])
    if version not in formats.UPGRADES:
        raise BadValueError(f"there is no format version {version}")
    return version


def _upgrade(database: sqlite3.Connection) -> None:
    for statement in formats.UPGRADES[_version(database)]:
        database.execute(statement)


def _set_up_if_empty(database: sqlite3.Connection) -> None:
    if not _version(database):
        _upgrade(database)


def _find(database: sqlite3.Connection, cell: Cell) -> int | None:
    query = f"SELECT id FROM {formats.CELLS_TABLE[_version(database)]} WHERE {formats.SAME_CELL}"
    found = database.execute(query, cell.row()).fetchone()
    return found[0] if found else None


def read_cells(database: sqlite3.Connection) -> dict[int, Cell]:
    """By id, in the order of their values, which does not depend on the file's history."""
    if not (version := _version(database)):
        return {}
    names = formats.CELL_NAMES
    query = f"SELECT id, {names} FROM {formats.CELLS_TABLE[version]} ORDER BY {names}"
    return {cell_id: Cell.from_row(row) for cell_id, *row in database.execute(query).fetchall()}


def read_runs(database: sqlite3.Connection, cell_id: int) -> Iterator[Run]:
    query = f"SELECT {_RUN_NAMES} FROM runs WHERE cell = ? ORDER BY seed"
    return map(Run._make, database.execute(query, [cell_id]))


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    check_format(path)
    # Even a reader opens it for writing if it may, to roll back what a killed sweep half wrote.
    address = f"{path.resolve().as_uri()}?mode=rw"
    with closing(
        sqlite3.connect(address, uri=True, timeout=0.1, isolation_level=None)
    ) as connection:
        connection.execute("PRAGMA foreign_keys = OFF")  # an upgrade replaces the runs' parent
        store = Store(path, connection)
        store.transact(lambda database: database.execute("PRAGMA cache_size = -512"))
        yield store


@contextmanager
def opened_alone(path: Path) -> Iterator[Store]:
    """Create the file if need be, and keep other sweeps out of it."""
    from filelock import FileLock, Timeout

    with _one_at_a_time:
        if not path.exists():
            path.touch()
    check_format(path)
    lock_path = Path(f"{path.resolve()}.lock")
    try:
        lock = FileLock(lock_path).acquire(timeout=0)
    except Timeout:
        raise BadValueError(
            f"another sweep is writing to {path}; wait for it, or use another file"
        ) from None
    with lock:
        try:
            with opened(path) as store:
                store.transact(_set_up_if_empty)
                yield store
        finally:
            # Should two sweeps slip in as it goes, the primary key still keeps each run once.
            with suppress(OSError):
                lock_path.unlink()
