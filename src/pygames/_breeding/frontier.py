"""How much each further line of a rule buys."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pygames._breeding.search import Interrupted
from pygames._checks import Progress, whole
from pygames._tables import ShownAsTable, Table

MAX_LINES = 8


class Entry(NamedTuple):
    rule: Any
    fitness: float


class Frontier(tuple[Entry, ...], ShownAsTable):
    """Entry n has up to n + 1 lines. `measure` says what the fitness is."""

    measure = "fitness"

    def _as_table(self) -> Table:
        rows = [(lines, fitness, rule.describe()) for lines, (rule, fitness) in enumerate(self, 1)]
        return Table("What each further line buys", ("lines", self.measure, "rule"), rows)

    def __repr__(self) -> str:
        rows = [f"lines  {self.measure:14}  rule"]
        for lines, (rule, fitness) in enumerate(self, 1):
            rows.append(
                f"{lines:5}  {fitness:<14.6g}  " + rule.describe().replace("\n", "\n" + " " * 23)
            )
        return "\n".join(rows)


def frontier_of(
    units: int,
    measure: str,
    evolve: Callable[[int, Any], Any],
    simplified: Callable[[Any], Entry],
    on_progress: Progress,
) -> Frontier:
    """`evolve(units, start)` gives a rule, from the one before it or None."""
    found, bred, units = Frontier(), None, whole("units", units, 1, MAX_LINES)
    for lines in range(1, units + 1):
        try:
            entry = simplified(bred := evolve(lines, bred))
            found = Frontier([*found, min([*found[-1:], entry], key=lambda each: each.fitness)])
            found.measure = measure
            on_progress(lines, units)
        except KeyboardInterrupt:
            raise Interrupted(found) from None
    return found
