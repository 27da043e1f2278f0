"""The rules of Pig, and what a policy may see of a game."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from pygames._checks import items, one_of, real, shown, whole
from pygames._immutable import made_once
from pygames._random import Seed, draw_below, draw_fraction
from pygames._tables import ShownAsTable, Table
from pygames.errors import BadValueError
from pygames.pig._roll_table import BUSTS, WIPE_OUT, WIPES_OUT, RollTable, roll_table

MAX_TARGET = 10_000
MAX_SIDES = 1_000
MAX_POINTS = 10**9

FEATURES = ("rolls", "turn_total", "score", "opponent")
DEFAULT_FEATURES = ("rolls", "turn_total")

MAX_FREQUENCY = 1e100
LEAST_CHANCE = 1e-100

# Each face, with its frequency.
NAMED_DICE = {
    "pig": dict.fromkeys((0, 2, 3, 4, 5, 6), 1),
    "piglet": {0: 1, 1: 1},
    "two-dice": {WIPE_OUT: 1, 0: 10, 4: 1, 5: 2, 6: 3, 7: 4, 8: 5, 9: 4, 10: 3, 11: 2, 12: 1},
    "big-pig": {
        0: 10, 5: 2, 6: 2, 7: 4, 8: 5, 9: 4, 10: 2, 11: 2, 12: 1, 16: 1, 20: 1, 24: 1, 25: 1
    },
    # 6,000 rolls recorded by Kern, "Pig Data and Bayesian Inference on Multinomial
    # Probabilities" (2006).
    "pass-the-pigs": {
        WIPE_OUT: 23, 0: 1279, 1: 1304, 5: 2337, 10: 508, 15: 171, 20: 373, 25: 2, 40: 2, 60: 1
    },
}  # fmt: skip
GAME_NAMES = tuple(NAMED_DICE)


def _checked_frequencies(frequencies: object, faces: tuple[int, ...]) -> tuple[float, ...]:
    given = items("frequencies", frequencies, MAX_SIDES)
    if len(given) != len(faces):
        raise BadValueError(
            f"frequencies must have one for each of the {len(faces):,} faces, not {len(given):,}"
        )
    numbers = [real("each of frequencies", number, 0, MAX_FREQUENCY) for number in given]
    if any(0 < number < LEAST_CHANCE * max(numbers) for number in numbers):
        raise BadValueError(
            f"each of frequencies must be 0, or at least {LEAST_CHANCE:g} of the largest"
        )
    return tuple(
        int(number) if number.is_integer() and number < 2**53 else number for number in numbers
    )


@made_once
@dataclass(frozen=True, init=False)
class Game(ShownAsTable):
    """The rules of a game of Pig.

    A turn starts with a roll. A bust loses the turn total, a wipe-out the banked score too, and
    reaching the target wins at once. After any other roll the policy rolls again or holds, which
    banks the turn total.

    Parameters
    ----------
    target : int, default 100
        The score that wins, up to 10,000.
    faces : sequence of int, default (0, 2, 3, 4, 5, 6)
        The points on each face, with 0 for a bust and `WIPE_OUT` for a wipe-out; up to 1,000 faces.
    frequencies : sequence of float, optional
        How often each face comes up, as counts or as chances. Default: all equally.

    Raises
    ------
    ValueError
        If the target, a face or a frequency is out of range, or no face that comes up scores.

    Examples
    --------
    >>> Game(target=10, faces=[0, 1])  # Piglet, played with a coin
    Game(target=10, faces=(0, 1))
    """

    target: int
    faces: tuple[int, ...]
    frequencies: tuple[float, ...] | None = None

    def __init__(
        self,
        target: int = 100,
        faces: Sequence[int] = (0, 2, 3, 4, 5, 6),
        frequencies: Sequence[float] | None = None,
    ) -> None:
        points = tuple(
            whole("each of faces, with -1 for a wipe-out,", face, WIPE_OUT, MAX_POINTS)
            for face in items("faces", faces, MAX_SIDES)
        )
        if max(points) <= 0:
            raise BadValueError(f"faces {shown(points)} always bust: at least one must be above 0")
        if frequencies is not None:
            frequencies = _checked_frequencies(frequencies, points)
            if not any(face > 0 and often for face, often in zip(points, frequencies, strict=True)):
                raise BadValueError("frequencies must be above 0 for at least one face that scores")
        vars(self).update(
            target=whole("target", target, 1, MAX_TARGET), faces=points, frequencies=frequencies
        )

    @classmethod
    def named(cls, name: str, target: int = 100) -> "Game":
        """Give a well-known member of the Pig family.

        Parameters
        ----------
        name : {"pig", "piglet", "two-dice", "big-pig", "pass-the-pigs"}
            One of `GAME_NAMES`. The manual has each one's rules.
        target : int, default 100
            The score that wins.

        Returns
        -------
        Game
            With a face for each distinct outcome of a roll.

        Raises
        ------
        ValueError
            If the name is unknown, or the target is out of range.

        Examples
        --------
        >>> Game.named("piglet", target=10)
        Game(target=10, faces=(0, 1))
        """
        spelled = (
            "-".join(name.lower().replace("_", " ").split()) if isinstance(name, str) else name
        )
        die = NAMED_DICE[one_of("the game's name", spelled, GAME_NAMES)]
        return cls(target, list(die), list(die.values()) if max(die.values()) > 1 else None)

    def __repr__(self) -> str:
        weighted = "" if self.frequencies is None else f", frequencies={self.frequencies}"
        return f"{type(self).__name__}(target={self.target}, faces={self.faces}{weighted})"

    def roll(self, rng: Seed = None) -> int:
        """Roll the die once.

        Parameters
        ----------
        rng : int, or whatever numpy.random.default_rng takes, optional
            Pass one generator to every call, since one seed always gives the same roll.

        Returns
        -------
        int
            One of `faces`.

        Raises
        ------
        ValueError, TypeError
            If `rng` is not a seed or a generator.

        Examples
        --------
        >>> Game().roll() in (0, 2, 3, 4, 5, 6)
        True
        """
        if self.frequencies is None:
            return self.faces[draw_below(rng, len(self.faces))]
        ends = list(accumulate(self.frequencies))
        return self.faces[bisect_right(ends, draw_fraction(rng) * ends[-1])]

    @property
    def _table(self) -> RollTable:
        return roll_table(self.target, self.faces, self.frequencies)

    def _as_table(self) -> Table:
        rows, total = self._table.rows, sum(row.weight for row in self._table.rows)
        effects = {BUSTS: "bust", WIPES_OUT: "wipe-out"}
        chances = [
            (effects.get(row.effect, row.points), f"{row.weight / total:.4%}") for row in rows
        ]
        return Table(f"Pig to {self.target}", ("roll", "chance"), chances)


STANDARD_GAME = Game()


def checked_features(features: object) -> tuple[str, ...]:
    names = tuple(
        one_of("each of features", name, FEATURES) for name in items("features", features, 100)
    )
    if len(set(names)) < len(names):
        raise BadValueError(f"features must not repeat a name, as {names} does")
    return names


def feature_codes(features: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(FEATURES.index(name) for name in features)
