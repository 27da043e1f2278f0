"""What must hold on every system. `make test-platforms` runs these on each wheel."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from pygames import pig
from pygames.files import replacing
from tests import seeded
from tests.support import COMMAND, ROOT, python, wait_until

# Windows cannot send Ctrl-C to one child alone, so this one raises it when its input ends.
INTERRUPTIBLE = """
import signal, sys, threading
import numpy, pygames.pig
from pygames.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=lambda: (sys.stdin.read(), signal.raise_signal(signal.SIGINT))).start()
main()
"""


@pytest.fixture(scope="module")
def record():
    """That of x86-64 Linux, or else of this machine's portable kernels."""
    if path := os.environ.get("PYGAMES_RECORD"):
        return json.loads((ROOT / path).read_text("utf-8"))
    code = "import runpy; runpy.run_module('tests.seeded', run_name='__main__')"
    return json.loads(python(code, PYGAMES_SIMD="off", PYTHONPATH=str(ROOT)))


@pytest.mark.parametrize("name", seeded.JOBS)
def test_seeded_results_match_the_record(record, name):
    assert seeded.digest(name) == record[name]


def output(*command, typed=b"", **environment):
    done = subprocess.run(command, input=typed, capture_output=True, env=os.environ | environment)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def test_the_installed_command_does_the_main_job():
    command = Path(sysconfig.get_path("scripts"), "pygames")
    out = output(command, "pig", "evolve", "--seed", "1", "--save", "règle 1.json")
    assert b"12.6086413" in out
    assert pig.expected_turns(pig.Perceptron.load("règle 1.json")) == pytest.approx(12.6086413)


def test_a_table_is_printed_in_an_encoding_of_windows():
    out = output(*COMMAND, "pig", "evolve", "--seed", "1", PYTHONIOENCODING="cp437")
    assert b"12.6086413" in out
    assert b"?" not in out


def test_a_file_that_is_open_is_replaced_or_kept_whole():
    path = Path("kept.txt")
    path.write_bytes(b"old")
    refused = None
    with path.open("rb"):
        try:
            with replacing(path) as file:
                file.write(b"new")
        except PermissionError as error:
            refused = error.filename
    expected = ("kept.txt", b"old") if sys.platform == "win32" else (None, b"new")
    assert (refused, path.read_bytes()) == expected
    assert list(Path().iterdir()) == [path]


@pytest.mark.parametrize("is_killed", [False, True], ids=["Ctrl-C", "killed"])
def test_a_sweep_is_stopped_and_resumed(is_killed):
    grid, path = {"population": 8, "generations": 5}, Path("my runs é.db")
    Path("grid.toml").write_text("seeds = 1000000\n[grid]\npopulation = 8\ngenerations = 5\n")
    command = [sys.executable, "-c", INTERRUPTIBLE, "pig", "sweep", "grid.toml", "--out", path]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*command, "--workers", "1"], **pipes) as process:
        try:
            wait_until(lambda: path.exists() and len(pig.load_sweep(path)), 200)
            with pytest.raises(ValueError, match="another sweep"):
                pig.sweep(grid, 1, path)
            if is_killed:
                process.kill()
            _, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert is_killed or (process.returncode, err.strip()) == (130, b"")
    kept = pig.load_sweep(path).columns
    seeds = int(kept["seed"].max()) + 50
    resumed, unbroken = (pig.sweep(grid, seeds, out).columns for out in (path, "unbroken.db"))
    assert set(kept["seconds"]) <= set(resumed["seconds"])
    for name in ("seed", "fitness", "weights"):
        assert resumed[name].tolist() == unbroken[name].tolist()
