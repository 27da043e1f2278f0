"""A damaged results file gives its sound runs, says so, and is mended by the next sweep."""

import random
import sqlite3
import warnings
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pygames import pig
from pygames.errors import BadValueError
from pygames.pig._sweeps import pages
from tests.pig.test_sweep_formats import STORED_GRID, copy_of, query, runs_of
from tests.pig.test_sweeps import execute, repeatable
from tests.support import FUZZ_EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::pygames.pig.SweepWarning")

GRID = {**STORED_GRID, "units": [1, 2, 64]}  # the weights of 64 units overflow their page
SEEDS = 20
PAGE = 4096


@pytest.fixture(params=[1, 2], ids=["format 1", "format 2"])
def version(request):
    return request.param


@pytest.fixture
def whole(version):
    pig.sweep(GRID, SEEDS, "whole.db")
    if version == 2:
        return Path("whole.db")
    with closing(sqlite3.connect(path := copy_of(1, "old.db"))) as database:
        database.executescript("""
            ATTACH 'whole.db' AS new; DELETE FROM main.runs; DELETE FROM main.cells;
            INSERT INTO main.cells SELECT id, population, generations, parents, mutation_rate,
                mutation_scale, features, units, objective, target, faces FROM new.cells;
            INSERT INTO main.runs SELECT cell, seed, fitness, weights, evaluations, cache_hits,
                seconds, curve, package_version FROM new.runs;
        """)
    return path


def written(data):
    for stale in Path().glob("results.db*"):
        stale.unlink()
    Path("results.db").write_bytes(data)
    return Path("results.db")


def assert_mends(path, whole):
    sound = runs_of(path)
    with pytest.warns(pig.SweepWarning, match=r"is damaged.*kept as results\.db\.bad1"):
        assert pig.SweepGrid(GRID, SEEDS).run(path) == 3 * SEEDS - len(sound)
    mended = pig.load_sweep(path)
    assert (mended.damage, repeatable(mended)) == (None, repeatable(pig.load_sweep(whole)))
    assert sound <= runs_of(path)
    assert runs_of("results.db.bad1") == sound


def test_a_cut_of_any_length_is_named_and_costs_only_the_runs_that_it_reaches(whole):
    data, runs = whole.read_bytes(), runs_of(whole)
    # A short row ends with these, so it is whole if they are all before the cut.
    ends = "SELECT curve, package_version FROM runs JOIN cells ON cell = id WHERE units < 64"
    tails = [curve + text.encode() for curve, text in query(whole, ends)]
    for cut in (1, 7, 100, PAGE, *range(PAGE + 1, len(data) - 4 * PAGE, 15001), len(data) - 2000):
        path = written(data[:-cut])
        with pytest.warns(pig.SweepWarning, match=r"results\.db is damaged: its end is cut off"):
            results = pig.load_sweep(path)
        assert path.read_bytes() == data[:-cut]
        assert runs_of(path) <= runs
        assert len(results) >= len(runs) - 4 or cut > PAGE
        spared = sum(data.rindex(tail) + len(tail) + 8 <= len(data) - cut for tail in tails)
        assert (results.columns["units"] < 64).sum() >= spared
        assert_mends(path, whole)


def test_a_lost_root_page_costs_only_the_runs_on_it(whole):
    data = bytearray(whole.read_bytes())
    ((root,),) = query(whole, "SELECT rootpage FROM sqlite_master WHERE name = 'runs'")
    start = (root - 1) * PAGE
    on_it = int.from_bytes(data[start + 3 : start + 5])
    data[start : start + PAGE] = bytes(PAGE)
    path = written(data)
    assert len(pig.load_sweep(path)) >= 3 * SEEDS - on_it > 2 * SEEDS
    assert_mends(path, whole)


def test_a_broken_schema_costs_no_run(whole):
    data = bytearray(whole.read_bytes())
    data[108] ^= 0xFF  # where the schema's first row is
    path = written(data)
    assert runs_of(path) == runs_of(whole)
    assert_mends(path, whole)


@pytest.mark.parametrize("version", [2])
def test_a_changed_byte_never_changes_a_number_or_loses_a_run_in_silence(whole):
    data, runs = whole.read_bytes(), runs_of(whole)
    places, rng = [place for place, byte in enumerate(data) if byte], random.Random(0)
    headers = [
        *range(16, 100, 4),
        19,
        31,
        63,
        71,
        *(page + 4 for page in range(PAGE, len(data), PAGE * 5)),
    ]
    for trial, place in enumerate([*headers, *rng.sample(places, FUZZ_EXAMPLES // 3)]):
        changed = bytearray(data)
        changed[place] ^= rng.randrange(1, 256)
        try:
            damage = pig.load_sweep(path := written(changed)).damage
        except BadValueError:
            assert place < 100, "only the header is past mending"
            continue
        assert runs_of(path) <= runs if damage else runs_of(path) == runs, place
        if damage and trial % 10 == 0:
            assert_mends(path, whole)


@pytest.mark.parametrize(
    "change",
    [
        "weights = x'00'",
        "curve = x'00'",
        "fitness = 'low'",
        "fitness = fitness + 1e-9",
        "evaluations = 41",
        "seconds = -1",
    ],
)
def test_one_bad_run_is_named_and_run_again(whole, change):
    execute(
        path := written(whole.read_bytes()), f"UPDATE runs SET {change} WHERE cell = 2 AND seed = 7"
    )
    results = pig.load_sweep(path)
    assert "Among the lost: seed 7 of cell 2." in results.damage
    assert len(results) == 3 * SEEDS - 1
    assert_mends(path, whole)


def test_runs_are_never_credited_to_a_changed_setting(whole, version):
    data = whole.read_bytes()
    place = data.index(b"turns") + len("turns")  # the target, in the table but not in its index
    path = written(data[:place] + b"c" + data[place + 1 :])
    assert pig.load_sweep(path).damage
    assert runs_of(path) <= runs_of(whole)
    assert len(runs_of(path)) == (2 if version == 1 else 3) * SEEDS
    assert_mends(path, whole)


@pytest.mark.parametrize("change", ["UPDATE cells SET faces = '[0,'", "DELETE FROM cells"])
def test_runs_without_a_setting_are_damage(version, change):
    execute(path := copy_of(version), change)
    assert "results.db is damaged" in pig.load_sweep(path).damage


def test_a_sound_file_gives_no_warning(whole):
    with warnings.catch_warnings(action="error", category=pig.SweepWarning):
        assert pig.sweep(GRID, SEEDS + 1, whole).damage is None


VALUES = st.one_of(
    st.none(),
    st.integers(-(2**63), 2**63 - 1),
    st.floats(allow_nan=False),
    st.text("aé\U0001f3b2", max_size=5),
    st.integers(0, 3000).map(lambda size: random.Random(size).randbytes(size)),
)


@settings(max_examples=40)
@given(st.lists(st.tuples(VALUES, VALUES), max_size=30), st.sampled_from([512, 4096, 65536]))
def test_pages_give_the_rows_that_sqlite_wrote(rows, page):
    rows = [(number, *row) for number, row in enumerate(rows)]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"PRAGMA page_size = {page}")
        for table in ("keyed (n PRIMARY KEY, a, b) WITHOUT ROWID", "plain (n, a, b)"):
            database.execute(f"CREATE TABLE {table}")
            database.executemany(f"INSERT INTO {table[:5]} VALUES (?, ?, ?)", rows)
        database.commit()
        found = [record for own in pages.records_by_page(database.serialize()) for record in own]
    for is_keyed in (True, False):
        own = {tuple(values) for rowid, values in found if (rowid is None) == is_keyed}
        assert own >= set(rows)
