"""Figures of how Pig policies fare."""

import math
import textwrap
from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from pygames import pig
from pygames.errors import BadTypeError, BadValueError
from pygames.plots._figure import BLUE, COLOURS, SKY, given, name_legend, panel
from pygames.plots._pig_policies import STANDARD_GAME, label_scores

FITNESS_LABELS = {"turns": "expected turns", "duel": "disadvantage"}
LINE_STYLES = ("-", "--", ":", "-.")
DRAWN_SHARE = 0.995  # of each policy's games; the tail would squeeze the rest
MOST_POINTS = 2000


def _percent(share: float, _: object) -> str:
    return f"{100 * share:.3g}%"


def convergence(
    run: pig.Evolution, *, references: Mapping[str, float] | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a run's best fitness so far, and each generation's mean.

    A screened run has only the first, and one with changing fitness only the second.

    Parameters
    ----------
    run : pig.Evolution
        What `pig.evolve` returned.
    references : dict, optional
        Names and their fitness, drawn as lines. They take the place of the mean, whose scale
        would hide them.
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
    >>> convergence(pig.evolve(rng=1), references={"optimal": 12.5452}).get_ylabel()
    'expected turns'
    """
    history = given("run", run, pig.Evolution).history
    marks = {name: value for name, value in (references or {}).items() if math.isfinite(value)}
    axes, generations = panel(ax), np.arange(1, len(history.best) + 1)
    marker = "o" if len(generations) == 1 else None
    is_duel = run.settings.objective == "duel"
    style = ".3%" if is_duel else "#.6g"
    is_changing = run.settings.changing
    steps = "default" if is_changing else "steps-post"
    lines = axes.plot(generations, history.best, color=BLUE, drawstyle=steps, marker=marker)
    best = "best graded so far" if run.settings.screen else "best so far"
    what = "mean of the generation, at the end" if is_changing else best
    names = [f"{what}: {run.fitness:{style}}"]
    if references is None and not is_changing and not np.isnan(history.mean).all():
        lines += axes.plot(generations, history.mean, color=SKY, marker=marker, zorder=1)
        names.append("mean of the generation")
    for place, (name, value) in enumerate(marks.items()):
        colour = COLOURS[1 + place % (len(COLOURS) - 1)]
        lines.append(axes.axhline(value, color=colour, linestyle="--", linewidth=1.2))
        names.append(f"{name}: {value:{style}}")
    axes.set(xlabel="generation", ylabel=FITNESS_LABELS.get(str(run.settings.objective), "fitness"))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if is_duel and min([history.best.min(), *marks.values()]) > 1e-6:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    if is_duel:
        axes.yaxis.set_major_formatter(_percent)
        axes.yaxis.set_minor_formatter(NullFormatter())
    name_legend(axes, lines, names)
    return axes


def _named(policies: object) -> list[tuple[str, pig.Policy]]:
    if isinstance(policies, Mapping):
        return [(str(name), policy) for name, policy in policies.items()]
    listed = [policies] if isinstance(policies, pig.Policy) else policies
    if not isinstance(listed, Iterable):
        raise BadTypeError(f"policies must be a list or dict of policies, not {policies!r:.40}")
    return [(textwrap.shorten(repr(policy), 44, placeholder=" ..."), policy) for policy in listed]


def turns(
    policies: Iterable[pig.Policy] | Mapping[str, pig.Policy] | pig.Policy,
    game: pig.Game = STANDARD_GAME,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw the chance that solitaire takes each number of turns, for some policies.

    Parameters
    ----------
    policies : policy, list of them, or dict from a name to each
        Each gets a line, with its mean in the legend.
    game : pig.Game, optional
        The target and the die. Default: ordinary Pig to 100.
    ax : matplotlib.axes.Axes, optional
        Where to draw. Default: a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Those drawn on.

    Raises
    ------
    ValueError
        If there is no policy, or `pig.turns_distribution` refuses one.

    Examples
    --------
    >>> from pygames import pig
    >>> turns({"careful": pig.HoldAt(10)}).get_legend().get_texts()[0].get_text()
    'careful: mean 15.08'
    """
    found = [(name, pig.turns_distribution(policy, game)) for name, policy in _named(policies)]
    if not found:
        raise BadValueError("policies must have at least 1 entry; it is empty")
    axes, lines, names = panel(ax), [], []
    longest = max(int(chances.cumsum().searchsorted(DRAWN_SHARE)) for _, chances in found)
    lengths = np.unique(np.linspace(0, longest + 1, MOST_POINTS).astype(int))
    for place, (name, chances) in enumerate(found):
        lines += axes.plot(
            lengths,
            np.append(chances, 0).take(lengths, mode="clip"),
            color=COLOURS[place % len(COLOURS)],
            linestyle=LINE_STYLES[place // len(COLOURS) % len(LINE_STYLES)],
            drawstyle="steps-mid",
        )
        names.append(f"{name}: mean {chances @ np.arange(len(chances)):,.2f}")
    axes.set(
        xlabel=f"turns to reach {game.target}", ylabel="chance", xlim=(0, None), ylim=(0, None)
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    name_legend(axes, lines, names)
    return axes


def regret(regret: pig.Regret, *, name: str = "it", ax: Axes | None = None) -> Axes:
    """Draw where a policy gives away its disadvantage, by both scores.

    Parameters
    ----------
    regret : pig.Regret
        What `pig.regret` returned.
    name : str, optional
        What the title calls the policy.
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
    >>> regret(pig.regret(pig.HoldAt(20))).get_title()
    'Where it gives away 7.98%'
    """
    by_scores = given("regret", regret, pig.Regret).by_scores
    axes, scores = panel(ax, (6.2, 5)), np.arange(len(by_scores))
    # A few pairs of scores are met far more often than the rest, so the colours follow a root.
    scale = PowerNorm(0.5, vmin=0, vmax=by_scores.max() or 1e-6)
    mesh = axes.pcolormesh(
        scores, scores, by_scores.T, cmap="magma_r", norm=scale, shading="nearest", rasterized=True
    )
    bar = axes.figure.colorbar(mesh, ax=axes, label="given away in turns begun there")
    bar.ax.yaxis.set_major_formatter(_percent)
    label_scores(
        axes, "opponent's score", f"Where {name} gives away {100 * regret.disadvantage:.3g}%"
    )
    return axes
