"""Does crossover help? Three kinds, by three sizes of population, at equal budgets.

Writes crossover.db and crossover.png in the current folder. It needs Matplotlib.
"""

import numpy as np
from matplotlib.figure import Figure

from pygames import pig

SEEDS, BUDGET = 60, 2048
POPULATIONS, CROSSOVERS = (16, 64, 256), ("none", "uniform", "line")

grid = {"population": POPULATIONS, "crossover": CROSSOVERS, "budget": BUDGET, "parents": 0.25}
results = pig.sweep(grid, SEEDS, "crossover.db")
ranking, runs = results.ranking(), results.columns

print(f"Expected turns after {BUDGET:,} evaluations, over {SEEDS} seeds\n")
print("population  crossover       mean  reach best       p  no worse than the best")
names = "population", "crossover", "mean", "reach_best", "p_value", "no_worse"
for population, crossover, mean, reach, p, no_worse in zip(*map(ranking.get, names), strict=True):
    verdict = "yes" if no_worse else "no"
    print(f"{population:10}  {crossover:9}  {mean:9.6f}  {reach:10.0%}  {p:6.3f}  {verdict}")

figure = Figure(figsize=(11, 3.8), layout="constrained")
panels = figure.subplots(1, len(POPULATIONS), sharex=True, sharey=True)
for axes, population in zip(panels, POPULATIONS, strict=True):
    for crossover in CROSSOVERS:
        rows = np.flatnonzero((runs["population"] == population) & (runs["crossover"] == crossover))
        arrived = np.array([results.history(row) for row in rows]) < ranking["best"][0] + 1e-9
        evaluations = population * np.arange(1, arrived.shape[1] + 1)
        axes.step(evaluations, 100 * arrived.mean(axis=0), where="post", label=crossover)
    axes.set(title=f"Population {population}", xlabel="evaluations")
panels[0].set(ylabel="runs that have reached the best (%)", ylim=(-2, 102))
panels[-1].legend(title="crossover")
figure.savefig("crossover.png", dpi=130)
print("\nThe figure is in crossover.png.")
