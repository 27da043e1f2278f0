"""The results file. docs/formats.md describes it for users."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from pygames._files import check_version
from pygames.errors import BadValueError
from pygames.pig._evolution import GA_VERSION
from pygames.pig._sweeps.grid import FIELDS, TUPLE_FIELDS, Cell

T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"PIGS")
FORMAT_VERSION = 1
BUSY_SECONDS = 600
SEEDS_A_QUERY = 4096

CURVE = np.dtype([("generation", "<u4"), ("best", "<f8")])
WEIGHT = np.dtype("<f8")

_CELL_COLUMNS = ", ".join(FIELDS)
_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE sweep (ga_version INTEGER NOT NULL);
INSERT INTO sweep VALUES ({GA_VERSION});
CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    population INTEGER NOT NULL, generations INTEGER NOT NULL, parents INTEGER NOT NULL,
    mutation_rate REAL NOT NULL, mutation_scale REAL NOT NULL, features TEXT NOT NULL,
    units INTEGER NOT NULL, objective TEXT NOT NULL, target INTEGER NOT NULL, faces TEXT NOT NULL,
    UNIQUE ({_CELL_COLUMNS})
);
CREATE TABLE runs (
    cell INTEGER NOT NULL REFERENCES cells, seed INTEGER NOT NULL,
    fitness REAL NOT NULL, weights BLOB NOT NULL,
    evaluations INTEGER NOT NULL, cache_hits INTEGER NOT NULL, seconds REAL NOT NULL,
    curve BLOB NOT NULL, package_version TEXT NOT NULL,
    PRIMARY KEY (cell, seed)
) WITHOUT ROWID;
COMMIT;
"""

# Closing any handle on a file drops all of the process's POSIX locks on it, so no thread may
# read the header while another is inside a transaction.
_one_at_a_time = threading.RLock()


class Run(NamedTuple):
    """A row of the runs table."""

    cell: int
    seed: int
    fitness: float
    weights: bytes
    evaluations: int
    cache_hits: int
    seconds: float
    curve: bytes
    package_version: str


def check_format(path: Path) -> None:
    """Refuse another program's file by its header, since SQLite may alter a file that it opens."""
    with _one_at_a_time, path.open("rb") as file:
        header = file.read(100)
    if not header:
        return
    if (
        not header.startswith(b"SQLite format 3\0")
        or int.from_bytes(header[68:72]) != APPLICATION_ID
    ):
        raise BadValueError(f"{path} is not a pygames sweep file; it was left untouched")
    check_version(path, int.from_bytes(header[60:64]), FORMAT_VERSION)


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
            except (ValueError, TypeError, OverflowError) as error:  # from what the tables hold
                raise BadValueError(f"{self._path} is damaged: {error!s:.200}") from None

    def ga_version(self) -> int | None:
        """None for a file that no sweep has yet set up."""

        def read(database: sqlite3.Connection) -> int | None:
            if not database.execute("PRAGMA user_version").fetchone()[0]:
                return None
            return int(database.execute("SELECT ga_version FROM sweep").fetchone()[0])

        return self.transact(read)

    def prepare(self, cells: list[Cell]) -> list[int]:
        """Make the file ready for runs of these cells, and return their ids."""
        stored = self.ga_version()
        if stored is None:
            self.transact(lambda database: database.executescript(_SCHEMA))
        elif stored != GA_VERSION:
            raise BadValueError(
                f"{self._path} was bred by version {stored} of the genetic algorithm, and this is "
                f"version {GA_VERSION}: it still loads, but new runs need a new file"
            )
        marks = ", ".join("?" * len(FIELDS))

        def register(database: sqlite3.Connection, cell: Cell) -> int:
            row = [
                json.dumps(value) if name in TUPLE_FIELDS else value
                for name, value in cell.values().items()
            ]
            database.execute(f"INSERT OR IGNORE INTO cells ({_CELL_COLUMNS}) VALUES ({marks})", row)
            found = database.execute(
                f"SELECT id FROM cells WHERE ({_CELL_COLUMNS}) = ({marks})", row
            )
            return int(found.fetchone()[0])

        return self.transact(lambda database: [register(database, cell) for cell in cells])

    def missing(self, cell: int, seeds: Sequence[int]) -> Iterator[int]:
        """Those of the ascending seeds that have no run yet, found a few thousand at a time."""
        for start in range(0, len(seeds), SEEDS_A_QUERY):
            wanted = seeds[start : start + SEEDS_A_QUERY]
            stored = self._seeds_between(cell, wanted[0], wanted[-1])
            yield from (seed for seed in wanted if seed not in stored)

    def _seeds_between(self, cell: int, first: int, last: int) -> set[int]:
        query = "SELECT seed FROM runs WHERE cell = ? AND seed BETWEEN ? AND ?"
        return self.transact(
            lambda database: {seed for (seed,) in database.execute(query, (cell, first, last))}
        )

    def add(self, runs: list[Run], patience: float = BUSY_SECONDS) -> None:
        insert = f"INSERT OR IGNORE INTO runs VALUES ({', '.join('?' * len(Run._fields))})"
        self.transact(lambda database: database.executemany(insert, runs), patience)


def read_cells(database: sqlite3.Connection) -> dict[int, Cell]:
    """By id, in the order of their values, which does not depend on the file's history."""
    return {
        cell: Cell.of(
            {
                name: json.loads(value) if name in TUPLE_FIELDS else value
                for name, value in zip(FIELDS, row, strict=True)
            }
        )
        for cell, *row in database.execute(
            f"SELECT id, {_CELL_COLUMNS} FROM cells ORDER BY {_CELL_COLUMNS}"
        )
    }


def read_runs(database: sqlite3.Connection, cell: int) -> Iterator[Run]:
    return map(
        Run._make, database.execute("SELECT * FROM runs WHERE cell = ? ORDER BY seed", [cell])
    )


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    check_format(path)
    # Even a reader opens it for writing if it may, to roll back what a killed sweep half wrote.
    address = f"{path.resolve().as_uri()}?mode=rw"
    with closing(
        sqlite3.connect(address, uri=True, timeout=0.1, isolation_level=None)
    ) as connection:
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
                yield store
        finally:
            # Should two sweeps slip in as it goes, the primary key still keeps each run once.
            with suppress(OSError):
                lock_path.unlink()
