"""A player that knows only the rules, and learns from games."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from pygames._arrays import Floats
from pygames._checks import PathLike, Progress, file_path, flag, items, progress, whole
from pygames._core import nim_learning
from pygames._files import read_document, write_document
from pygames._random import Seed, generator
from pygames.errors import BadValueError

MAX_STICKS = 1_000_000
MAX_VALUES = 5_000_000
MAX_GAMES = 10**12
STICKS_A_SLICE = 5_000_000

FILE_KIND = "pygames-nim-learner"
FILE_VERSION = 1


class Learner:
    """Q-learning on one pile. Whoever takes the last stick wins or, in `misere`, loses.

    >>> learner = Learner()
    >>> learner.learn([3, 3, 1, 3])
    >>> learner.choose(3)
    3
    """

    def __init__(self, sticks: int = 10, max_take: int = 3, misere: bool = False) -> None:
        shape = whole("max_take", max_take, 1, MAX_STICKS), whole("sticks", sticks, 1, MAX_STICKS)
        if shape[0] * shape[1] > MAX_VALUES:
            raise BadValueError(
                f"sticks times max_take is {shape[0] * shape[1]:,}, "
                f"past the limit of {MAX_VALUES:,}"
            )
        self._misere = flag("misere", misere)
        self._q = np.zeros(shape)
        self._games = 0

    @property
    def q(self) -> Floats:
        """q[take - 1, pile - 1]: 1 if the move is known to win, -1 to lose, and otherwise 0."""
        return self._q

    @property
    def games(self) -> int:
        """How many games it has learned from."""
        return self._games

    @property
    def sticks(self) -> int:
        """The full pile."""
        return int(self._q.shape[1])

    @property
    def max_take(self) -> int:
        """The most sticks that a turn may take."""
        return len(self._q)

    @property
    def misere(self) -> bool:
        """Whether the last stick loses."""
        return self._misere

    def __repr__(self) -> str:
        return (
            f"Learner(sticks={self.sticks}, max_take={self.max_take}, "
            f"misere={self.misere}, games={self.games})"
        )

    def choose(self, pile: int, *, rng: Seed = None) -> int:
        """The legal take of highest value; ties are broken at random."""
        pile = whole("pile", pile, 1, self.sticks)
        best = nim_learning.best_value(self._q, pile)
        return int(nim_learning.best_take(self._q, pile, best, generator(rng).random()))

    def learn(self, takes: Iterable[int]) -> None:
        """Learn from one finished game: both players' takes, in order, from the full pile."""
        moves = [
            whole("each of takes", take, 1, self.max_take)
            for take in items("takes", takes, MAX_STICKS)
        ]
        if sum(moves) != self.sticks:
            problem = "is unfinished" if sum(moves) < self.sticks else "takes more than there are"
            raise BadValueError(
                f"takes must add up to {self.sticks} sticks, not {sum(moves)}: this game {problem}"
            )
        best = nim_learning.best_values(self._q)
        nim_learning.replay(self._q, best, np.array(moves), self._last_stick())
        self._games += 1

    def train(self, games: int, *, rng: Seed = None, on_progress: Progress | None = None) -> None:
        """Play itself, with one move in four made at random, and learn from each game."""
        games = whole("games", games, 0, MAX_GAMES)
        rng, report = generator(rng), progress(on_progress)
        self_play, stride = nim_learning.compiled_self_play(), max(1, STICKS_A_SLICE // self.sticks)
        for done in range(0, games, stride):
            count = min(stride, games - done)
            with rng.bit_generator.lock:
                self_play(self._q, count, self._last_stick(), rng)
            self._games += count
            report(done + count, games)

    def save(self, path: PathLike) -> None:
        """Write the table as versioned JSON, atomically."""
        content = {"misere": self.misere, "games": self.games, "q": self._q.tolist()}
        write_document(file_path("path", path), FILE_KIND, FILE_VERSION, content)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a learner that `save` wrote."""
        with read_document(file_path("path", path), FILE_KIND, FILE_VERSION) as document:
            q = np.array(document["q"])
            if q.ndim != 2 or q.dtype.kind not in "if" or not np.isfinite(q).all():
                raise BadValueError("q must be a table of finite numbers")
            learner = cls(q.shape[1], q.shape[0], document["misere"])
            learner._q[:] = q
            learner._games = whole("games", document["games"], 0)
            return learner

    def _last_stick(self) -> float:
        return -1.0 if self._misere else 1.0

    def _absorb(self, trained: "Learner", games: int) -> None:
        """Take over what a copy of this learner found out in that many more games."""
        np.copyto(self._q, trained.q, where=trained.q != 0)
        self._games += games
