"""Solitaire Pig, one policy at a time: its exact expected turns, and the optimum."""

from libc.stdint cimport int64_t, uint8_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.pig.best_turn cimport BestTurn, new_best_turn, find_best_turn, survival
from pygames._core.pig.policy cimport Policy, new_policy, play_turn
from pygames._core.pig.rules cimport Game, load_game, pull
from pygames._core.pig.turn cimport Turn, new_turn
from pygames._core.pig.turns_left cimport finite_or_endless, new_turns, solve_all, solve_one


def expected_turns(source_game, source_policy, on_progress):
    cdef Game game
    memory = []
    load_game(&game, source_game, memory)
    cdef Policy* policy = new_policy(source_policy, &game, memory)
    cdef Turn* turn = new_turn(&game, memory)
    cdef reals* turns = new_turns(game.target, memory)
    cdef int needed

    if policy.sees_score:
        for needed in range(1, game.target + 1):
            with nogil:
                play_turn(turn, policy, game.target - needed, 0)
                solve_one(turn, turns)
            on_progress(needed, game.target)
    else:
        with nogil:
            play_turn(turn, policy, 0, 0)
            solve_all(turn, turns)
        on_progress(game.target, game.target)
    return lane(finite_or_endless(turns[game.target]), 0)


def solve(source_game, double[::1] worth, on_progress):
    """Fill worth (target + 1,) with minus the fewest expected turns from each score.

    A bust returns to the same score, so each score is one equation in its own worth.
    Policy iteration solves it: find the best turn on a guess, then value that turn exactly.
    """
    cdef Game game
    memory = []
    load_game(&game, source_game, memory)
    cdef BestTurn best = new_best_turn(&game, memory)
    cdef int score, needed
    cdef int64_t unchecked = 0
    cdef double improved, scoring_weight = game.total_weight - game.bust_weight

    worth[game.target] = 0
    for score in range(game.target - 1, -1, -1):
        needed = game.target - score
        with nogil:
            # Holding after one roll is never worse than this, so the guesses only rise.
            worth[score] = worth[score + 1] - game.total_weight / scoring_weight
            while True:
                find_best_turn(&game, &worth[score], needed, best)
                improved = worth[score] + (best.outlook[0] - 1) / survival(&game, needed, best)
                count_work(&unchecked, 2 * needed * game.rows)
                if improved - worth[score] <= -1e-15 * worth[score]:
                    break
                worth[score] = improved
        on_progress(needed, game.target)


def best_turn(source_game, const double[::1] worth, double[::1] rolling, uint8_t[::1] rolls):
    """From worth (needed + 1,), fill in for each total (needed,) the worth of rolling on, above
    that of a bust, and whether that beats holding."""
    cdef Game game
    memory = []
    load_game(&game, source_game, memory)
    cdef BestTurn best = new_best_turn(&game, memory)
    cdef int total
    best.rolls = &rolls[0]
    find_best_turn(&game, &worth[0], rolls.shape[0], best)
    for total in range(rolls.shape[0]):
        rolling[total] = pull(&game, total, best.outlook, True) / game.total_weight
