"""The benchmarks' own checks can fail."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

TWO_JOBS = """
from benchmarks.table import Row

def test_first(results):
    results.rows.append(Row("first job", "NumPy", ours=1, theirs={ratio}, floor=2))

def test_second(results):
    results.rows.append(Row("second job", "NumPy", ours=1, theirs=0.5, floor=None))
"""


def bench(ratio, *options):
    Path("test_jobs.py").write_text(TWO_JOBS.format(ratio=ratio))
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "benchmarks.conftest", *options],
        env={**os.environ, "PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(("ratio", "status", "verdict"), [(2, 0, "met"), (1.99, 1, "MISSED")])
def test_a_missed_floor_fails_the_run_after_the_whole_table(ratio, status, verdict):
    result = bench(ratio)
    assert result.returncode == status, result.stdout
    assert f"2x {verdict}" in result.stdout
    assert "| second job" in result.stdout
    assert ("FAILED: first job" in result.stdout) == bool(status)


def test_a_dry_run_has_no_floors():
    result = bench(1.99, "--small")
    assert result.returncode == 0, result.stdout
