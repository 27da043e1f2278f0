"""`pygames pig evolve`."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from pygames import pig, vector_path
from pygames.cli._interrupts import INTERRUPTED
from pygames.cli._options import Json, Plot, Seed, Threads, option, writable
from pygames.cli._terminal import print_json, print_table, progress_bar
from pygames.cli.pig._arguments import GameOptions, Opponent
from pygames.cli.pig._problems import Aim, chosen_aim, chosen_game, parsed
from pygames.cli.pig._simplify import simplified
from pygames.cli.pig._words import Units, in_lowest_terms, in_words, rounded
from pygames.errors import BadValueError

ROUNDING_ALLOWANCE = 0.02  # the share by which rounding may raise the loss in a duel
BEST_RESPONSE = "the best response"
NEXT_STEPS = {
    "turns": "--objective duel breeds a rule to beat another player, and --save keeps a rule.",
    "duel": "--simplify gives small whole numbers; pygames pig frontier shows what each line buys.",
}


@dataclass(frozen=True)
class _Tuning:
    """The fields of `Settings` that pass straight through."""

    population: Annotated[
        int | None, option("N", "Genomes a generation. Default: 128; duel: 25.")
    ] = None
    generations: Annotated[
        int | None, option("N", "How long to breed. Default: 100; duel: 2560.")
    ] = None
    budget: Annotated[int | None, option("N", "Evaluations, in place of --generations.")] = None
    patience: Annotated[int | None, option("N", "Stop after N generations with no gain.")] = None
    stop_at: Annotated[float | None, option("X", "Stop at a fitness this low; 0.01 is 1%.")] = None
    parents: Annotated[float | None, option("N", "How many breed, or a share such as 0.25.")] = None
    selection: Annotated[str | None, option("NAME", "truncation (default) or tournament.")] = None
    crossover: Annotated[str | None, option("NAME", "line (default), uniform or none.")] = None
    mutation: Annotated[
        str | None, option("NAME", "ladder (default), gaussian, or adaptive (a duel's).")
    ] = None
    mutation_rate: Annotated[
        float | None, option("P", "The chance that a gene mutates; not for adaptive mutation.")
    ] = None
    mutation_scale: Annotated[float | None, option("X", "The largest spread of a mutation.")] = None
    features: Annotated[
        str | None,
        option(
            "LIST",
            "Any of rolls, turn_total, score, opponent. "
            "Default: the first two; duel: the last three.",
        ),
    ] = None
    units: Annotated[
        int | None, option("N", "It rolls when any unit does. Default: 1; duel: 8.")
    ] = None
    screen: Annotated[
        bool | None,
        typer.Option(
            "--screen/--no-screen",
            help="Rank a duel's genomes by a cheap stand-in. Default: where exact fitness is slow.",
        ),
    ] = None


def _settings(named: str | None, aim: Aim, tuning: _Tuning) -> pig.Settings:
    options: dict[str, Any] = vars(tuning) | {"objective": aim.objective, "opponent": aim.rival}
    if tuning.features is not None:
        options["features"] = tuning.features.replace(",", " ").split()
    given = {name: value for name, value in options.items() if value is not None}
    return pig.Settings(**given) if named is None else replace(pig.Settings.named(named), **given)


def _initial(text: str, policy: pig.Policy | None) -> pig.Perceptron:
    if not isinstance(policy, pig.Perceptron):
        raise BadValueError(f"--initial takes a saved file or weights:0,-1,19, not {text}")
    return policy


def _references(aim: Aim) -> dict[str, float]:
    if aim.objective == "turns":
        return {
            "roll 5 times": aim.fitness(pig.RollTimes(5)),
            "hold at 20": aim.fitness(pig.HoldAt(20)),
            "optimal": pig.solve_solitaire(aim.game).expected_turns,
        }
    known: dict[str, pig.Policy] = {
        "hold at 20": pig.HoldAt(20),
        "hold at 25": pig.HoldAt(25),
        "keep pace and end race": pig.KeepPaceEndRace(),
    }
    if aim.rival:
        known[BEST_RESPONSE] = pig.best_response(aim.rival, aim.game)
    return {name: aim.fitness(policy) for name, policy in known.items()}


def _rounded(run: pig.Evolution, best_possible: float) -> pig.Perceptron:
    """The best policy in short numbers."""
    objective, opponent = str(run.settings.objective), run.settings.opponent
    allowance = (run.fitness - best_possible) * ROUNDING_ALLOWANCE * (objective == "duel")

    def good_enough(rules: list[Units]) -> list[bool]:
        found = pig.fitness(
            rules, run.game, features=run.best.features, objective=objective, opponent=opponent
        )
        return list(found <= run.fitness + allowance + 1e-12)

    return rounded(run.best, good_enough)


def _draw(run: pig.Evolution, aim: Aim, references: dict[str, float], path: Path) -> None:
    from pygames import plots
    from pygames.cli._figures import drawing, panels

    with drawing(path):
        # A screened run has no mean to fill a second panel.
        close, *wide = panels(1, (7, 4.6)) if run.settings.screen else panels(2, (5.6, 4.2))
        plots.convergence(run, references=references, ax=close)
        close.set_title("The best genome against known policies")
        close.figure.suptitle(str(aim), parse_math=False, wrap=True)
        for axes in wide:
            plots.convergence(run, ax=axes).set_title("The whole population")


def _print_effort(run: pig.Evolution, seconds: float, seed: int | None) -> None:
    settings = run.settings
    took = f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:,.1f} s"
    spared = f"{run.cache_hits:,} cache hits ({run.cache_hits / run.evaluations:.0%})"
    print(
        f"\n{run.evaluations:,} evaluations in {took} "
        f"({run.evaluations / seconds:,.0f} a second, {vector_path()} kernels)\n"
        f"{'Screened by a stand-in, then graded exactly' if settings.screen else spared}, "
        f"seed {seed}\n"
        f"{len(run.history.best):,} generations of {settings.population:,}: {settings.selection} "
        f"selection, crossover {settings.crossover}, {settings.mutation} mutation"
    )


def evolve(
    tuning: _Tuning,
    typed: GameOptions,
    objective: Annotated[
        str | None,
        option(
            "turns|duel",
            "Fewest turns alone, or best for two. Default: that of --initial, or turns.",
        ),
    ] = None,
    named: Annotated[
        str | None,
        option(
            "solitaire|duel", "Start from the strongest settings known, as a duel does by itself."
        ),
    ] = None,
    opponent: Opponent = None,
    initial: Annotated[
        list[str] | None, option("POLICY", "Start from this saved perceptron; once for each.")
    ] = None,
    simplify: Annotated[
        bool, typer.Option("--simplify", help="Print and save the rule in small whole numbers.")
    ] = False,
    seed: Seed = None,
    threads: Threads = None,
    plot: Plot = None,
    save: Annotated[Path | None, option("FILE", "Save the best policy.", callback=writable)] = None,
    json: Json = False,
) -> None:
    """Breed a strategy with a genetic algorithm and exact fitness.

    Ctrl-C ends it early, and still prints and saves the best so far.
    """
    starts = parsed(*initial or ())
    first = [_initial(text, starts[text]) for text in initial or ()]
    game = chosen_game(typed, starts | parsed(opponent))
    if named is not None and objective is None and opponent is None:
        objective = str(pig.Settings.named(named).objective)
    aim = chosen_aim(game, objective, opponent, starts, "turns")
    settings = _settings(named, aim, tuning)
    if first and tuning.units is None:
        most = max(len(np.atleast_2d(policy.weights)) for policy in first)
        settings = replace(settings, units=max(settings.units, most))
    if first and tuning.features is None:
        seen = [name for each in (settings, *first) for name in vars(each)["features"]]
        settings = replace(settings, features=tuple(dict.fromkeys(seen)))
    rng = np.random.PCG64(seed)  # loads numpy.random before the clock starts
    started, interrupted = time.perf_counter(), False
    try:
        with progress_bar("Generations") as bar:
            run = pig.evolve(
                settings, game, rng=rng, initial=first or None, threads=threads, on_progress=bar
            )
    except KeyboardInterrupt as stop:
        if not hasattr(stop, "result"):
            raise
        run, interrupted = stop.result, True
    seconds = time.perf_counter() - started
    if save:
        run.best.save(save)

    whole = None
    if simplify and not interrupted:
        with suppress(KeyboardInterrupt):
            whole = simplified(run.best, aim, threads)
        interrupted = whole is None
    if save and whole:
        whole.save(save)
    references = _references(aim)
    rule = whole or _rounded(run, references.get(BEST_RESPONSE, 0))
    rule_fitness = aim.fitness(rule)
    if plot:
        _draw(run, aim, references, plot)
    if json:
        print_json(
            fitness=run.fitness,
            weights=run.best.weights,
            features=run.best.features,
            seed=seed,
            rule=in_words(rule, game),
            rule_weights=in_lowest_terms(rule),
            rule_fitness=rule_fitness,
            references=references,
            evaluations=run.evaluations,
            cache_hits=run.cache_hits,
            seconds=seconds,
            vector_path=vector_path(),
            settings={**vars(run.settings), "opponent": aim.rival and aim.opponent},
            interrupted=interrupted,
            **aim.as_json(),
        )
    else:
        print(f"Problem: {aim}.\n", *in_words(rule, game), "", sep="\n")
        rows = {**references, "the rule above": rule_fitness, "evolved": run.fitness}
        ranked = sorted(rows.items(), key=lambda row: -row[1])
        print_table(["policy", aim.heading], ([name, aim.figure(value)] for name, value in ranked))
        _print_effort(run, seconds, seed)
        if interrupted:
            kept = f"It is saved in {save}: --initial goes on from it." if save else ""
            print(f"\nStopped by Ctrl-C, with the best so far. {kept}".rstrip())
        elif not simplify:
            print(f"\nNext: {NEXT_STEPS[aim.objective]}")
    if interrupted:
        raise typer.Exit(INTERRUPTED)
