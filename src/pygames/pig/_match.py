"""Fixed policies against each other: at one table, and in a tournament."""

import math
from collections.abc import Sequence
from itertools import combinations, count

import numpy as np

from pygames._arrays import Floats
from pygames._checks import Progress, instance, items, progress, whole
from pygames._core.pig.match import Match
from pygames._memory import check_fits
from pygames.errors import BadValueError
from pygames.pig._duel import chances, check_duel_size
from pygames.pig._game import STANDARD_GAME, Game
from pygames.pig._policies import KernelPolicy, Policy, for_kernels

LARGEST_TARGETS = {3: 400, 4: 100}
MAX_ENTRANTS = 1000
UNDECIDED = 1e-14  # the chance that may be left waiting
MAX_VISITS = 10**10  # positions times passes
MAX_PASSES = 10**5
PASSES_TO_A_FORECAST = 8  # the first few lose chance more slowly than the later


def _players(policies: Sequence[Policy], game: Game, most: int) -> list[KernelPolicy]:
    instance("game", game, Game)
    given = items("policies", policies, most, least=2)
    return [for_kernels(policy, game, "each of policies") for policy in given]


def play_out(flow: Match, game: Game, seats: int, undecided: float, on_progress: Progress) -> None:
    """Pass over the positions until all but `undecided` of the chance has come to a win."""
    most, before = min(MAX_PASSES, MAX_VISITS // game.target**seats), 1.0
    for passes in count(1):
        waiting = flow.run_pass(progress(None) if game._table.has_wipe_outs else on_progress)
        if waiting is None:
            raise BadValueError(
                "in some position the policies all but always bust: the chance that any scores is "
                "below the limit of 1e-280"
            )
        if waiting <= undecided:
            break
        rate, before = waiting / before, waiting
        needed = passes + math.log(undecided / waiting) / math.log(rate) if rate < 1 else math.inf
        if passes >= most or (passes >= PASSES_TO_A_FORECAST and needed > 10 * most):
            raise BadValueError(
                f"this game can hardly be finished: following it through its wipe-outs takes more "
                f"than the limit of {most:,} passes for {seats} players and this target"
            )
        on_progress(passes, None)
    if game._table.has_wipe_outs:
        on_progress(passes, passes)


def match(
    policies: Sequence[Policy],
    game: Game = STANDARD_GAME,
    *,
    scores: Sequence[int] | None = None,
    on_progress: Progress | None = None,
) -> Floats:
    """Compute each seat's exact chance to win, for two to four players who move in order.

    A policy's `opponent` is the highest of the other scores. A policy solved for two may sit in,
    but is not optimal there: with three players, what is best depends on whom the others favour.

    Parameters
    ----------
    policies : sequence of Policy
        One for each seat; the first moves first.
    game : Game, optional
        The target and the die. Default: ordinary Pig to 100.
    scores : sequence of int, optional
        Each seat's banked points at the start, below the target. Default: all 0.
    on_progress : callable, optional
        Called as ``on_progress(done, total)``, counting scores; with wipe-outs, passes.

    Returns
    -------
    ndarray
        A chance for each seat, within 1e-12.

    Raises
    ------
    ValueError
        If the target is above 400 for three players, 100 for four or `largest_duel_target` for
        two; if a score is out of range; or if the game can hardly be finished.
    TypeError
        If an argument has the wrong type.

    Examples
    --------
    >>> match([HoldAt(20)] * 3).round(4)
    array([0.3729, 0.3315, 0.2957])
    """
    players, report = _players(policies, game, max(LARGEST_TARGETS)), progress(on_progress)
    seats = len(players)
    given = [0] * seats if scores is None else items("scores", scores, max(LARGEST_TARGETS))
    if len(given) != seats:
        raise BadValueError(
            f"scores must have one for each of the {seats} policies, not {len(given)}"
        )
    start = [whole("each of scores", score, 0, game.target - 1) for score in given]
    if seats == 2:
        check_duel_size(game)
        first = chances(game, players[0], players[1], report, (start[0], start[1]))[0]
        return np.array([first, 1 - first])

    if game.target > (limit := LARGEST_TARGETS[seats]):
        raise BadValueError(
            f"target must be at most {limit} for {seats} players, not {game.target:,}"
        )
    check_fits(f"a match of {seats} to {game.target}", 8 * seats * game.target**seats)
    flow = Match(game._table, players, start, [0], None)
    play_out(flow, game, seats, UNDECIDED, report)
    return np.minimum(flow.wins(), 1)


def round_robin(
    policies: Sequence[Policy], game: Game = STANDARD_GAME, *, on_progress: Progress | None = None
) -> Floats:
    """Compute each policy's exact win rate against each other one, in games for two.

    Parameters
    ----------
    policies : sequence of Policy
        From 2 to 1,000 of them.
    game : Game, optional
        The target and the die. Default: ordinary Pig to 100.
    on_progress : callable, optional
        Called as ``on_progress(done, total)``, counting pairs.

    Returns
    -------
    ndarray
        Entry [i, j] is the chance that i beats j, each starting half of the games.

    Raises
    ------
    ValueError
        If the target is past `largest_duel_target`, or two policies all but always bust.
    TypeError
        If an argument has the wrong type.

    Examples
    --------
    >>> round_robin([HoldAt(20), HoldAt(25)]).round(3)
    array([[0.5  , 0.488],
           [0.512, 0.5  ]])
    """
    check_duel_size(game)
    players, report = _players(policies, game, MAX_ENTRANTS), progress(on_progress)
    rates = np.full((len(players), len(players)), 0.5)
    for done, (one, other) in enumerate(combinations(range(len(players)), 2), 1):
        rates[one, other] = sum(chances(game, players[one], players[other], progress(None))) / 2
        rates[other, one] = 1 - rates[one, other]
        report(done, math.comb(len(players), 2))
    return rates
