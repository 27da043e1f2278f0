"""The learner that lives in the user's data folder, shared by games that run at the same time."""

import itertools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pygames.errors import BadValueError, InputError, NewerFormatError
from pygames.nim import Learner

LOCK_SECONDS = 20


class Memory:
    """Raises OSError if the folder is unusable, and NewerFormatError for a later format."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        from platformdirs import user_data_dir

        home = os.environ.get("PYGAMES_HOME") or user_data_dir("pygames", appauthor=False)
        self.path = Path(home).expanduser() / "nim.json"
        self._warn = warn

    def recall(self) -> Learner:
        try:
            return self._read()
        except NewerFormatError:
            raise
        except InputError:
            with self._locked():
                return self._read_or_set_aside()

    @contextmanager
    def updating(self) -> Iterator[Learner]:
        """The latest learner, to change in the block while no other process can."""
        with self._locked():
            learner = self._read_or_set_aside()
            yield learner
            learner.save(self.path)

    def forget(self) -> None:
        if self.path.exists():
            with self._locked():
                self._read_or_set_aside()
                self.path.unlink(missing_ok=True)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self.path}.lock", timeout=LOCK_SECONDS):
            for draft in self.path.parent.glob(f".{self.path.name}.*.tmp"):  # of a killed `save`
                draft.unlink(missing_ok=True)
            yield

    def _read(self) -> Learner:
        blank = Learner()
        try:
            learner = Learner.load(self.path)
        except FileNotFoundError:
            return blank
        if learner.q.shape != blank.q.shape or learner.misere:
            raise BadValueError(f"{self.path} is for another game")
        return learner

    def _read_or_set_aside(self) -> Learner:
        try:
            return self._read()
        except NewerFormatError:
            raise
        except InputError:
            names = (Path(f"{self.path}.damaged-{number}") for number in itertools.count(1))
            aside = self.path.rename(next(name for name in names if not name.exists()))
            self._warn(f"{self.path} was damaged, and is now {aside.name}")
            return Learner()
