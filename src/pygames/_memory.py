"""Refuses a job that this machine cannot hold, before the system would kill it."""

import os
from contextlib import suppress
from pathlib import Path

from pygames.errors import BadValueError

ALWAYS_FITS = 2**27


def _capacity() -> float:
    limits = [float("inf")]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(ValueError, OSError):  # a container's own limit
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(limits)


def check_fits(job: str, size: int) -> None:
    if size > ALWAYS_FITS and size > (capacity := _capacity()):
        raise BadValueError(
            f"{job} needs {size / 1e9:.1f} GB, past this machine's limit of {capacity / 1e9:.1f} GB"
        )
