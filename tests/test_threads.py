import threading

import pytest

from pygames._threads import run_slices
from tests.support import python


def test_an_error_in_another_thread_reaches_the_caller():
    def work(start, stop):
        both_started.wait(60)
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError

    both_started = threading.Barrier(2)
    with pytest.raises(MemoryError):
        run_slices(work, 2, 1, 2, lambda done, total: None)


def test_a_thread_that_outlives_the_main_one_still_gets_helpers():
    code = """
import threading
from pygames._threads import run_slices
def late():
    threading.main_thread().join()
    both = threading.Barrier(2)
    run_slices(lambda start, stop: both.wait(60), 2, 1, 2, max)
    print("done")
threading.Thread(target=late).start()
"""
    assert python(code) == "done"


def test_exit_does_not_wait_for_a_daemons_job():
    code = """
import threading, time
from pygames._threads import run_slices
started = threading.Barrier(3)
def work(start, stop):
    started.wait(60)
    time.sleep(60)
    print("waited for", flush=True)
threading.Thread(target=run_slices, args=[work, 2, 1, 2, max], daemon=True).start()
started.wait(60)
"""
    assert python(code) == ""
