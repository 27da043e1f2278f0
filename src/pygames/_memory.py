"""Refuses a job that this machine cannot hold, before the system would kill it."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from pygames.errors import BadValueError

ALWAYS_FITS = 2**27


def _capacity() -> int:
    """What is free, on the machine and in any control group, plus what this process holds.

    A job that grows asks again with its whole size, most of which it holds already.
    """
    import proclimits
    import psutil

    free: int = psutil.virtual_memory().available
    held: int = psutil.Process().memory_info().rss
    if budget := proclimits.get_memory_budget():
        return min(min(free, budget.available) + held, budget.limit)
    return free + held


@contextmanager
def within_memory(job: str) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)  # and with them, what filled it
        raise BadValueError(f"{job} needs more memory than this process can have") from None


def check_fits(job: str, size: int) -> None:
    if size > ALWAYS_FITS and size > (capacity := _capacity()):
        raise BadValueError(
            f"{job} needs {size / 1e9:.1f} GB, past the limit of {capacity / 1e9:.1f} GB "
            "that is available to this process"
        )
