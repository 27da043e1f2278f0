import threading

import pytest

from pygames._threads import run_slices


def test_an_error_in_another_thread_reaches_the_caller():
    def work(start, stop):
        both_started.wait(60)
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError

    both_started = threading.Barrier(2)
    with pytest.raises(MemoryError):
        run_slices(work, 2, 1, 2, lambda done, total: None)
