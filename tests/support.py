"""Paths and fresh processes, for the tests and the benchmarks."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import pygames
from pygames.errors import InputError

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
COMMAND = [sys.executable, "-m", "pygames"]
HANG_SECONDS = 60
FUZZ_EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 200))

needs_two_vector_paths = pytest.mark.skipif(
    pygames.vector_path() == "portable",
    reason="only the portable kernels are in use, so there is no second path to compare",
)


def python(code, **environment):
    """What the code prints in a new interpreter."""
    result = subprocess.run(
        [sys.executable, "-c", code],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def memory_of(setup, code):
    """Bytes at the peak of a new process: (after `setup`, after `code` as well)."""
    # Linux's ru_maxrss starts from the parent's size, so it is read from /proc there.
    peak = (
        "print(1024 * int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]))"
        if sys.platform == "linux"
        else "import resource; print(resource.getrusage(0).ru_maxrss)"
    )
    before, after = python(f"{setup}\n{peak}\n{code}\n{peak}").split()
    return int(before), int(after)


def start(*arguments, **options):
    """The real command, with Ctrl-C enabled even if the test run ignores it."""
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        **{
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            **options,
        },
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )


def interrupt(process):
    """Press Ctrl-C, and check that the command, which had far more to do, leaves quietly."""
    assert process.poll() is None, process.communicate()
    process.send_signal(signal.SIGINT)
    try:
        _, err = process.communicate(timeout=10)
    finally:
        process.kill()
    assert (process.returncode, err.strip()) == (130, "")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_png(path):
    return Path(path).read_bytes().startswith(b"\x89PNG")


def answers_or_refuses(call, *arguments, **keywords):
    """The refusal, or None after an answer. Any error but ours, or one about a file, is raised."""

    def hung(*_):
        raise AssertionError("it hangs")

    before = signal.signal(signal.SIGALRM, hung)
    signal.alarm(HANG_SECONDS)
    try:
        call(*arguments, **keywords)
    except OSError as error:
        if error.filename is None:
            raise
        return error
    except InputError as error:
        if len(str(error)) > 500:
            raise
        return error
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)
