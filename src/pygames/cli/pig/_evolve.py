"""`pygames pig evolve`."""

import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from pygames import pig, vector_path
from pygames.cli._options import Json, Plot, Seed, Threads, writable
from pygames.cli._terminal import print_json, print_table, progress_bar
from pygames.cli.pig._arguments import (
    POLICY_FORMS,
    Faces,
    Frequencies,
    GameName,
    Target,
    parse_game,
)
from pygames.cli.pig._words import in_words, rounded
from pygames.errors import BadValueError

ROUNDING_ALLOWANCE = 0.02  # the share by which rounding may raise a disadvantage


def _settings(named: str | None, options: dict[str, Any]) -> pig.Settings:
    given = {name: value for name, value in options.items() if value is not None}
    return pig.Settings(**given) if named is None else replace(pig.Settings.named(named), **given)


def _initial(text: str) -> pig.Perceptron:
    policy = pig.parse_policy(text)
    if not isinstance(policy, pig.Perceptron):
        raise BadValueError(f"--initial takes a saved file or weights:0,-1,19, not {text}")
    return policy


def _references(settings: pig.Settings, game: pig.Game) -> dict[str, float]:
    if settings.objective == "turns":
        return {
            "roll 5 times": pig.expected_turns(pig.RollTimes(5), game),
            "hold at 20": pig.expected_turns(pig.HoldAt(20), game),
            "optimal": pig.solve_solitaire(game).expected_turns,
        }
    known: dict[str, pig.Policy] = {
        "hold at 20": pig.HoldAt(20),
        "hold at 25": pig.HoldAt(25),
        "keep pace and end race": pig.KeepPaceEndRace(),
    }
    if (rival := settings.opponent) is None:
        return {name: pig.disadvantage(policy, game) for name, policy in known.items()}
    known["the best response"] = pig.best_response(rival, game)
    return {
        name: pig.duel(rival, policy, game) - pig.duel(policy, rival, game)
        for name, policy in known.items()
    }


def _rounded(run: pig.Evolution) -> tuple[pig.Perceptron, float]:
    """The best policy in short numbers, and its fitness."""
    objective, opponent = str(run.settings.objective), run.settings.opponent

    def fitness(rule: pig.Perceptron) -> float:
        (found,) = pig.fitness(
            [rule.weights], run.game, features=rule.features, objective=objective, opponent=opponent
        )
        return float(found)

    worst = run.fitness + abs(run.fitness) * ROUNDING_ALLOWANCE * (objective == "duel") + 1e-12
    short = rounded(run.best, lambda rule: fitness(rule) <= worst)
    return short, fitness(short)


def _draw(run: pig.Evolution, references: dict[str, float], path: Path) -> None:
    from pygames import plots
    from pygames.cli._figures import drawing, panels

    with drawing(path):
        close, wide = panels(2, (5.6, 4.2))
        plots.convergence(run, references=references, ax=close)
        close.set_title("The best genome against known policies")
        plots.convergence(run, ax=wide).set_title("The whole population")


def evolve(
    objective: Annotated[
        str | None,
        typer.Option(
            metavar="turns|duel", help="Fewest turns alone (the default), or best for two."
        ),
    ] = None,
    named: Annotated[
        str | None,
        typer.Option(
            metavar="solitaire|duel",
            help="Start from the strongest settings known, as a duel does by itself.",
        ),
    ] = None,
    opponent: Annotated[
        str | None, typer.Option(metavar="POLICY", help=f"Duel with {POLICY_FORMS}.")
    ] = None,
    population: Annotated[
        int | None, typer.Option(metavar="N", help="Genomes a generation. Default: 128; duel: 25.")
    ] = None,
    generations: Annotated[
        int | None, typer.Option(metavar="N", help="How long to breed. Default: 100; duel: 2560.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(metavar="N", help="Evaluations, in place of --generations.")
    ] = None,
    patience: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after N generations with no gain.")
    ] = None,
    stop_at: Annotated[
        float | None, typer.Option(metavar="X", help="Stop at a fitness this low; 0.01 is 1%.")
    ] = None,
    parents: Annotated[
        float | None, typer.Option(metavar="N", help="How many breed, or a share such as 0.25.")
    ] = None,
    selection: Annotated[
        str | None, typer.Option(metavar="NAME", help="truncation (the default) or tournament.")
    ] = None,
    crossover: Annotated[
        str | None, typer.Option(metavar="NAME", help="line (the default), uniform or none.")
    ] = None,
    mutation: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="ladder (the default), gaussian, or adaptive (a duel's)."
        ),
    ] = None,
    mutation_rate: Annotated[
        float | None,
        typer.Option(
            metavar="P", help="The chance that a gene mutates; not for adaptive mutation."
        ),
    ] = None,
    mutation_scale: Annotated[
        float | None, typer.Option(metavar="X", help="The largest spread of a mutation.")
    ] = None,
    features: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="Any of rolls, turn_total, score, opponent. "
            "Default: the first two; duel: the last three.",
        ),
    ] = None,
    units: Annotated[
        int | None,
        typer.Option(metavar="N", help="It rolls when any unit does. Default: 1; duel: 8."),
    ] = None,
    initial: Annotated[
        list[str] | None,
        typer.Option(metavar="POLICY", help="Start from this saved perceptron; once for each."),
    ] = None,
    target: Target = 100,
    name: GameName = None,
    faces: Faces = None,
    frequencies: Frequencies = None,
    seed: Seed = None,
    threads: Threads = None,
    plot: Plot = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", callback=writable, help="Save the best policy.")
    ] = None,
    json: Json = False,
) -> None:
    """Breed a strategy with a genetic algorithm and exact fitness."""
    game = parse_game(target, name, faces, frequencies)
    names = None if features is None else tuple(features.replace(",", " ").split())
    rival = None if opponent is None else pig.parse_policy(opponent)
    options = {
        "objective": objective or (None if opponent is None else "duel"),
        "opponent": rival,
        "population": population,
        "generations": generations,
        "budget": budget,
        "patience": patience,
        "stop_at": stop_at,
        "parents": parents,
        "selection": selection,
        "crossover": crossover,
        "mutation": mutation,
        "mutation_rate": mutation_rate,
        "mutation_scale": mutation_scale,
        "features": names,
        "units": units,
    }
    settings, first = _settings(named, options), list(map(_initial, initial)) if initial else None
    if first and units is None:
        most = max(len(np.atleast_2d(policy.weights)) for policy in first)
        settings = replace(settings, units=max(settings.units, most))
    rng = np.random.PCG64(seed)  # loads numpy.random before the clock starts
    with progress_bar("Generations") as on_progress:
        started = time.perf_counter()
        run = pig.evolve(
            settings, game, rng=rng, initial=first, threads=threads, on_progress=on_progress
        )
        seconds = time.perf_counter() - started
    if save:
        run.best.save(save)

    references = _references(settings, game)
    short, short_fitness = _rounded(run)
    if plot:
        _draw(run, references, plot)
    if json:
        print_json(
            fitness=run.fitness,
            weights=run.best.weights,
            features=run.best.features,
            seed=seed,
            rule=in_words(short, game),
            rule_weights=short.weights,
            rule_fitness=short_fitness,
            references=references,
            evaluations=run.evaluations,
            cache_hits=run.cache_hits,
            seconds=seconds,
            vector_path=vector_path(),
            settings={**vars(run.settings), "opponent": opponent if rival else None},
            game=asdict(game),
        )
        return

    print("\n".join(in_words(short, game)), end="\n\n")
    heading, style = "expected turns", "#.9g"
    if settings.objective == "duel":
        heading, style = f"behind {opponent}" if rival else "disadvantage", ".4%"
        references["the rule above"] = short_fitness
    ranked = sorted({**references, "evolved": run.fitness}.items(), key=lambda row: -row[1])
    print_table(["policy", heading], ([name, f"{value:{style}}"] for name, value in ranked))
    took = f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:,.1f} s"
    print(
        f"\n{run.evaluations:,} evaluations in {took} "
        f"({run.evaluations / seconds:,.0f} a second, {vector_path()} kernels)\n"
        f"{run.cache_hits:,} cache hits ({run.cache_hits / run.evaluations:.0%}), seed {seed}\n"
        f"{len(run.history.best):,} generations of {settings.population:,}: {settings.selection} "
        f"selection, crossover {settings.crossover}, {settings.mutation} mutation"
    )
