"""Figures of what Pig policies do."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from pygames import pig
from pygames.plots._figure import GREEN, ORANGE, SKY, given, literally, panel

STANDARD_GAME = pig.Game()
MOST_SCORES = 200
MOST_ROLL_COUNTS = 8
DECIDED = 1e-12  # with a chance this close to 0 or 1, rounding picks the move
HOLDS, ROLLS, EITHER = range(3)
DECISIONS = {"hold": ORANGE, "roll": SKY, "depends on the rolls made": GREEN}


def label_scores(axes: Axes, upward: str, title: str) -> None:
    title, style = literally(title)
    axes.set(xlabel="score", ylabel=upward)
    axes.set_title(title, **style)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))


def _sampled(game: pig.Game) -> range:
    return range(0, game.target, -(-game.target // MOST_SCORES))


def _roll_counts(game: pig.Game, total: int) -> list[int]:
    """Some of the numbers of rolls that may have made a total, with the fewest and the most."""
    points = [face for face in game.faces if face > 0]
    fewest = -(-total // max(points))
    counts = np.linspace(fewest, max(total // min(points), fewest), MOST_ROLL_COUNTS)
    return sorted(set(counts.round().astype(int).tolist()))


def _decisions(player: pig.Policy, game: pig.Game, opponent: int) -> np.ndarray:
    """[total, score], with NaN where the total wins."""
    steps = _sampled(game)
    decisions = np.full((len(steps), len(steps)), np.nan)
    decisions[0] = ROLLS
    counts = [_roll_counts(game, total) for total in steps]
    for column, score in enumerate(steps):
        if isinstance(player, pig.SolvedPolicy):
            rolls = player.choices(score, opponent).rolls_again[:: steps.step]
            decisions[: len(rolls), column] = rolls
            continue
        for row, total in enumerate(range(steps.step, game.target - score, steps.step), 1):
            answers = {player.rolls_again(rolls, total, score, opponent) for rolls in counts[row]}
            decisions[row, column] = answers.pop() if len(answers) == 1 else EITHER
    return decisions


def policy(
    policy: pig.Policy, game: pig.Game = STANDARD_GAME, *, opponent: int = 0, ax: Axes | None = None
) -> Axes:
    """Draw where a policy rolls and where it holds, by score and turn total.

    Parameters
    ----------
    policy : pig.Policy
        Any policy. One that counts its rolls is asked about up to eight counts for each total.
    game : pig.Game, optional
        The target and the die. Default: ordinary Pig to 100.
    opponent : int, default 0
        The other player's score.
    ax : matplotlib.axes.Axes, optional
        Where to draw. Default: a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Those drawn on.

    Raises
    ------
    ValueError
        If `opponent` is out of range, or the policy was solved for another game.

    Examples
    --------
    >>> from pygames import pig
    >>> policy(pig.KeepPaceEndRace(), opponent=30).get_title()
    'When the opponent has 30'
    """
    pig.turn_outcomes(policy, game, opponent=opponent)  # which checks all three
    decisions, steps = _decisions(policy, game, opponent), _sampled(game)
    axes, colours = panel(ax, (5.8, 5.2)), ListedColormap(list(DECISIONS.values()))
    axes.pcolormesh(
        steps, steps, decisions, cmap=colours, vmin=HOLDS, vmax=EITHER, shading="nearest"
    ).set_rasterized(True)
    kinds = (Patch(color=colour, label=name) for name, colour in DECISIONS.items())
    axes.legend(handles=[kind for code, kind in enumerate(kinds) if code in decisions])
    label_scores(axes, "turn total", f"When the opponent has {opponent}")
    return axes


def first_holds(policy: pig.SolvedPolicy, *, ax: Axes | None = None) -> Axes:
    """Draw the turn total on which a solved policy first holds, by both scores.

    Parameters
    ----------
    policy : pig.SolvedPolicy
        Optimal play for two, or a best response.
    ax : matplotlib.axes.Axes, optional
        Where to draw. Default: a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Those drawn on.

    Raises
    ------
    TypeError
        If an argument has the wrong type.

    Examples
    --------
    >>> from pygames import pig
    >>> first_holds(pig.solve_duel(pig.Game(40)).policy).get_title()
    'Where it first holds'
    """
    scores = _sampled(given("policy", policy, pig.SolvedPolicy).game)
    holds = np.full((len(scores), len(scores)), np.nan)
    rolls_later, decided = np.zeros((2, *holds.shape), bool)
    in_chances = policy.aim != "fewest turns"
    for row, opponent in enumerate(scores):
        for column, score in enumerate(scores):
            turn = policy.choices(score, opponent)
            rolls = turn.rolls_again
            if not rolls.all():
                holds[row, column] = first = rolls.argmin()
                decided[row, column] = in_chances and not DECIDED < turn.rolling[0] < 1 - DECIDED
                rolls_later[row, column] = rolls[first:].any() and not decided[row, column]
    axes = panel(ax, (6.2, 5.2))
    axes.set_facecolor("0.88")
    mesh = axes.pcolormesh(scores, scores, np.where(decided, np.nan, holds), shading="nearest")
    axes.figure.colorbar(mesh, ax=axes, label="turn total of the first hold")
    legend = [Patch(color="0.88", label="never holds")]
    for region, label, colour, hatch in (
        (rolls_later, "rolls again on a higher total", "none", "//"),
        (decided, "all but decided", "white", ""),
    ):
        if region.any():
            axes.contourf(scores, scores, region, [0.5, 1], colors=colour, hatches=[hatch])
            legend.append(Patch(facecolor="white", edgecolor="black", hatch=hatch, label=label))
    axes.legend(handles=legend, loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=2)
    label_scores(axes, "opponent's score", "Where it first holds")
    return axes
