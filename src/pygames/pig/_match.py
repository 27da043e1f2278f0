"""Fixed policies against each other: at one table, and in a tournament."""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from pygames._arrays import Floats
from pygames._checks import Progress, instance, items, progress, whole
from pygames._core.pig.match import Match
from pygames._memory import check_fits
from pygames.errors import BadValueError
from pygames.pig._duel import chances, check_duel_size
from pygames.pig._fitness import fitness
from pygames.pig._game import STANDARD_GAME, Game
from pygames.pig._policies import KernelPolicy, Policy, for_kernels

LARGEST_TARGETS = {3: 400, 4: 100}
MAX_ENTRANTS = 1000
UNDECIDED = 1e-14  # the chance that may be left waiting
STEADY = 1e-13  # or the most that it may be moved by a change in the rates of winning
MAX_PASSES = 10**5
LEAST_CHANCE = 1e-280


def _players(policies: Sequence[Policy], game: Game, most: int) -> list[KernelPolicy]:
    instance("game", game, Game)
    given = items("policies", policies, most, least=2)
    return [for_kernels(policy, game, "each of policies") for policy in given]


def _one_pass(flow: Match, on_progress: Progress) -> tuple[Floats, float]:
    """Each seat's wins, and the chance that is wiped out and waits for the next pass."""
    ends = flow.run_pass(on_progress)
    if ends is None:
        raise BadValueError(
            "in some position the policies all but always bust: the chance that any scores is "
            f"below the limit of {LEAST_CHANCE:g}"
        )
    return np.array(ends[:-1]), ends[-1]


def play_out(
    flow: Match, game: Game, seats: int, undecided: float, on_progress: Progress
) -> Floats:
    """Each seat's wins, from passes over the positions until at most `undecided` still waits.

    Play soon forgets its start, however long it lasts. Each pass is then the one before in
    miniature, so all that are left make a geometric sum, which one more pass adds.
    """
    if not game._table.has_wipe_outs:
        return _one_pass(flow, on_progress)[0]
    wins, waiting, quiet = np.zeros(seats), 1.0, progress(None)
    rates: list[Floats] = []  # of winning, in each pass, for the chance that it began with
    for passes in range(1, MAX_PASSES + 1):
        won, left = _one_pass(flow, quiet)
        rates.append(rate := won / waiting)
        wins, waiting = wins + won, left
        if waiting <= undecided:
            break
        if rate.sum() < LEAST_CHANCE:
            raise BadValueError(
                "this game can hardly be finished: the chance of a win before the next wipe-out "
                f"is below the limit of {LEAST_CHANCE:g}"
            )
        earlier = rates[passes * 7 // 8 - 4] if passes > 8 else np.inf
        if (waiting * abs(rate - earlier) <= STEADY * rate + np.finfo(float).tiny).all():
            flow.scale_waiting(1 / rate.sum())
            wins += _one_pass(flow, quiet)[0]
            break
        on_progress(passes, None)
    else:
        raise BadValueError(f"this game does not settle within the limit of {MAX_PASSES:,} passes")
    on_progress(passes, passes)
    return wins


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
    return np.minimum(play_out(flow, game, seats, UNDECIDED, report), 1)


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

    Examples
    --------
    >>> round_robin([HoldAt(20), HoldAt(25)]).round(3)
    array([[0.5  , 0.488],
           [0.512, 0.5  ]])
    """
    check_duel_size(game)
    policies = items("policies", policies, MAX_ENTRANTS, least=2)
    players, report = _players(policies, game, MAX_ENTRANTS), progress(on_progress)
    rates = np.full((len(players), len(players)), 0.5)
    done, total = 0, math.comb(len(players), 2)
    for other, rival in enumerate(policies):
        quick = _by_fitness(players[:other], rival, game)
        for one in range(other):
            if (rate := quick.get(one)) is None:
                rate = sum(chances(game, players[one], players[other], progress(None))) / 2
            rates[one, other], rates[other, one] = rate, 1 - rate
            report(done := done + 1, total)
    return rates


def _by_fitness(players: list[KernelPolicy], rival: Policy, game: Game) -> dict[int, float]:
    """The win rates of those rules that `fitness` grades quickly, by their places."""
    groups: dict[tuple[str, ...], dict[int, Floats]] = defaultdict(dict)
    for place, (sees, weights, *_) in enumerate(players):
        if weights is not None and "rolls" not in sees and not game._table.has_wipe_outs:
            groups[sees][place] = weights
    rates: dict[int, float] = {}
    for sees, group in groups.items():
        units = np.arange(max(map(len, group.values())))
        genomes = [weights[units % len(weights)] for weights in group.values()]
        with suppress(BadValueError):  # past the limits of fitness, which are tighter
            found = fitness(
                genomes, game, features=sees, objective="duel", opponent=rival, threads=1
            )
            rates.update(zip(group, (1 - found) / 2, strict=True))
    return rates
