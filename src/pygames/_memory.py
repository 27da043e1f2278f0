"""Refuses a job that this machine cannot hold, before the system would kill it."""

import math
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from pygames.errors import BadValueError

ALWAYS_FITS = 2**27


def _capacity() -> float:
    """The tightest limit on this process's control group and those above it, or all the memory."""
    import proclimits

    budget = proclimits.get_memory_budget()
    return budget.limit if budget else proclimits.get_machine_memory_bytes() or math.inf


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
            f"{job} needs {size / 1e9:.1f} GB, past this machine's limit of {capacity / 1e9:.1f} GB"
        )
