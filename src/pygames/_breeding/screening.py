"""A search in which a cheap stand-in ranks the genomes, and only champions are graded exactly.

A rule's loss is the sum, over decisions, of how often it comes to each times what its choice there
gives away. With those frequencies frozen, a genome costs one pass over a table. They are renewed
from each round's champion.
"""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

from pygames._arrays import Floats, Ints, frozen
from pygames._breeding.search import Bred, Interrupted, Plan, Run, Scaling
from pygames._checks import Progress
from pygames._core.ga.scorer import Scorer

Grade = Callable[[Floats], Floats]  # from rules (n, units, weights) to their fitness
GENERATIONS_A_REPORT, LEAST_GENERATIONS = 40, 80  # the second, of a round


class StandIn(Protocol):
    rounds: int  # of a full search

    def exact(self, genomes: Floats) -> Floats: ...

    def renew(self, genome: Floats) -> float:
        """Mix in this genome's frequencies. Returns its exact fitness."""

    def scorer(self, units: int) -> Scorer: ...


def sampled(weights: Floats, count: int, draw: int) -> tuple[Ints, Floats]:
    """About `count` indices: the heaviest, and some others, whose weights stand for the rest."""
    least = weights.sum() / count
    if np.count_nonzero(weights) <= count:
        return np.flatnonzero(weights), weights[weights > 0]
    for _ in range(10):
        least *= np.minimum(weights / least, 1).sum() / count
    evenly = (np.arange(len(weights)) * (5**0.5 - 1) / 2 + draw * 2**0.5) % 1
    chosen = np.flatnonzero(evenly * least < weights)
    return chosen, np.maximum(weights[chosen], least)


def roughly(stand_in: StandIn) -> Grade:
    scorers: dict[int, Scorer] = {}

    def grade(genomes: Floats) -> Floats:
        count, units, _ = genomes.shape
        if units not in scorers:
            scorers[units] = stand_in.scorer(units)
        scorers[units].fill(
            np.ascontiguousarray(genomes).reshape(count, -1), found := np.empty(count)
        )
        return found

    return grade


def screened(
    plan: Plan,
    scaling: Scaling,
    stand_in: StandIn,
    first: Floats | None,
    seed: int,
    on_progress: Progress,
) -> Bred:
    """Each round is a run of its own, from the champion. There is no exact mean to give."""
    length = min(
        max(-(-plan.generations // stand_in.rounds), LEAST_GENERATIONS),
        plan.patience or plan.generations,
    )
    history: list[float] = []
    champion = population = np.empty(0)
    last_gain = 0

    def so_far() -> Bred:
        unknown = np.full(len(history), np.nan)
        return Bred(champion, frozen(np.array(history)), frozen(unknown), population)

    def take(bred: Bred, grade: Callable[[Floats], float], generations: int) -> None:
        nonlocal champion, population, last_gain
        fitness, best = grade(bred.genome), history[-1] if history else np.inf
        history.extend([best] * (generations - 1) + [min(fitness, best)])
        if fitness < best or not len(champion):
            champion, last_gain = bred.genome, len(history)
        population = bred.population

    def report(before: int, done: int, total: int | None) -> None:
        on_progress(min(before + done, plan.generations - 1), plan.generations)

    try:
        while len(history) < plan.generations:
            before = len(history)
            part = plan._replace(
                generations=min(length, plan.generations - before), patience=None, stop_at=None
            )
            run = Run(part, scaling, first, (seed + before) % 2**64)
            scorer = stand_in.scorer(plan.units)
            if not history:
                run.population.run(scorer, 1)
                take(run.so_far(), lambda genome: float(stand_in.exact(genome[None])[0]), 1)
            advance = partial(run.population.run, scorer, GENERATIONS_A_REPORT)
            try:
                run.finish(advance, partial(report, before))
            finally:
                if ran := before + run.population.generation - len(history):
                    take(run.so_far(), stand_in.renew, ran)
            first = champion[None]
            is_stale = plan.patience is not None and len(history) - last_gain >= plan.patience
            if is_stale or (plan.stop_at is not None and history[-1] <= plan.stop_at):
                break
    except KeyboardInterrupt:
        if not history:
            raise
        raise Interrupted(so_far()) from None
    on_progress(len(history), len(history))
    return so_far()
