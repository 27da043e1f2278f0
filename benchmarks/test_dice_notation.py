import subprocess
import time

import pytest

from tests.support import COMMAND

MOST_SECONDS = 2


@pytest.mark.parametrize(
    ("roll", "mean"), [("100d6", "350"), ("20d20kh10", "152.536"), ("10d10!", "61.1111")]
)
def test_a_large_roll(note, sized, roll, mean):
    times = []
    for _ in range(sized(5, 1)):
        started = time.perf_counter()
        printed = subprocess.check_output([*COMMAND, "dice", "throw", roll], text=True)
        times.append(time.perf_counter() - started)
    assert f"Mean {mean}," in printed
    note(f"pygames dice throw {roll}, the whole process", f"{min(times):.2f} s")
    assert min(times) < sized(MOST_SECONDS, float("inf"))
