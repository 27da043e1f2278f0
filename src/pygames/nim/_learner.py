"""A player that knows only the rules, and learns from games."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from pygames._arrays import Floats
from pygames._checks import PathLike, Progress, file_path, flag, instance, items, progress, whole
from pygames._core.nim import learning as kernel
from pygames._files import read_document, write_document
from pygames._random import Seed, bit_generator, draw_fraction
from pygames._tables import ShownAsTable, Table
from pygames.errors import BadValueError

MAX_STICKS = 1_000_000
MAX_VALUES = 5_000_000
MAX_GAMES = 10**12
STICKS_A_SLICE = 5_000_000

FILE_KIND = "pygames-nim-learner"
FILE_VERSION = 1


class Learner(ShownAsTable):
    """A player of one pile that starts out knowing only the rules, and learns by Q-learning.

    Parameters
    ----------
    sticks : int, default 10
        The full pile, from 1 to 1,000,000.
    max_take : int, default 3
        A turn takes from 1 to this many sticks. At most 1,000,000.
    misere : bool, default False
        Whoever takes the last stick loses, instead of winning.

    Raises
    ------
    ValueError, TypeError
        If a count is not a whole number in its range, `sticks` times `max_take` is past 5,000,000,
        or `misere` is not True or False.

    Notes
    -----
    A game is replayed from its end. The last move is worth 1 (-1 in misere), and any other is worth
    minus the best value in the pile that it leaves. There is no chance in the game, so the learning
    rate is 1 and there is no discount: a value is 0 until it is proved to be 1 or -1.

    Examples
    --------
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
        return self._q.view()  # whose shape is not the one that the kernel trusts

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
        """Choose a legal take of the highest value.

        Parameters
        ----------
        pile : int
            The sticks left, from 1 to `sticks`.
        rng : int, or whatever numpy.random.default_rng takes, optional
            Breaks ties. None draws a fresh seed.

        Returns
        -------
        int
            One of `best_takes`.

        Raises
        ------
        ValueError, TypeError
            If `pile` is not a whole number in that range, or `rng` is not a seed.

        Examples
        --------
        >>> Learner().choose(2, rng=0) in (1, 2)
        True
        """
        pile = whole("pile", pile, 1, self.sticks)
        best = kernel.best_value(self._q, pile)
        return int(kernel.best_take(self._q, pile, best, draw_fraction(rng)))

    def best_takes(self, pile: int) -> list[int]:
        """List the legal takes of the highest value, among which `choose` picks.

        Parameters
        ----------
        pile : int
            The sticks left, from 1 to `sticks`.

        Returns
        -------
        list of int
            In rising order. They are the best by what it has learned, which may not be much.

        Raises
        ------
        ValueError, TypeError
            If `pile` is not a whole number in that range.

        Examples
        --------
        >>> learner = Learner()
        >>> learner.learn([3, 3, 1, 3])
        >>> learner.best_takes(3), learner.best_takes(4)
        ([3], [2, 3])
        """
        pile = whole("pile", pile, 1, self.sticks)
        values = self._q[:pile, pile - 1]
        return [int(row) + 1 for row in np.flatnonzero(values == values.max())]

    def learn(self, takes: Iterable[int]) -> None:
        """Learn from one finished game, from the moves of both players.

        Parameters
        ----------
        takes : iterable of int
            Every take of the game in order, from the full pile.

        Raises
        ------
        ValueError, TypeError
            If a take is not legal, or they do not add up to `sticks`. Nothing is learned then.

        Examples
        --------
        >>> learner = Learner(sticks=4)
        >>> learner.learn([1, 3])
        >>> learner.q.tolist()
        [[0.0, 0.0, 0.0, -1.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]
        """
        moves = [
            whole("each of takes", take, 1, self.max_take)
            for take in items("takes", takes, MAX_STICKS)
        ]
        if sum(moves) != self.sticks:
            problem = "is unfinished" if sum(moves) < self.sticks else "takes more than there are"
            raise BadValueError(
                f"takes must add up to {self.sticks} sticks, not {sum(moves)}: this game {problem}"
            )
        best = kernel.best_values(self._q)
        kernel.replay(self._q, best, np.array(moves), self._last_stick())
        self._games += 1

    def train(self, games: int, *, rng: Seed = None, on_progress: Progress | None = None) -> None:
        """Play itself, with one move in four made at random, and learn from each game.

        Parameters
        ----------
        games : int
            How many games, from 0 to 10**12.
        rng : int, or whatever numpy.random.default_rng takes, optional
            The same seed plays the same games. None draws a fresh one.
        on_progress : function(done, total), optional
            Called with the games played, of `games`.

        Raises
        ------
        ValueError, TypeError
            If `games` is not a whole number in that range, `rng` is not a seed, or `on_progress`
            cannot be called.

        Examples
        --------
        >>> learner = Learner()
        >>> learner.train(1000, rng=1)
        >>> learner.choose(10)
        2
        """
        games = whole("games", games, 0, MAX_GAMES)
        rng, report = np.random.Generator(bit_generator(rng)), progress(on_progress)
        self_play, stride = kernel.compiled_self_play(), max(1, STICKS_A_SLICE // self.sticks)
        for done in range(0, games, stride):
            count = min(stride, games - done)
            with rng.bit_generator.lock:
                self_play(self._q, count, self._last_stick(), rng)
            self._games += count
            report(done + count, games)

    def merge(self, other: "Learner") -> None:
        """Take over what another learner has proved, and add its games to the count.

        Parameters
        ----------
        other : Learner
            It is left unchanged. Each of its values that is not 0 replaces this learner's.

        Raises
        ------
        ValueError
            If its `sticks`, `max_take` or `misere` differs.

        Examples
        --------
        >>> learner, other = Learner(), Learner()
        >>> other.learn([3, 3, 1, 3])
        >>> learner.merge(other)
        >>> learner.best_takes(3), learner.games
        ([3], 1)
        """
        instance("other", other, Learner)
        if other.q.shape != self._q.shape or other.misere != self.misere:
            raise BadValueError(f"other must play the same game as {self}, not {other}")
        np.copyto(self._q, other.q, where=other.q != 0)
        self._games += other.games

    def save(self, path: PathLike) -> None:
        """Write the learner as versioned JSON, which every later pygames can `load`.

        Parameters
        ----------
        path : str or path-like
            The file to write. One that exists is replaced only once the new one is whole.

        Raises
        ------
        OSError
            If it cannot be written.
        ValueError, TypeError
            If `path` cannot be the name of a file, or `q` was given a value that is not finite.

        Examples
        --------
        >>> Learner().save("learner.json")
        """
        if not np.isfinite(self._q).all():
            raise BadValueError("q must be a table of finite numbers")
        content = {"misere": self.misere, "games": self.games, "q": self._q.tolist()}
        write_document(file_path("path", path), FILE_KIND, FILE_VERSION, content)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a learner that `save` wrote.

        Parameters
        ----------
        path : str or path-like
            The file to read.

        Returns
        -------
        Learner
            With the rules, table and count of games that were saved.

        Raises
        ------
        OSError
            If it cannot be read.
        ValueError
            If it is not a learner's file, is damaged, or is of a later format (`NewerFormatError`).

        Examples
        --------
        >>> Learner(sticks=21).save("learner.json")
        >>> Learner.load("learner.json")
        Learner(sticks=21, max_take=3, misere=False, games=0)
        """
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

    def _as_table(self) -> Table:
        rows = ((pile, *self.q[:pile, pile - 1].round(2)) for pile in range(1, self.sticks + 1))
        headings = ("pile", *(f"take {take}" for take in range(1, self.max_take + 1)))
        return Table(f"Q-values after {self.games:,} games", headings, rows, self.sticks)
