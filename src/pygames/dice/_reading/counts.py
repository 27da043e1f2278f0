"""Numbers that are not faces: totals, and how often each value comes up."""

import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from statistics import mean, median
from typing import Any

from pygames.dice._die import Die
from pygames.dice._reading.cells import DIE, SIDE, TOTAL, Cell, Grid, filled, transposed, values

_VALUE_IN_HEADING = re.compile(r"(?:p|prob\w*|chance|count|face|side)(?: of)?[ _(]*(\d+)\)?", re.I)
_RULES: dict[str, Any] = {"mean|average|avg": mean, "median": median}


def sums_up(label: Cell, line: list[Cell], before: Grid) -> bool:
    """Whether each number is the sum of those before it, or the statistic that the label names."""
    rule = next((rule for words, rule in _RULES.items() if label.says(words)), sum)
    for cell, group in zip(line, transposed(before), strict=False):
        if cell.value is not None:
            slack = abs(cell.value) / 10**13  # a spreadsheet keeps 15 digits
            if rule is not sum:  # which is shown rounded
                slack += Fraction(1, 2 * 10 ** len(re.sub(r"^[^.,]*.?", "", cell.text)))
            if not values(group) or abs(rule(values(group)) - cell.value) > slack:
                return False
    return bool(before and values(line))


def may_sum_up(line: list[Cell], before: Grid) -> bool:
    """Under any name: the sums of two or more lines, or the means, if no other has fractions."""
    has_parts = [any(value % 1 for value in values(each)) for each in (*before, line)]
    label = Cell("mean" if has_parts[-1] and not any(has_parts[:-1]) else "sum")
    return len(before) > 1 and len(values(line)) > 1 and sums_up(label, line, before)


def without_totals(grid: Grid, layout: str, settled: bool) -> Grid:
    """The first row is a header, which a spreadsheet's SUM(B:B) counts too."""
    for _ in ("rows", "columns"):
        kept = grid[:1]
        for row in grid[1:]:
            if (label := next(iter(filled(row)), Cell())).says(TOTAL) and len(kept) > 1:
                is_grand = values(row) == [sum(sum(values(above)) for above in kept[1:])]
                if is_grand or sums_up(label, row, kept[1:]) or sums_up(label, row, kept):
                    continue
                if not settled:
                    raise label.doubt("does not sum up the rest: correct or delete it", layout)
            kept.append(row)
        grid = transposed(kept)
    return grid


def look_like_counts(dice: list[list[Fraction]]) -> bool:
    """Whether numbers under 1, 2, 3 have the marks of a tally, or of chances."""
    if not all(dice) or min(map(min, dice)) < 0:
        return False
    sums, middles = [sum(die, Fraction()) for die in dice], [median(die) for die in dice]
    if any(all(0.98 <= total / whole <= 1.02 for total in sums) for whole in (1, 100)):
        return True
    if [*map(sorted, dice)] not in (dice, [die[::-1] for die in dice]) or 1 in middles:
        return True
    has_fair_tally = len(set(sums)) == 1 and any(len(set(die)) == 1 for die in dice)
    return has_fair_tally or all(0 in die for die in dice)


def weighted(name: Cell, faces: list[Cell], counts: list[Cell]) -> Die:
    pairs = [(face, count) for face, count in zip(faces, counts, strict=True) if count.text]
    weights = [  # Decimal reads a count of any length
        Fraction(Decimal(c.text)) if c.text.isdecimal() else c.number() for _, c in pairs
    ]
    if not any(weights) or min(weights) < 0:
        raise name.error("counts must be 0 or more, and not all 0")
    faces = [face if face.text else replace(face, where=count.where) for face, count in pairs]
    return Die([face.number() for face in faces], name.checked() or None, frequencies=weights)


def _plain(cell: Cell) -> Cell:
    """The 3 of `Prob of 3`, and the 1/4 of `25%`."""
    if cell.text.endswith("%") and (share := Cell(cell.text[:-1].strip()).value) is not None:
        return replace(cell, text=str(share / 100))
    found = _VALUE_IN_HEADING.fullmatch(cell.text)
    return replace(cell, text=found[1]) if found else cell


def by_name(rows: Grid) -> list[Grid]:
    """The columns of each die, in a table that has a name and one face in each row."""
    groups: dict[str, Grid] = {}
    for row in rows:
        groups.setdefault(row[0].checked(), []).append(row)
    return [transposed(group) for group in groups.values()]


def read(grid: Grid) -> list[Die]:
    grid, corner = [list(map(_plain, row)) for row in grid], grid[0][0]
    if len(filled(grid[0])) == 3 and corner.says(DIE) and grid[0][1].says(SIDE):
        return [weighted(d[0][0], *d[1:3]) for d in by_name(grid[1:]) if not d[0][0].says(TOTAL)]
    ways = [way for way in (grid, transposed(grid)) if len(values(way[0])) * 2 >= len(way[0])]
    if len(ways) == 2 and corner.says(f"{DIE}|{SIDE}"):
        del ways[corner.says(DIE)]
    if len(ways) != 1 or corner.value is not None:
        problem = "counts need values along the top and names down the side, or the reverse"
        raise filled(grid[0])[0].error(problem)
    top, *body = without_totals(ways[0], "counts", settled=True)
    return [weighted(row[0], top[1:], row[1:]) for row in body if not row[0].says(TOTAL)]
