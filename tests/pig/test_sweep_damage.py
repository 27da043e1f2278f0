"""A damaged results file gives its sound runs, says so, and is mended by the next sweep."""

import random
import warnings
from pathlib import Path

import pytest

from pygames import pig
from pygames.errors import BadValueError
from tests.pig.test_sweep_formats import STORED_GRID, copy_of, runs_of
from tests.pig.test_sweeps import execute, repeatable
from tests.support import FUZZ_EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::pygames.pig.SweepWarning")

GRID = {**STORED_GRID, "units": [1, 2, 64]}  # the weights of 64 units overflow their page
SEEDS = 20
PAGE = 4096


@pytest.fixture
def whole():
    pig.sweep(GRID, SEEDS, "whole.db")
    return Path("whole.db")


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


def test_a_cut_of_any_length_is_named_and_mended(whole):
    data, runs = whole.read_bytes(), runs_of(whole)
    for cut in (1, 7, 100, PAGE, *range(PAGE + 1, len(data) - 4 * PAGE, 15001), len(data) - 2000):
        path = written(data[:-cut])
        with pytest.warns(pig.SweepWarning, match=r"results\.db is damaged"):
            results = pig.load_sweep(path)
        assert path.read_bytes() == data[:-cut]
        assert runs_of(path) <= runs
        assert len(results) >= 2 * SEEDS or cut > PAGE
        assert_mends(path, whole)


def test_the_runs_on_both_sides_of_a_lost_page_are_kept_beside_a_column_of_the_users():
    pig.sweep({"population": 2, "generations": 1}, 500, "whole.db", workers=1)
    execute("whole.db", "ALTER TABLE runs ADD COLUMN note")
    data = bytearray(Path("whole.db").read_bytes())
    middle = len(data) // PAGE * 2 // 3 * PAGE
    data[middle : middle + PAGE] = bytes(PAGE)
    results = pig.load_sweep(written(data))
    assert results.damage
    assert 430 < len(results) < 500
    assert results.columns["seed"][[0, -1]].tolist() == [0, 499]


def test_a_broken_schema_is_mended(whole):
    data = bytearray(whole.read_bytes())
    data[108] ^= 0xFF  # where the schema's first row is
    assert_mends(written(data), whole)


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
    assert "seed 7 of cell 2 is not as it was written" in results.damage
    assert len(results) == 3 * SEEDS - 1
    assert_mends(path, whole)


def test_runs_are_never_credited_to_a_changed_setting(whole):
    change = "UPDATE cells SET settings = replace(settings, '100', '99') WHERE id = 1"
    execute(path := written(whole.read_bytes()), change)
    assert len(runs_of(path) & runs_of(whole)) == len(runs_of(path)) == 2 * SEEDS
    assert_mends(path, whole)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "change",
    [
        "UPDATE cells SET faces = '[0,' WHERE id = 1",
        "UPDATE cells SET objective = '=1+1' WHERE id = 1",
        "DELETE FROM cells WHERE id = 1",
        "UPDATE runs SET weights = x'00' WHERE cell = 1",
    ],
)
def test_an_older_file_is_mended_too(version, change):
    execute(path := copy_of(version), change)
    assert "results.db is damaged" in pig.load_sweep(path).damage
    sound = runs_of(path)
    assert len(sound) == 2
    assert pig.sweep(STORED_GRID, 1, path).damage is None
    assert sound < runs_of(path)


def test_a_sound_file_gives_no_warning(whole):
    with warnings.catch_warnings(action="error", category=pig.SweepWarning):
        assert pig.sweep(GRID, SEEDS + 1, whole).damage is None
