"""The ways in which a roll can fall. Its size is counted first, and icepool then works it out."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from pygames.dice._die import MAX_SIDES, Face
from pygames.dice._sums import sum_of_copies
from pygames.errors import BadValueError

MAX_ROLLED_DICE = 1_000
MAX_ROLLED_FACES = 20_000
MAX_ROLL_DIGITS = 2_000
MAX_TOTALS = 50_000
MAX_TOTALS_DIGITS = 2_000_000
MAX_ROLL_STEPS = 5_000_000
MAX_POOL_DICE = 200
MAX_POOL_FACES = 400  # icepool recurses once for each
MAX_POOL_STEPS = 50_000_000
RAREST_EXPLOSION = Fraction(1, 10**15)
COMPARISONS: dict[str, Callable[[Face, Face], bool]] = {
    "": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

# Faces, and the sides that show each. A range stays unlisted until its size has been checked.
Runs = tuple[tuple[Sequence[Face], int], ...]


class Condition(NamedTuple):
    comparison: str
    number: int

    def holds(self, face: Face) -> bool:
        return COMPARISONS[self.comparison](face, self.number)


class RolledDie(NamedTuple):
    runs: Runs
    reroll: Condition | None = None
    rerolls_once: bool = False
    explodes: bool = False


class Pool(NamedTuple):
    """Dice of which the `kept` highest or lowest are summed, or counted if they succeed."""

    sign: int
    dice: Counter[RolledDie]
    kept: int
    highest: bool
    success: Condition | None


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadValueError(f"it is past the limit of {limit:,} {what}")


def _face_count(runs: Runs) -> int:
    return sum(len(faces) for faces, _ in runs)


def counts_of(runs: Runs) -> Counter[Face]:
    check_limit(_face_count(runs), MAX_SIDES, "faces")
    counts: Counter[Face] = Counter()
    for faces, sides in runs:
        counts.update(faces if sides == 1 else dict.fromkeys(faces, sides))
    return counts


def _unit(faces: set[Face]) -> Fraction:
    """The largest number of which all are multiples. Whole numbers add far faster."""
    exact, denominator, too_long = [Fraction(face) for face in faces], 1, 10**MAX_ROLL_DIGITS
    for face in exact:
        if (denominator := math.lcm(denominator, face.denominator)) >= too_long:
            raise BadValueError(
                f"its faces' common denominator is past the limit of {MAX_ROLL_DIGITS:,} digits"
            )
    return Fraction(math.gcd(*(face.numerator for face in exact)) or 1, denominator)


class _Size(NamedTuple):
    """Upper bounds on a die or a sum, whose values are whole units."""

    values: int
    span: int

    def plus(self, other: "_Size") -> "_Size":
        span = self.span + other.span
        return _Size(min(self.values * other.values, span + 1), span)

    def times(self, dice: int) -> "_Size":
        span = self.span * dice
        return _Size(min(math.comb(self.values + dice - 1, dice), span + 1), span)


class _Plan:
    """Counts a roll's work against the limits. Nothing slow happens until `work_out`."""

    def __init__(self, pools: list[Pool]) -> None:
        faces = {face for pool in pools for die in pool.dice for face in counts_of(die.runs)}
        self.unit = Fraction(1) if pools[0].success else _unit(faces)
        self.steps, self.pool_steps, self.digits = 0, 0, 0.0
        self.pools = [(pool, self._dice(pool)) for pool in pools]
        total = _Size(1, 0)
        for pool, dice in self.pools:
            total = self._add(total, self._pool_size(pool, dice))
        longest = math.log10(self.unit.denominator * (1 + math.ceil(max(max(faces), -min(faces)))))
        check_limit(int(total.values * longest), MAX_TOTALS_DIGITS, "digits in all its totals")

    def _dice(self, pool: Pool) -> list[tuple[Any, int, int]]:
        """Each kind of die before it explodes, its most explosions, and how many there are."""
        import icepool

        dice = []
        for rolled, count in pool.dice.items():
            die: Any = icepool.Die(counts_of(rolled.runs))
            if rolled.reroll:
                again = set(filter(rolled.reroll.holds, die))
                if len(again) < len(die):
                    die = die.reroll(again, depth=1 if rolled.rerolls_once else "inf")
                elif not rolled.rerolls_once:
                    raise BadValueError("every face is rerolled, so the roll never ends")
            if rolled.explodes and len(die) == 1:
                raise BadValueError("every face explodes, so the roll never ends")
            depth, top = 0, Fraction(die.quantities()[-1], die.denominator())
            while True:
                self.digits += count * math.log10(die.denominator())
                check_limit(int(self.digits), MAX_ROLL_DIGITS, "digits in its ways to fall")
                if not rolled.explodes or top ** (depth + 1) < RAREST_EXPLOSION:
                    break
                depth += 1
            ways: Counter[int] = Counter()
            for face, sides in die.items():
                ways[int(pool.success.holds(face) if pool.success else face / self.unit)] += sides
            dice.append((icepool.Die(ways), depth, count))
        return dice

    def _spend(self, steps: int, size: _Size) -> _Size:
        check_limit(size.values, MAX_TOTALS, "different totals")
        self.steps += steps
        check_limit(self.steps, MAX_ROLL_STEPS, "steps of adding")
        return size

    def _add(self, one: _Size, other: _Size) -> _Size:
        return self._spend(one.values * other.values, one.plus(other))

    def _pool_size(self, pool: Pool, dice: list[tuple[Any, int, int]]) -> _Size:
        sizes, ends = [], []
        for die, depth, count in dice:
            low, top = die.min_outcome(), die.max_outcome()
            ends += [low, top, low + depth * top, top + depth * top]
            size = _Size((len(die) - 1) * (depth + 1) + 1, top - low + depth * abs(top))
            sizes.append((self._spend(size.values * depth, size), count))
        if pool.kept == pool.dice.total():
            total = _Size(1, 0)
            for size, count in sizes:
                if size.span >= 2 * size.values:  # close faces are summed as one power
                    for thrown in range(count):
                        self._spend(size.times(thrown).values * size.values, size)
                total = self._add(total, size.times(count))
            return total
        span = max(ends) - min(ends)
        faces = _Size(min(sum(size.values for size, _ in sizes), span + 1), span)
        if pool.kept == 1:
            return self._spend(faces.values * len(sizes), faces)
        check_limit(pool.dice.total(), MAX_POOL_DICE, "dice in a pool that keeps several")
        check_limit(faces.values, MAX_POOL_FACES, "faces in a pool that keeps several")
        total = self._spend(0, faces.times(pool.kept))
        # At each face, each die has shown a better one, shows this one, or is yet to show.
        splits = math.prod(math.comb(count + 2, 2) for _, count in sizes)
        self.pool_steps += faces.values * splits * (total.values + 100)
        check_limit(self.pool_steps, MAX_POOL_STEPS, "steps of keeping")
        return total

    def work_out(self) -> dict[Face, int]:
        import icepool

        total: Any = icepool.Die([0])
        for pool, kinds in self.pools:
            # Where low faces succeed, the highest dice are the ones that count for least.
            is_reversed = pool.success is not None and "<" in pool.success.comparison
            is_highest, dice = pool.highest != is_reversed, []
            for die, depth, count in kinds:
                die = die.explode(depth=depth)
                if pool.kept == pool.dice.total():
                    dice.append(icepool.Die(sum_of_copies(dict(die), count)))
                elif pool.kept == 1:  # icepool finds the best of like dice far faster
                    dice.append(die.highest(count) if is_highest else die.lowest(count))
                else:
                    dice += [die] * count
            keep: Any = icepool.highest if is_highest else icepool.lowest
            kept = keep(dice, keep=min(pool.kept, len(dice)))
            total = total + kept if pool.sign > 0 else total - kept
        return {units * self.unit: ways for units, ways in total.items()}


def roll_counts(pools: list[Pool], constant: int) -> dict[Face, int]:
    """In how many ways the pools and the constant make each total."""
    first, *_ = kinds = [die for pool in pools for die in pool.dice]
    thrown = sum(pool.dice.total() for pool in pools)
    check_limit(thrown, MAX_ROLLED_DICE, "dice")
    if thrown == 1 and not (first.reroll or first.explodes or pools[0].success):
        sign = pools[0].sign
        return {constant + sign * face: ways for face, ways in counts_of(first.runs).items()}
    check_limit(sum(_face_count(die.runs) for die in kinds), MAX_ROLLED_FACES, "faces in a roll")
    for pool in pools:
        if pool.success and pool.kept > 1:
            faces = [face for die in pool.dice for face in counts_of(die.runs)]
            if not min(faces) <= pool.success.number <= max(faces):
                raise BadValueError(
                    f"{pool.success.number} is beyond every face, and a comparison counts the "
                    "dice that meet it, one by one: it does not test their sum"
                )
    return {constant + total: ways for total, ways in _Plan(pools).work_out().items()}
