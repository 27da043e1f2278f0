"""Our exact fitness under another library's optimiser: SciPy's differential evolution."""

from scipy.optimize import differential_evolution

from pygames import pig

CACHE = pig.FitnessCache()


def expected_turns(columns):
    """SciPy hands over a whole generation, a column for each genome."""
    return pig.fitness(columns.T, cache=CACHE)


if __name__ == "__main__":
    bounds = [(-1, 1), (-1, 1), (-30, 30)]  # on rolls, on the turn total, and the bias
    found = differential_evolution(
        expected_turns, bounds, seed=1, popsize=40, tol=0, maxiter=100, polish=False,
        vectorized=True, updating="deferred",
    )  # fmt: skip
    print(pig.simplify(pig.Perceptron(found.x)).describe())
    print(f"{found.fun:.7f} turns, after {CACHE.hits + CACHE.misses:,} evaluations")
