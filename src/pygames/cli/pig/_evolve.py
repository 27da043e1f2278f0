"""`pygames pig evolve`."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from pygames import pig, vector_path
from pygames.cli._options import Json, Plot, Seed, Threads, writable
from pygames.cli._terminal import print_json, print_table, progress_bar
from pygames.cli.pig._arguments import STANDARD_FACES, Faces, Target, parse_game
from pygames.cli.pig._words import in_words, rounded

# What the command breeds unless it is told otherwise.
SHAPES: dict[str, dict[str, Any]] = {
    "duel": {"features": ("turn_total", "score", "opponent"), "units": 4, "generations": 500},
}
ROUNDING_ALLOWANCE = 0.02  # the share by which rounding may raise a disadvantage


def _references(objective: str, game: pig.Game) -> dict[str, float]:
    if objective == "duel":
        return {
            "hold at 20": pig.disadvantage(pig.HoldAt(20), game),
            "hold at 25": pig.disadvantage(pig.HoldAt(25), game),
            "keep pace and end race": pig.disadvantage(pig.KeepPaceEndRace(), game),
        }
    return {
        "roll 5 times": pig.expected_turns(pig.RollTimes(5), game),
        "hold at 20": pig.expected_turns(pig.HoldAt(20), game),
        "optimal": pig.solve_solitaire(game).expected_turns,
    }


def _rounded(run: pig.Evolution, game: pig.Game) -> tuple[pig.Perceptron, float]:
    """The best policy in short numbers, and its fitness."""
    objective = run.settings.objective

    def fitness(rule: pig.Perceptron) -> float:
        scores = pig.fitness([rule.weights], game, features=rule.features, objective=objective)
        return float(scores[0])

    worst = run.fitness * (1 + ROUNDING_ALLOWANCE * (objective == "duel")) + 1e-12
    short = rounded(run.best, lambda rule: fitness(rule) <= worst)
    return short, fitness(short)


def evolve(
    objective: Annotated[
        str,
        typer.Option(
            metavar="turns|duel", help="Fewest turns alone, or best against optimal play."
        ),
    ] = "turns",
    population: Annotated[int, typer.Option(metavar="N", help="Genomes a generation.")] = 128,
    generations: Annotated[
        int | None, typer.Option(metavar="N", help="How long to breed. Default: 100; duel: 500.")
    ] = None,
    parents: Annotated[
        int | None, typer.Option(metavar="N", help="How many breed. Default: an eighth.")
    ] = None,
    mutation_rate: Annotated[
        float | None, typer.Option(metavar="P", help="The chance that a gene mutates.")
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
        typer.Option(metavar="N", help="It rolls when any unit does. Default: 1; duel: 4."),
    ] = None,
    target: Target = 100,
    faces: Faces = STANDARD_FACES,
    seed: Seed = None,
    threads: Threads = None,
    plot: Plot = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", callback=writable, help="Save the best policy.")
    ] = None,
    json: Json = False,
) -> None:
    """Breed a strategy with a genetic algorithm and exact fitness."""
    game = parse_game(target, faces)
    names = None if features is None else tuple(features.replace(",", " ").split())
    given: dict[str, Any] = {"features": names, "units": units, "generations": generations}
    shape = SHAPES.get(objective, {}) | {
        name: value for name, value in given.items() if value is not None
    }
    settings = pig.Settings(
        population=population,
        parents=parents,
        mutation_rate=mutation_rate,
        mutation_scale=mutation_scale,
        objective=objective,
        **shape,
    )
    rng = np.random.PCG64(seed)  # loads numpy.random before the clock starts
    with progress_bar("Generations") as on_progress:
        started = time.perf_counter()
        run = pig.evolve(settings, game, rng=rng, threads=threads, on_progress=on_progress)
        seconds = time.perf_counter() - started
    if save:
        run.best.save(save)

    references = _references(objective, game)
    short, short_fitness = _rounded(run, game)
    if plot:
        from pygames.plots import pig as figures
        from pygames.plots import save_figure

        save_figure(figures.convergence(run, references), plot)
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
            settings=asdict(run.settings),
            game=asdict(game),
        )
        return

    print("\n".join(in_words(short, game)), end="\n\n")
    heading, style = "expected turns", "#.9g"
    if objective == "duel":
        heading, style = "disadvantage", ".4%"
        references["the rule above"] = short_fitness
    ranked = sorted({**references, "evolved": run.fitness}.items(), key=lambda row: -row[1])
    print_table(["policy", heading], ([name, f"{value:{style}}"] for name, value in ranked))
    took = f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:,.1f} s"
    print(
        f"\n{run.evaluations:,} evaluations in {took} "
        f"({run.evaluations / seconds:,.0f} a second, {vector_path()} kernels)\n"
        f"{run.cache_hits:,} cache hits ({run.cache_hits / run.evaluations:.0%}), seed {seed}"
    )
