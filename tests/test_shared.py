import sys
import threading
import tomllib
from pathlib import Path

import pytest

from pygames._files import read_document, read_text
from pygames._threads import checkpoint, run_slices
from pygames.files import replacing
from tests.support import ROOT, python


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    source = ROOT / "src"
    found = [
        ".".join(path.parent.relative_to(source).parts)
        for pattern in ("*.py", "*.pyi")
        for path in (source / "pygames").rglob(pattern)
    ]
    assert sorted(listed) == sorted(set(found))


def test_importing_a_game_loads_nothing_heavy():
    loaded = set(python("import sys; from pygames import *; print(*sys.modules)").split())
    assert not loaded & {"numba", "scipy", "rich", "typer", "matplotlib", "dask", "z3", "flint"}


def test_slices_cover_the_range_once_and_report_from_the_caller():
    seen, reports = [], []
    run_slices(
        lambda start, stop: seen.extend(range(start, stop)),
        1000,
        7,
        4,
        lambda done, total: reports.append((done, total, threading.current_thread())),
    )
    assert sorted(seen) == list(range(1000))
    assert reports[-1][:2] == (1000, 1000)
    assert {thread for *_, thread in reports} == {threading.current_thread()}


def test_an_error_in_the_caller_stops_the_other_threads():
    def work(start, stop):
        all_started.wait()
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        try:
            while True:
                checkpoint()
        finally:
            stopped.append(start)

    stopped, all_started = [], threading.Barrier(3)
    with pytest.raises(KeyboardInterrupt):
        run_slices(work, 10, 1, 3, print)
    assert len(stopped) == 2


def test_threads_work_in_a_forked_child():
    code = """
import multiprocessing
from pygames import dice
def profit(seed):
    return dice.simulate([1, 4], [2, 3], games=5000, rng=seed, threads=2).profit.sum()
here = profit(1)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(profit, [1]).get(60) == here)
"""
    assert python(code) == "True"


def test_a_failed_write_keeps_the_old_file():
    def write_half():
        with replacing(path) as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    path = Path("kept.txt")
    path.write_text("old")
    with pytest.raises(OSError, match=r"No space.*kept\.txt"):
        write_half()
    assert [(file, file.read_text()) for file in Path().iterdir()] == [(path, "old")]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_alike_in_every_encoding(encoding):
    Path("text").write_bytes("Grün\r\n1\r2".encode(encoding))
    assert read_text(Path("text")) == "Grün\n1\n2"
    Path("text").write_bytes(("Grün\n" * 30 + "\x1a").encode(encoding))  # as DOS ends a file
    assert read_text(Path("text")) == "Grün\n" * 30


@pytest.mark.parametrize("name", ["Grün", "Été", "Zoë", "ÀÉ", "½", "€", "Müller\u2019s"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
def test_a_short_text_is_not_mistaken(name, encoding):
    Path("text").write_bytes(f"{name}: d6\n".encode(encoding))
    assert read_text(Path("text")) == f"{name}: d6\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accented_letter_is_enough(encoding):
    for letter in bytes(range(0xC0, 0x100)).decode("cp1252"):
        Path("text").write_bytes(f"Gr{letter}n,1,2".encode(encoding))
        assert read_text(Path("text")) == f"Gr{letter}n,1,2"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_document_saved_again_opens_with_no_detection(encoding, monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", None)
    Path("saved").write_bytes('{"format": "é",\r\n"version": 1}\r\n'.encode(encoding))
    with read_document(Path("saved"), "é", 1) as document:
        assert document == {"format": "é", "version": 1}
