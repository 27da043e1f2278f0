"""Figures of Pig runs and solutions."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from pygames import pig
from pygames.plots._figure import BLUE, COLOURS, ORANGE, SKY, new_figure

FITNESS_LABELS = {"turns": "expected turns", "duel": "disadvantage"}
MOST_SCORES = 200
DECIDED = 1e-12  # with a chance this close to 0 or 1, rounding picks the move


def convergence(run: pig.Evolution, references: dict[str, float]) -> Figure:
    """The best fitness against the reference policies, beside the generations' mean."""
    figure, (close, wide) = new_figure(2, size=(5.6, 4.2))
    generations = np.arange(1, len(run.history.best) + 1)
    marker = "o" if len(generations) == 1 else None
    duel = run.settings.objective == "duel"
    style = ".3%" if duel else "#.6g"
    label = f"best so far: {run.fitness:{style}}"
    close.plot(
        generations,
        run.history.best,
        color=BLUE,
        drawstyle="steps-post",
        marker=marker,
        label=label,
    )
    for (name, value), colour in zip(references.items(), COLOURS[1:], strict=False):
        if math.isfinite(value):
            close.axhline(
                value, color=colour, linestyle="--", linewidth=1.2, label=f"{name}: {value:{style}}"
            )
    close.set_title("The best genome against known policies")
    wide.plot(
        generations, run.history.mean, color=SKY, marker=marker, label="mean of the generation"
    )
    wide.plot(generations, run.history.best, color=BLUE, marker=marker, label="best so far")
    wide.set_title("The whole population")
    for axes in (close, wide):
        axes.set(
            xlabel="generation", ylabel=FITNESS_LABELS.get(str(run.settings.objective), "fitness")
        )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if duel and min(run.fitness, *references.values()) > 1e-6:
            axes.set_yscale("log")
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        if duel:
            axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
            axes.yaxis.set_minor_formatter(NullFormatter())
        axes.legend()
    return figure


def solitaire_policy(solution: pig.SolitaireSolution) -> Figure:
    figure, (axes,) = new_figure()
    target = solution.policy.game.target
    scores = np.arange(target)
    holds = np.array([solution.policy.first_hold(score) for score in range(target)])
    axes.fill_between(scores, holds, step="mid", color=SKY, alpha=0.3, label="roll")
    banks = np.where(scores + holds < target, holds, np.nan)
    axes.plot(scores, banks, color=BLUE, drawstyle="steps-mid", label="first hold")
    axes.plot(scores, target - scores, color="grey", linestyle=":", label="reaches the target")
    axes.set(xlabel="score", ylabel="turn total", ylim=(0, 1.3 * holds.max()))
    axes.set_title(f"Optimal solitaire Pig: {solution.expected_turns:.4f} turns to {target}")
    axes.legend(loc="lower left")
    return figure


def _first_holds(figure: Figure, axes: Axes, solution: pig.DuelSolution, scores: range) -> None:
    holds = np.full((len(scores), len(scores)), np.nan)
    rolls_later, decided = np.zeros((2, *holds.shape), bool)
    for row, opponent in enumerate(scores):
        for column, score in enumerate(scores):
            turn = solution.policy.choices(score, opponent)
            rolls = turn.rolls_again
            if not rolls.all():
                holds[row, column] = first = rolls.argmin()
                decided[row, column] = not DECIDED < turn.rolling[0] < 1 - DECIDED
                rolls_later[row, column] = rolls[first:].any() and not decided[row, column]
    axes.set_facecolor("0.88")
    mesh = axes.pcolormesh(scores, scores, np.where(decided, np.nan, holds), shading="nearest")
    figure.colorbar(mesh, label="turn total of the first hold")
    legend = [Patch(color="0.88", label="never holds")]
    for region, label, colour, hatch in (
        (rolls_later, "rolls again on a higher total", "none", "//"),
        (decided, "all but decided", "white", ""),
    ):
        if region.any():
            axes.contourf(scores, scores, region, [0.5, 1], colors=colour, hatches=[hatch])
            legend.append(Patch(facecolor="white", edgecolor="black", hatch=hatch, label=label))
    axes.legend(handles=legend, loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=2)
    axes.set(xlabel="score", ylabel="opponent's score", title="Where it first holds")


def _cross_section(axes: Axes, policy: pig.SolvedPolicy, scores: range, opponent: int) -> None:
    decisions = np.full((policy.game.target, len(scores)), np.nan)
    for column, score in enumerate(scores):
        rolls = policy.choices(score, opponent).rolls_again
        decisions[: len(rolls), column] = rolls
    colours = {"hold": ORANGE, "roll": SKY}
    axes.pcolormesh(
        scores,
        range(len(decisions)),
        decisions,
        cmap=ListedColormap(list(colours.values())),
        vmin=0,
        vmax=1,
        shading="nearest",
    )
    axes.legend(handles=[Patch(color=colour, label=name) for name, colour in colours.items()])
    axes.set(xlabel="score", ylabel="turn total", title=f"When the opponent has {opponent}")


def duel_policy(solution: pig.DuelSolution) -> Figure:
    """The roll/hold boundary over all scores, beside a cut through it."""
    figure, (whole, cut) = new_figure(2, size=(5.8, 5.2))
    target = solution.policy.game.target
    scores = range(0, target, -(-target // MOST_SCORES))
    _first_holds(figure, whole, solution, scores)
    _cross_section(cut, solution.policy, scores, target * 3 // 10)
    for axis in (whole.xaxis, whole.yaxis, cut.xaxis, cut.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    figure.suptitle(
        f"Optimal Pig for two, to {target}: the first player wins {solution.first_player_wins:.2%}"
    )
    return figure
