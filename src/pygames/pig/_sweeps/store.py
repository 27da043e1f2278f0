"""An open results file: its transactions, its log, and what is done about damage."""

import sqlite3
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from pygames.errors import BadValueError, InputError, NewerFormatError
from pygames.files import replacing
from pygames.pig._sweeps import file, tables
from pygames.pig._sweeps.cell import Cell
from pygames.pig._sweeps.file import BUSY_SECONDS, DamageError
from pygames.pig._sweeps.notices import warn
from pygames.pig._sweeps.pages import page_size
from pygames.pig._sweeps.runs import Finished
from pygames.pig._sweeps.salvage import salvage

T = TypeVar("T")

SEEDS_A_QUERY = 4096
RUNS_NAMED = 3
CUT_OFF = "its end is cut off"


class Store:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._connection = path, connection
        self._has_written = False

    def _transact(
        self,
        action: Callable[[sqlite3.Connection], T],
        patience: float = BUSY_SECONDS,
        begin: str = "BEGIN",
    ) -> T:
        def transaction() -> T:
            with self._connection:
                self._connection.execute(begin)
                try:
                    return action(self._connection)
                except NewerFormatError as error:
                    raise NewerFormatError(f"{self._path} {error}") from None
                except InputError as error:
                    raise file.damaged(self._path, error) from None

        return file.attempt(self._path, transaction, patience)

    def _pragma(self, text: str, patience: float = BUSY_SECONDS) -> tuple[object, ...]:
        """One that cannot run in a transaction."""
        return file.attempt(
            self._path,
            lambda: tuple(self._connection.execute(f"PRAGMA {text}").fetchone() or ()),
            patience,
        )

    def _read_whole(self, take: Callable[[tables.Contents], T]) -> T:
        def read(database: sqlite3.Connection) -> T:
            taken = take(tables.contents(database))
            (page,) = database.execute("PRAGMA page_size").fetchone()
            if file.ends_within_a_page(self._path, page):
                raise BadValueError(CUT_OFF)
            return taken

        self._pragma("cache_size = -512")
        return self._transact(read)

    def read(self, take: Callable[[tables.Contents], T]) -> tuple[T, str | None]:
        """What `take` makes of the sound runs, and the damage, if there is any."""
        try:
            return self._read_whole(take), None
        except DamageError as error:
            with self._salvaged(error) as (sound, _, damage):
                return take(tables.contents(sound)), damage

    def prepare(self) -> None:
        """Set up an empty file, and rebuild a damaged one from its sound runs."""
        try:
            self._read_whole(lambda cells: deque((run for _, runs in cells for run in runs), 0))
        except DamageError as error:
            with self._salvaged(error) as (sound, image, damage):
                aside = self._set_aside(image)
                file.attempt(self._path, lambda: sound.backup(self._connection, progress=_if_busy))
            self._pragma("writable_schema = RESET")
            self._start_log()
            warn(
                f"{damage}. It was rebuilt from those, and what the grid now lacks is run again; "
                f"the damaged file is kept as {aside.name}"
            )
        if self._transact(tables.is_empty):
            self._transact(tables.upgrade, begin="BEGIN IMMEDIATE")
            self._start_log()

    @contextmanager
    def _salvaged(self, error: DamageError) -> Iterator[tuple[sqlite3.Connection, bytes, str]]:
        """A temporary database of the sound runs, the file's bytes, and the damage in words."""
        self._pragma("writable_schema = ON")  # bear with missing pages and a broken schema
        try:
            # One snapshot, but in no transaction: after a broken schema, that could not commit.
            image = file.attempt(self._path, self._connection.serialize)
        except DamageError:
            raise DamageError(f"{error}; it cannot be mended, and was left untouched") from None
        version = int.from_bytes(image[60:64])
        found = salvage(image, version)
        page, pages_in_header = page_size(image), int.from_bytes(image[28:32])
        is_cut = file.ends_within_a_page(self._path, page) or pages_in_header * page > len(image)
        damage = f"{self._path} is damaged: {CUT_OFF if is_cut else error.cause}. "
        if found.unsound:
            named = (f"seed {seed} of cell {cell}" for cell, seed in found.unsound[:RUNS_NAMED])
            more = len(found.unsound) - RUNS_NAMED
            damage += (
                f"Among the lost: {', '.join(named)}{f' and {more:,} more' if more > 0 else ''}. "
            )
        damage += "Runs may be missing without a trace; "
        damage += f"{len(found.sound):,} {'look' if version == 1 else 'are'} sound"
        with closing(sqlite3.connect("", isolation_level=None)) as sound:
            sound.execute(f"PRAGMA page_size = {page}")  # a log allows no other
            with sound:
                sound.execute("BEGIN")
                file.attempt(self._path, lambda: tables.insert(sound, found.sound))
            yield sound, image, damage

    def _set_aside(self, image: bytes) -> Path:
        names = (file.beside(self._path, f".bad{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        with replacing(aside) as copy:
            copy.write(image)
        return aside

    def _start_log(self, patience: float = BUSY_SECONDS) -> None:
        """With a write-ahead log, which the file keeps for good, no reader blocks a writer."""
        self._has_written = True
        self._pragma("journal_mode = WAL", patience)

    def cell_ids(self) -> dict[Cell, int]:
        return self._transact(tables.cell_ids)

    def missing(self, cell_id: int | None, seeds: Sequence[int]) -> Iterator[int]:
        """Those of the ascending seeds that have no run yet, found a few thousand at a time."""
        for start in range(0, len(seeds), SEEDS_A_QUERY):
            wanted = seeds[start : start + SEEDS_A_QUERY]
            stored: set[int] = set()
            if cell_id is not None:
                stored = self._transact(
                    partial(tables.seeds_between, cell_id=cell_id, first=wanted[0], last=wanted[-1])
                )
            yield from (seed for seed in wanted if seed not in stored)

    def add(self, finished: Finished, patience: float = BUSY_SECONDS) -> None:
        """Store runs. An older file is upgraded in the transaction that adds the first."""
        if finished:
            # Without a log, a lesser lock would be waited for again at each page that is written.
            self._transact(partial(tables.insert, finished=finished), patience, "BEGIN EXCLUSIVE")
            self._start_log(patience)  # only now, so that a crash leaves format 1 as it was

    def empty_log(self) -> None:
        """Move the log's runs into the file, so that it is whole even if a reader has it open."""
        if self._has_written:
            _, logged, moved = self._pragma("wal_checkpoint(FULL)")
            if logged != moved:
                warn(
                    f"another program is reading {self._path}, so its newest runs are still in "
                    f"{file.beside(self._path, '-wal').name}: close that program before you copy "
                    "the file"
                )


def _if_busy(status: int, remaining: int, total: int) -> None:
    """Or else a backup would try again for ever, in silence."""
    if status == sqlite3.SQLITE_BUSY:
        error = sqlite3.OperationalError("database is locked")
        error.sqlite_errorcode = status
        raise error


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    with file.connected(path) as connection:
        yield Store(path, connection)


@contextmanager
def opened_alone(path: Path) -> Iterator[Store]:
    """For a sweep: the file is there and sound, and other sweeps are kept out."""
    with file.claimed(path), opened(path) as store:
        store.prepare()
        yield store
        with suppress(OSError):  # the runs are safe in the log
            store.empty_log()
