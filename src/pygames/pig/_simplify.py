"""From an evolved rule to one that a person can play."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, product

import numpy as np

from pygames._arrays import Floats
from pygames._checks import Progress, instance, one_of, progress, shown, whole
from pygames.errors import BadTypeError
from pygames.pig._fitness import fitness
from pygames.pig._game import STANDARD_GAME, Game
from pygames.pig._lattice import edge_of, levelled, sample_states, whole_units
from pygames.pig._objectives import OBJECTIVES, check_size
from pygames.pig._policies import Perceptron, Policy, for_kernels

MAX_LARGEST = 1000
DIRECTIONS = 40  # tried for each unit, in each round
RUNNERS_UP = 6  # of those, tried together with another unit's
MOST_ROUNDS = 4
TIE = 1e-13

Grade = Callable[[Floats], Floats]  # from rules (n, units, weights) to their fitness


def _with_unit(units: Floats, index: int | list[int], candidates: Floats) -> Floats:
    rules = np.repeat(units[None], len(candidates), axis=0)
    rules[:, index] = candidates
    return rules


def _tune_biases(rules: Floats, index: int, grade: Grade) -> Floats:
    """Move one unit's bias downhill in each rule, by steps that halve; return their fitness."""
    found = grade(rules)
    steps = np.maximum(np.abs(rules[:, index, :-1]).max(axis=1) // 2, 1)
    while (moving := np.flatnonzero(steps)).size:
        tried = np.stack([rules[moving]] * 2)
        tried[:, :, index, -1] += steps[moving] * [[-1], [1]]
        grades = grade(tried.reshape(-1, *rules.shape[1:])).reshape(2, -1)
        gains = np.flatnonzero(grades.min(axis=0) < found[moving] * (1 - TIE))
        side = grades.argmin(axis=0)[gains]
        rules[moving[gains], index], found[moving[gains]] = (
            tried[side, gains, index],
            grades[side, gains],
        )
        steps[np.delete(moving, gains)] //= 2
    return found


def _by_merit(rules: Floats, found: Floats) -> Floats:
    """Fittest first; of those that tie with the fittest, the one with the smallest weights."""
    tied = np.maximum(found, found.min() * (1 + TIE))
    return rules[np.lexsort((np.abs(rules[..., :-1]).sum(axis=(1, 2)), tied))]


def _without_idle_units(units: Floats, grade: Grade) -> Floats:
    for index in reversed(range(len(units))):
        fewer = np.delete(units, index, axis=0)
        if len(fewer) and grade(fewer[None])[0] <= grade(units[None])[0] * (1 + TIE):
            units = fewer
    return units


def _round(
    units: Floats, states: Floats, largest: int, grade: Grade, step: Callable[[], None]
) -> Floats:
    """Choose each unit afresh, and then each pair, since two that meet must move together."""
    choices = []
    for index in range(len(units)):
        candidates = whole_units(units[index], edge_of(units, index, states), largest, DIRECTIONS)
        if (units[index] % 1 == 0).all() and np.abs(units[index, :-1]).max() <= largest:
            candidates = np.vstack([units[index], candidates])
        rules = _with_unit(units, index, candidates)
        rules = _by_merit(rules, _tune_biases(rules, index, grade))
        units = rules[0]
        choices.append(rules[:RUNNERS_UP, index])
        step()
    for pair in combinations(range(len(units)), 2):
        rules = _with_unit(
            units, list(pair), np.array(list(product(*(choices[index] for index in pair))))
        )
        rules = _by_merit(rules, grade(rules))[:RUNNERS_UP]
        for index in pair:
            found = _tune_biases(rules, index, grade)
        rules = np.vstack([units[None], rules])
        units = _by_merit(rules, np.append(grade(units[None]), found))[0]
        step()
    return units


def simplify(
    policy: Policy,
    game: Game = STANDARD_GAME,
    *,
    objective: str | None = None,
    largest: int = 10,
    threads: int | None = None,
    on_progress: Progress | None = None,
) -> Perceptron:
    """Find the best rule near a given one whose weights are all whole numbers.

    Units that change nothing are dropped. For each of the others, whole units that cut through
    the same decisions are graded exactly, alone and in pairs, until none does better. It is a
    local search: another start may end lower.

    Parameters
    ----------
    policy : Perceptron, HoldAt, RollTimes or KeepPaceEndRace
        The rule to start from.
    game : Game, optional
        The target and the die. Default: ordinary Pig to 100.
    objective : {"turns", "duel"}, optional
        What to keep low. Default: "duel" if the policy sees `opponent`, else "turns".
    largest : int, default 10
        The greatest size of a weight on a feature, up to 1,000. A bias may be any whole number.
    threads : int, optional
        How many to use; the result does not depend on it. Default: every usable core.
    on_progress : callable, optional
        Called as ``on_progress(done, total)``, counting units and pairs tried; it may end early.

    Returns
    -------
    Perceptron
        On the same features. Its `describe` says it in words.

    Raises
    ------
    ValueError
        If the target is too high for the objective, or `largest` is out of range.
    TypeError
        If the policy has no weights, as a `Custom` or a solved one has not.

    Examples
    --------
    >>> print(simplify(Perceptron([-0.13, -1.02, 19.9])).describe())
    Roll while turn total <= (99 - rolls so far) / 5
    """
    weighted = for_kernels(policy, instance("game", game, Game))
    if weighted.weights is None:
        raise BadTypeError(
            f"policy must have weights, as a Perceptron does, not be {shown(policy)}"
        )
    features, report = weighted.sees, progress(on_progress)
    if objective is None:
        objective = "duel" if "opponent" in features else "turns"
    check_size(objective := one_of("objective", objective, OBJECTIVES), game, features)
    largest = whole("largest", largest, 1, MAX_LARGEST)
    grade = partial(fitness, game=game, features=features, objective=objective, threads=threads)

    units = _without_idle_units(levelled(weighted.weights), grade)
    states = sample_states(game, features, objective == "duel")
    done, total = 0, MOST_ROUNDS * len(units) * (len(units) + 1) // 2

    def step() -> None:
        nonlocal done
        report(done := done + 1, total)

    for _ in range(MOST_ROUNDS):
        before, units = units, _round(units, states, largest, grade, step)
        if np.array_equal(before, units):
            break
    report(total, total)
    units = _without_idle_units(units, grade) + 0.0
    return Perceptron(units[np.argsort(-units[:, -1], kind="stable")], features)
