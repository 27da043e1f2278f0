"""Python threads over kernels that release the GIL, and the means to stop them."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from queue import SimpleQueue

from pygames._checks import Progress, whole

MAX_THREADS = 1024

_this_thread = threading.local()

# Helpers park between calls, since starting a thread costs as much as a small job.
# ThreadPoolExecutor will not do: once the main thread ends it refuses other threads' jobs, and it
# holds up the exit for a daemon's.
_Inbox = SimpleQueue[tuple[Callable[[], None], threading.Event]]
_parked: list[_Inbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_parked.clear)  # a child inherits no threads


class StoppedError(Exception):
    """Ends a worker's kernel once its caller has given up."""


def checkpoint() -> None:
    """Called by long kernels. In the main thread, merely running Python delivers Ctrl-C."""
    stop = getattr(_this_thread, "stop", None)
    if stop is not None and stop.is_set():
        raise StoppedError


@contextmanager
def stopped_by(stop: threading.Event) -> Iterator[None]:
    """Within the block, this thread's kernels end soon after `stop` is set."""
    _this_thread.stop = stop
    try:
        yield
    finally:
        _this_thread.stop = None


@cache  # reading it takes longer than a small job
def _cpu_quota() -> int:
    """The cores' worth of time that this process's control groups allow, rounded up."""
    import proclimits

    return math.ceil(proclimits.get_cpu_limit() or MAX_THREADS)


class _EveryCore(int):
    """A number of threads that nobody chose, so that the CPU quota may lower it."""


def thread_count(threads: int | None, name: str = "threads") -> int:
    """The most threads to use. Pass it through `within_quota` before starting any."""
    if threads is not None:
        return whole(name, threads, 1, MAX_THREADS)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _EveryCore(min(cores or 1, MAX_THREADS))


def within_quota(threads: int) -> int:
    return min(threads, _cpu_quota()) if isinstance(threads, _EveryCore) else threads


def _serve(inbox: _Inbox) -> None:
    while True:
        task, finished = inbox.get()
        task()
        del task  # and with it the caller's arrays
        _parked.append(inbox)
        finished.set()


def _hand_over(task: Callable[[], None]) -> threading.Event:
    """Run a task that raises nothing on a helper thread; the event says when it has finished."""
    try:
        inbox = _parked.pop()
    except IndexError:
        inbox = _Inbox()
        threading.Thread(target=_serve, args=[inbox], name="pygames", daemon=True).start()
    finished = threading.Event()
    inbox.put((task, finished))
    return finished


def run_slices(
    work: Callable[[int, int], object], total: int, size: int, threads: int, on_progress: Progress
) -> None:
    """Call `work(start, stop)` over range(total), `size` at a time.

    The calling thread works too, and it alone reports progress.
    """
    starts = iter(range(0, total, size))
    stop, lock = threading.Event(), threading.Lock()
    errors: list[BaseException] = []
    done = 0

    def work_off(report: Progress) -> None:
        nonlocal done
        while not stop.is_set():
            with lock:
                start = next(starts, total)
            if start == total:
                return
            end = min(start + size, total)
            work(start, end)
            with lock:
                done += end - start
            if (so_far := done) < total:
                report(so_far, total)

    def assist() -> None:
        try:
            with stopped_by(stop):
                work_off(lambda done, total: None)
        except BaseException as error:
            errors.append(error)
            stop.set()

    if threads > 1 and total > size:  # a job for one thread is spared reading the quota
        threads = within_quota(threads)
    helpers: list[threading.Event] = []
    try:
        for _ in range(min(threads, -(-total // size)) - 1):
            helpers.append(_hand_over(assist))
        work_off(on_progress)
        for helper in helpers:
            helper.wait()
    finally:
        stop.set()
        for helper in helpers:
            helper.wait()
    if errors:
        raise errors[0]
    on_progress(total, total)


@contextmanager
def in_order_behind(
    threads: int, on_wait: Callable[[], object]
) -> Iterator[Callable[[Callable[[], object], int, int], object]]:
    """Gives `hand_on(task, size, backlog)`. Tasks run in order, on a helper if there may be one.

    The call returns once the earlier tasks that are unfinished have at most `backlog` in size.
    """
    if threads == 1 or within_quota(threads) == 1:
        yield lambda task, size, backlog: task()
        return
    tasks = SimpleQueue[tuple[Callable[[], object], threading.Event] | None]()
    unfinished: deque[tuple[threading.Event, int]] = deque()
    stop, errors = threading.Event(), list[BaseException]()

    def assist() -> None:
        with stopped_by(stop):
            while entry := tasks.get():
                try:
                    if not stop.is_set():
                        entry[0]()
                except BaseException as error:
                    errors.append(error)
                    stop.set()
                entry[1].set()
                del entry

    def catch_up(backlog: int) -> None:
        while unfinished and (
            unfinished[0][0].is_set() or sum(size for _, size in unfinished) > backlog
        ):
            if unfinished[0][0].wait(0.1):
                unfinished.popleft()
            else:
                on_wait()
        if errors:
            raise errors[0]

    def hand_on(task: Callable[[], object], size: int, backlog: int) -> None:
        tasks.put((task, finished := threading.Event()))
        catch_up(backlog)
        unfinished.append((finished, size))

    helper = _hand_over(assist)
    try:
        yield hand_on
        catch_up(-1)
    finally:
        stop.set()
        tasks.put(None)
        helper.wait()
