"""Each version of the results file, and the way from one to the next."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from pygames import pig
from pygames.errors import BadValueError
from pygames.pig._sweeps import formats, tables, workers
from pygames.pig._sweeps.cell import FIELDS, Cell
from tests.pig.test_sweeps import execute, repeatable
from tests.support import DATA, python

STORED_GRID = {"population": 8, "generations": 5, "units": [1, 2]}  # with seeds 0 and 7


def copy_of(version, to="results.db"):
    return Path(shutil.copy(DATA / f"sweep-v{version}.db", to))


def query(path, statement):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(statement).fetchall()


def rewrite(path, statement):
    """As a pygames would that had bred other runs."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)
        if tables.version(database) > 1:
            tables.write_checksums(database)


def twins_in_format_1(path):
    execute(copy_of(1, path), f"UPDATE cells SET mutation_rate = {0.1 + 0.2} WHERE units = 2")


def runs_of(path):
    results = pig.load_sweep(path)
    columns = (column.tolist() for column in results.columns.values())
    return {(*run, *results.history(row)) for row, run in enumerate(zip(*columns, strict=True))}


def test_the_current_format_can_store_every_field():
    stored = {column.name for column in formats.CELLS}
    assert set(FIELDS) <= stored, "a field with no column needs a new format version"


def test_an_added_field_defaults_to_what_older_files_mean():
    defaults = dict(zip(formats.CELLS, Cell.of({}).row(), strict=True))
    assert [defaults[column] for column in formats.FIELDS_ADDED_IN_2] == (
        ["truncation", "line", "ladder"] + 5 * [None]
    )


def test_the_written_columns_are_those_of_the_kept_files():
    for version, columns in ((1, formats.CELLS_1), (2, formats.CELLS_2)):
        kept = query(copy_of(version), "SELECT name, type FROM pragma_table_info('cells')")
        assert kept[1:] == [column[:2] for column in columns]


def test_new_and_upgraded_files_have_the_kept_schema():
    schema = "SELECT sql FROM sqlite_master ORDER BY name"
    for path in ("new.db", copy_of(1)):
        pig.sweep(STORED_GRID, 2, path)
        assert query(path, schema) == query(copy_of(formats.FORMAT_VERSION, "kept.db"), schema)


@pytest.mark.parametrize("version", [1, 2])
def test_a_kept_file_opens_whole_and_unchanged(version):
    path = copy_of(version)
    results = pig.load_sweep(path)
    columns = results.columns
    assert (columns["units"].tolist(), columns["seed"].tolist()) == ([1, 1, 2, 2], [0, 7, 0, 7])
    assert (results.ga_version, set(columns["ga_version"])) == (1, {1})
    for row in range(4):
        turns = pig.expected_turns(
            pig.Perceptron(columns["weights"][row], columns["features"][row])
        )
        assert turns == pytest.approx(columns["fitness"][row]) == results.history(row)[4]
    assert path.read_bytes() == (DATA / f"sweep-v{version}.db").read_bytes()
    assert list(Path().iterdir()) == [path]


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_opens_in_a_read_only_folder(version):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is closed to other users
        path = copy_of(version, Path(folder, "old.db"))
        path.chmod(0o444)
        path.parent.chmod(0o555)
        printed = python(
            "import os; from pygames.pig import load_sweep\n"
            "if os.getuid() == 0: os.setuid(65534)  # root may write anywhere\n"
            f"print(os.access({folder!r}, os.W_OK), len(load_sweep({str(path)!r})))"
        )
    assert printed == "False 4"


def test_a_sweep_that_adds_nothing_leaves_format_1_as_it_is():
    def interrupt(done, total):
        raise KeyboardInterrupt

    path = copy_of(1)
    assert len(pig.sweep(STORED_GRID, [0, 7], path)) == 4
    with pytest.raises(KeyboardInterrupt):
        pig.sweep({"population": 9}, 5, path, on_progress=interrupt)
    assert path.read_bytes() == (DATA / "sweep-v1.db").read_bytes()


def test_adding_runs_upgrades_format_1_and_keeps_all_that_it_held():
    path = copy_of(1)
    execute(path, "CREATE VIEW mine AS SELECT units FROM cells JOIN runs ON cell = id")
    before = runs_of(path)
    assert pig.SweepGrid(STORED_GRID, [0, 1, 7]).run(path) == 2
    assert query(path, "PRAGMA user_version") == [(2,)]
    assert before < runs_of(path)
    assert len(query(path, "SELECT * FROM mine")) == 6
    assert query(path, "SELECT count(*) FROM cells") == [(2,)]


def test_cells_that_hold_nulls_are_still_unique():
    names = formats.CELL_NAMES
    with pytest.raises(sqlite3.IntegrityError):
        execute(copy_of(2), f"INSERT INTO cells ({names}) SELECT {names} FROM cells")


KILLED_UPGRADES = """
import itertools, os, shutil, signal, sqlite3, sys
from pygames import pig

def connect(*arguments, connect=sqlite3.connect, **options):
    def before(statement):
        if begun or "moving_cells" in statement:
            begun.append(statement)
            if len(begun) > survived:
                os.kill(os.getpid(), signal.SIGKILL)

    class Spilling(sqlite3.Connection):  # so that unfinished changes reach the file itself
        def execute(self, statement, *values):
            return super().execute(statement.replace("= -512", "= 1"), *values)

    database = connect(*arguments, factory=Spilling, **options)
    database.set_trace_callback(before)
    return database

sqlite3.connect, begun = connect, []
for survived in itertools.count(1):
    path = shutil.copy(sys.argv[1], f"{survived}.db")
    if not os.fork():
        pig.SweepGrid({"population": 8, "generations": 5}, [1]).run(path, workers=1)
        os._exit(0)
    print(status := os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
    if status != -signal.SIGKILL:
        break
"""


def test_an_upgrade_survives_a_kill_after_each_of_its_statements():
    original = copy_of(1)
    command = [sys.executable, "-c", KILLED_UPGRADES, original]
    *killed, last = map(int, subprocess.check_output(command, timeout=120).split())
    assert (set(killed), last) == ({-signal.SIGKILL}, 0)
    assert len(killed) > len(formats.UPGRADES[1])
    paths = [Path(f"{number + 1}.db") for number in range(len(killed))]
    assert any(path.read_bytes() != original.read_bytes() for path in paths)
    unbroken = repeatable(pig.load_sweep(f"{len(killed) + 1}.db"))
    for path in paths:
        runs = runs_of(path)
        if query(path, "PRAGMA user_version") == [(1,)]:
            assert (runs, path.read_bytes()) == (runs_of(original), original.read_bytes())
        else:
            assert runs > runs_of(original)
        assert repeatable(pig.sweep({**STORED_GRID, "units": 1}, [1], path)) == unbroken


@pytest.mark.parametrize(("version", "table"), [(1, "sweep"), (2, "cells")])
def test_runs_of_another_ga_version_open_and_are_bred_anew_beside_them(version, table):
    path = copy_of(version)
    rewrite(path, f"UPDATE {table} SET ga_version = 99")
    before = runs_of(path)
    results = pig.sweep(STORED_GRID, [0, 7], path)
    assert before < runs_of(path)
    assert (results.ga_version, results.columns["ga_version"].tolist()) == (99, [1, 1, 99, 99] * 2)
    assert results.ranking()["runs"].tolist() == [2, 2, 2, 2]


def test_each_setting_has_its_own_ga_version():
    results = pig.sweep({"generations": 1, "faces": [[0, 2, 2], [0, 2, 3]]}, 1, "results.db")
    assert results.columns["ga_version"].tolist() == [2, 1]


def test_a_worker_refuses_another_ga_version():
    with pytest.raises(BadValueError, match="on every machine from the source"):
        workers.run_batch([(Cell.of({})._replace(ga_version=99), 0)])


def test_a_setting_stored_with_a_rounding_error_loads_and_is_resumed_as_it_is():
    twins_in_format_1("results.db")
    grid = {**STORED_GRID, "mutation_rate": 0.3}
    assert pig.SweepGrid(grid, [0, 7]).run("results.db") == 0
    columns = pig.sweep(grid, [1], "results.db").columns
    assert columns["mutation_rate"].tolist() == 3 * [0.3] + 3 * [0.1 + 0.2]
    run = pig.evolve(pig.Settings(**{**grid, "units": 2, "mutation_rate": 0.1 + 0.2}), rng=1)
    assert run.best == pig.Perceptron(columns["weights"][4])
