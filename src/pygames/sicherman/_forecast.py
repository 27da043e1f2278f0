"""Refuses a search that is past a limit, after a small and bounded part of its work.

Every figure here errs low, so that no search within the limits is refused. Samples are seeded, so
the same question always gets the same answer.
"""

import math
from collections import Counter

import numpy as np

from pygames._arrays import Floats, Ints
from pygames._checks import progress
from pygames.sicherman import _estimates
from pygames.sicherman._candidates import MAX_SHIFTED, SHIFTED, Candidates, everything
from pygames.sicherman._combine import usable
from pygames.sicherman._estimates import QUICK_FACES, QUICK_SHARES, SAMPLED_SHARES
from pygames.sicherman._factors import Factored
from pygames.sicherman._lower_bound import Kind, sets_at_least
from pygames.sicherman._problem import Problem, too_large
from pygames.sicherman._shares import FACES_TRIED, MAX_FACES_TRIED, Shares, Sharing, joined

FEW_DICE = 6  # beyond this, random dice seldom leave a share for the last

_silent = progress(None)


def _nearest(rows: Shares | Ints, centre: Floats, most: int) -> Ints:
    return np.argsort(((rows - centre) ** 2).sum(axis=1), kind="stable")[:most]


def _central_dice(
    problem: Problem, factored: Factored, sharing: Sharing, centre: Floats, most: int
) -> Ints:
    """The shares of the dice nearest to an even share, which are in the most sets."""
    kinds = len(set(problem.sides))
    if _estimates.is_quick(sharing) and sharing.size * kinds <= QUICK_SHARES:
        tried = sharing.survivors(_silent)
    else:
        cut, rows = sharing.left.shape[1], math.isqrt(QUICK_SHARES // kinds)
        left = sharing.left[_nearest(sharing.left, centre[:cut], rows)]
        right = sharing.right[_nearest(sharing.right, centre[cut:-2], rows)]
        tried = joined(left, right, _estimates.some_survivors(sharing, left, right)[1])
    tried = tried[_nearest(tried, centre[:-2], _estimates.ENOUGH_SURVIVORS)]
    tried = tried[_estimates.promising(problem, factored, tried)]
    if kinds == 1:
        copies = everything(problem, factored)[:-2]
        tried = tried[usable(tried.astype(np.int64), len(problem.sides), copies, copies)]
    shapes = min(most, QUICK_FACES // sharing.sides // kinds)
    tried = tried[:shapes]
    shares = Candidates(problem, factored, sharing.sides, tried, _silent).shares
    return shares[_nearest(shares[:, :-1], centre[:-1], most)]


def many_dice_sets(problem: Problem, factored: Factored, sharings: dict[int, Sharing]) -> float:
    """A lower bound on the sets: those made of the central dice."""
    whole, dice = everything(problem, factored), len(problem.sides)
    most = max(60, 12_000 // dice**2)
    kinds = []
    for sides, count in Counter(problem.sides).items():
        centre = whole / dice
        centre[:-2] = whole[:-2] * math.log(sides) / (math.log(math.prod(problem.sides)) or 1)
        shares = _central_dice(problem, factored, sharings[sides], centre, most)
        kinds.append(Kind(shares, count, centre))
    return sets_at_least(kinds, whole, problem.most_solutions)


def check_shifts(problem: Problem) -> None:
    """Counts the sets that only shift the given dice. That needs no factors, which can be slow."""
    shapes = [tuple(face - die[0] for face in die) for die in problem.reference]
    rooms = [problem.top_face - problem.min_face - shape[-1] for shape in shapes]
    if tuple(map(len, shapes)) != problem.sides or min(rooms) < 0:
        return
    free = [shape for shape, room in zip(shapes, rooms, strict=True) if room >= problem.room_below]
    orders = math.prod(map(math.factorial, Counter(shapes).values()))
    ways = math.comb(problem.room_below + len(free) - 1, len(free) - 1) if free else 0
    if ways > problem.most_solutions * orders:
        raise too_large("solutions; narrow min_face and max_face", problem.most_solutions)


def check_size(problem: Problem, factored: Factored, sharings: dict[int, Sharing]) -> None:
    dice, shifts, limit = len(problem.sides), problem.room_below + 1, problem.most_solutions
    if dice <= 2 and all(
        sharing.size * shifts * sides <= QUICK_FACES for sides, sharing in sharings.items()
    ):
        return
    # So many kinds take longer to sample than to count, and mostly have too many sets.
    counted = len(sharings) > FEW_DICE
    if counted and many_dice_sets(problem, factored, sharings) > limit:
        raise too_large("solutions", limit)
    rng, samples = np.random.default_rng(0), {}
    picks = 1  # roughly, of all the dice but the last
    for sides, sharing in sharings.items():
        samples[sides] = sample = _estimates.sample(sharing, rng, SAMPLED_SHARES // len(sharings))
        if sample.out_of.at_least * sides > MAX_FACES_TRIED:
            raise too_large(FACES_TRIED, MAX_FACES_TRIED)
        most = int(sample.out_of.value * shifts)
        if most > MAX_SHIFTED:
            shifted = _estimates.shifted_dice(problem, factored, sides, sample, rng)
            if shifted.at_least > MAX_SHIFTED:
                raise too_large(SHIFTED, MAX_SHIFTED)
        alike = problem.sides[:-1].count(sides)
        picks *= math.comb(most + alike, alike)
    if counted or picks <= limit:
        return
    last = sharings[problem.sides[-1]]
    if dice <= FEW_DICE and _estimates.sets(problem, factored, last, samples, rng).at_least > limit:
        raise too_large("solutions", limit)
    if dice > 3 and many_dice_sets(problem, factored, sharings) > limit:
        raise too_large("solutions", limit)
