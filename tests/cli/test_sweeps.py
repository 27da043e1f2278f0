"""Sweeps through the command, and what real processes can suffer."""

import json
import os
import resource
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from pygames import pig, plots
from tests.pig.test_sweep_formats import rewrite, twins_in_format_1
from tests.pig.test_sweeps import repeatable
from tests.support import COMMAND, interrupt, is_png, start, wait_until

SWEEP = ("pig", "sweep", "grid.toml", "--out", "results.db")
GRID = {"population": [16, 32], "generations": 10}


def write_grid(seeds):
    Path("grid.toml").write_text(
        f"seeds = {seeds}\n[grid]\npopulation = [16, 32]\ngenerations = 10\n"
    )


def stored():
    return len(pig.load_sweep("results.db")) if Path("results.db").exists() else 0


def assert_resumes():
    kept = pig.load_sweep("results.db")
    seeds = int(kept.columns["seed"].max(initial=0)) + 50
    resumed = pig.sweep(GRID, seeds, "results.db")
    assert set(kept.columns["seconds"]) <= set(resumed.columns["seconds"])
    assert repeatable(resumed) == repeatable(pig.sweep(GRID, seeds, "unbroken.db"))


def test_sweep_then_report(run):
    write_grid(5)
    assert "10 new runs" in run(*SWEEP).out
    assert run(*SWEEP, "--json").json["added"] == 0
    assert (
        "reach"
        in run("pig", "report", "results.db", "--csv", "runs.csv", "--plot", "sweep.png").out
    )
    table = pd.read_csv("runs.csv", converters={"weights": json.loads})
    columns = pig.load_sweep("results.db").columns
    assert table.fitness.tolist() == pytest.approx(columns["fitness"], rel=1e-15)
    assert list(map(tuple, table.weights)) == columns["weights"].tolist()
    assert is_png("sweep.png")
    (group,) = run("pig", "report", "results.db", "--json").json["groups"]
    assert [entry["runs"] for entry in group["ranking"]] == [5, 5]
    assert "overwrite" in run("pig", "report", "results.db", "--csv", "results.db").error


def test_the_report_says_when_versions_of_the_algorithm_are_ranked_apart(run):
    pig.sweep(GRID, 2, "results.db")
    assert "ranked apart" not in run("pig", "report", "results.db").out
    rewrite("results.db", "json_set(settings, '$.ga_version', 7)")
    pig.sweep(GRID, 2, "results.db")
    assert "ranked apart" in run("pig", "report", "results.db").out
    report = run("pig", "report", "results.db", "--json").json
    versions = [entry["ga_version"] for entry in report["groups"][0]["ranking"]]
    assert (report["ga_version"], sorted(versions)) == (7, [3, 3, 7, 7])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seeds = 1\n[grid]\npopulation = [1,, 2]\n", "line 3"),
        ("seeds = 1\n[grid]\npopulation = [8, 16\n", "Unclosed array"),
        ("seed = 1\n", "did you mean 'seeds'"),
        ("seeds = 1\n[grid]\nmutation-rate = 0.1\n", "did you mean 'mutation_rate'"),
        ("[grid]\nseeds = 1\n", "above the [grid]"),
        ("seeds = 1\npopulation = 8\n", "below the [grid]"),
        ("seeds = 1\n[grid]\npopulation = 12.5\n", "whole number"),
    ],
)
def test_a_bad_grid_file_is_one_line(run, text, message):
    Path("grid.toml").write_text(text)
    assert message in run(*SWEEP).error


@pytest.mark.parametrize(
    "stop", [interrupt, lambda process: (process.kill(), process.communicate())]
)
def test_a_stopped_sweep_resumes(run, stop):
    write_grid(10**6)
    process = start(*SWEEP, "--workers", 1)
    try:
        wait_until(stored)
        assert run("pig", "report", "results.db", "--json").json["runs"] > 0
        assert "another sweep" in run(*SWEEP).error
        stop(process)
    finally:
        process.kill()
    assert_resumes()


def test_a_full_disk_is_one_line_and_the_sweep_resumes():
    pig.sweep(GRID, 20, "results.db")
    write_grid(10**4)
    full = subprocess.run(
        [*COMMAND, *SWEEP],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000)),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, full.stderr.count("\n")) == (2, 1), full.stderr
    assert "already stored are kept" in full.stderr
    assert stored() >= 40
    assert_resumes()


def test_both_commands_name_damage_and_the_sweep_mends_it(run):
    write_grid(40)
    run(*SWEEP)
    os.truncate("results.db", Path("results.db").stat().st_size - 100)
    report = run("pig", "report", "results.db", "--json", "--plot", "sweep.png")
    assert report.json["damage"].startswith("results.db is damaged: its end is cut off")
    assert 40 <= report.json["runs"] < 80
    assert "runs from a damaged file" in run("pig", "report", "results.db").out
    mending = run(*SWEEP, "--json")
    assert mending.json["added"] == 80 - report.json["runs"]
    for outcome in (report, mending):
        assert outcome.err.startswith("Note: results.db is damaged")
        assert outcome.err.count("\n") == 1
    after = run("pig", "report", "results.db", "--json")
    assert (after.json["runs"], after.json["damage"], after.err) == (80, None, "")


def test_settings_that_differ_print_apart(run):
    twins_in_format_1("results.db")
    words = run("pig", "report", "results.db").out.split()
    assert {"0.3", "0.30000000000000004"} <= set(words)
    axes = plots.sweep(pig.load_sweep("results.db")).axes[0]
    ticks = {tick.get_text() for tick in (*axes.get_xticklabels(), *axes.get_yticklabels())}
    assert {"0.3", "0.30000000000000004"} <= ticks


@pytest.mark.parametrize("out", [":memory:", "n" * 250, "n" * 5000], ids=len)
def test_an_impossible_results_file_is_one_line(run, out):
    write_grid(1)
    assert out[:8] in run(*SWEEP[:-1], out).error
