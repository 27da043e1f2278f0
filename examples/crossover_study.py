"""Does crossover help? Three kinds, by three sizes of population, at equal budgets.

Writes crossover.db and crossover.png in the current folder. It needs Matplotlib.
"""

from matplotlib.figure import Figure

from pygames import pig, plots

SEEDS, BUDGET = 60, 2048
POPULATIONS, CROSSOVERS = (16, 64, 256), ("none", "uniform", "line")

grid = {"population": POPULATIONS, "crossover": CROSSOVERS, "budget": BUDGET, "parents": 0.25}
results = pig.sweep(grid, SEEDS, "crossover.db")
ranking = results.ranking()

print(f"Expected turns after {BUDGET:,} evaluations, over {SEEDS} seeds\n")
print("population  crossover     median  reach best  effect       p  verdict")
names = "population", "crossover", "median", "reach_best", "effect", "p_value", "verdict"
for row in zip(*map(ranking.get, names), strict=True):
    print("{:10}  {:9}  {:9.6f}  {:10.0%}  {:6.2f}  {:6.3f}  {}".format(*row))
print("\nEffect is the chance that a run beats one of the first row's. Unclear is not equal.")

figure = Figure(figsize=(12, 4), layout="constrained")
for axes, by in zip(figure.subplots(1, 2), ("crossover", "population"), strict=True):
    plots.ecdf(results, ranking["best"][0], by=by, ax=axes)
figure.savefig("crossover.png", dpi=130)
print("The figure is in crossover.png.")
