"""Only bad input and the machine's refusals are shown as one line; a bug keeps its traceback."""

import subprocess
import sys

import pytest

from pygames import nim
from pygames.cli import _options
from pygames.errors import BadTypeError, BadValueError


def raising(error):
    def call(*arguments, **keywords):
        raise error

    return call


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (BadValueError("too\nmany"), "too many"),
        (BadTypeError("not a pile"), "not a pile"),
        (OSError(28, "No space left", "out.png"), "out.png: No space left"),
        (MemoryError(), "MemoryError"),
    ],
)
def test_a_refusal_is_one_line(run, monkeypatch, error, message):
    monkeypatch.setattr(nim, "winning_moves", raising(error))
    assert run("nim", "solve", 3).error == f"Error: {message}\n"


@pytest.mark.parametrize("kind", ["ValueError", "TypeError", "ModuleNotFoundError"])
def test_a_bug_is_a_traceback(kind):
    code = f"""
from pygames import cli, nim
def broken(*arguments, **keywords): raise {kind}("our bug")
nim.winning_moves = broken
cli.main()
"""
    result = subprocess.run(
        [sys.executable, "-c", code, "nim", "solve", "3"], capture_output=True, text=True
    )
    assert result.returncode == 1
    assert result.stderr.startswith("Traceback")
    assert result.stderr.endswith(f"{kind}: our bug\n")


def test_a_prompt_does_not_blame_the_answer_for_a_bug(run, monkeypatch):
    monkeypatch.setattr("pygames.cli.nim._commands._take", raising(ValueError("our bug")))
    with pytest.raises(ValueError, match="our bug"):
        run("nim", "play", stdin="1\n")


def test_a_missing_extra_is_one_line(run, monkeypatch):
    monkeypatch.setattr(_options, "find_spec", lambda module: None)
    assert "install the 'plot' extra" in run("nim", "show", "--plot", "q.png").error
