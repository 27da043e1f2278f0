"""From a grid of cells to dice, by the rules in the manual. `notes` gets what is passed over."""

from collections import Counter
from itertools import dropwhile

from pygames._checks import shown
from pygames.dice._die import Die, Face
from pygames.dice._reading import columns, labels
from pygames.dice._reading.cells import (
    Cell,
    Grid,
    die_in,
    faces,
    filled,
    is_text,
    transposed,
    values,
)
from pygames.dice._reading.columns import SETTLE
from pygames.dice._reading.labels import says
from pygames.errors import BadValueError


def _is_caption(cells: list[Cell], width: int) -> bool:
    """Whether a line is text, or a pair such as `Year,2024` beside a wider table."""
    first, *rest = filled(cells)
    is_pair = len(rest) < 2 < width and first.is_word and not any(die_in(c.text) for c in cells)
    return (is_text(cells) or is_pair) and not labels.numbers_sides(cells)


def _is_title(cells: list[Cell], below: list[Cell], width: int) -> bool:
    """Whether a caption stands above the table, and is not its header."""
    first, *rest = filled(cells)
    is_apart = filled(below)[0].line > first.line + 1
    has_header_below = is_text(below) or labels.numbers_sides(below)
    if not rest:
        return has_header_below or len(filled(below)) > 1 or not values(below)
    if len(rest) + 1 >= width or (below[0].text and not cells[0].text):  # shaped like a header
        return is_apart and has_header_below
    return is_apart or has_header_below


def _is_footnote(cells: list[Cell], above: list[Cell]) -> bool:
    """Whether a caption comes after a blank line, or is a sentence."""
    first = filled(cells)[0]
    return first.line > filled(above)[0].line + 1 or (is_text(cells) and first.text.count(" ") > 1)


def _without_captions(grid: Grid, notes: list[str]) -> Grid:
    grid, captions = [cells for cells in grid if filled(cells)], []
    width = max((len(filled(cells)) for cells in grid if not is_text(cells)), default=0)
    while len(grid) > 1 and _is_caption(grid[0], width) and _is_title(grid[0], grid[1], width):
        captions.append(grid.pop(0))
    while len(grid) > 1 and _is_caption(grid[-1], width) and _is_footnote(grid[-1], grid[-2]):
        captions.append(grid.pop())
    notes += [f"passed over the text {filled(cells)[0]}" for cells in captions]
    return grid


def _without_margin(grid: Grid) -> Grid:
    return transposed(list(dropwhile(lambda column: not filled(column), transposed(grid))))


def _layout(grid: Grid, notes: list[str]) -> str:
    """A die a row, unless the first row holds names and no column does."""
    top, *below = grid
    left = [cells[0] for cells in grid]
    if below and len(top) == 1 and not any(cell.is_word for cell in left):
        raise BadValueError(f"one column of numbers could be one die or a die a row: {SETTLE}")
    # Words such as d6 are names if plain numbers follow, and otherwise dice.
    if not below or values(top) or (not is_text(top) and any(cell.is_word for cell in below[0])):
        return "rows"
    if (
        labels.numbers_sides(top)
        or any(says(cell, f"{labels.DIE}|{labels.SIDE}") for cell in top[1:])
        or {cell.text.lower() for cell in top} >= labels.CUBE
    ):
        return "rows"
    if labels.numbers_sides(left) or says(top[0], labels.SIDE) or top[0].text == "#":
        if says(top[0], labels.DIE):
            notes.append(f"took the numbers under {top[0]} for sides; if they are dice, {SETTLE}")
        return "columns"
    if top[0].text and labels.is_corner(top[0]):
        return "rows"
    body = [cells for cells in below if not says(filled(cells)[0], labels.SUMMARY)]
    if all(values(column) or not filled(column) for column in transposed(body)[:2]):
        return "columns"
    raise BadValueError(f"both its first row and its first column hold names: {SETTLE}")


def _has_header(grid: Grid, notes: list[str]) -> bool:
    """The first line is a header if it holds only words, or numbers the sides."""
    corner, *rest = top = grid[0]
    if len(grid) == 1:
        return is_text(top)
    counts_up = labels.is_run(values(top))
    has_total = any(says(cell, labels.SUMMARY) for cell in rest)
    if is_text(top) or labels.numbers_sides(top) or (counts_up and has_total):
        return True
    if counts_up and len(values(top)) >= len(values(grid[1])) and not die_in(corner.text):
        notes.append(
            f"read {corner} and its numbers as a die; if they number the sides, head them Side"
        )
    return False


def _sums_up(label: Cell, cells: list[Cell], before: Grid, is_total: bool) -> bool:
    if is_total and values(cells) == [sum(sum(values(row)) for row in before)]:
        return True
    least = 1 if is_total else 2  # one die is its own maximum
    return len(before) >= least and labels.summarises(label, cells, transposed(before))


def _without_summaries(header: list[Cell], body: Grid, settled: bool, notes: list[str]) -> Grid:
    """A line is a summary only if its label and its numbers agree that it is."""
    kept: Grid = []
    for cells in body:
        label = filled(cells)[0]
        is_total = says(label, f"{labels.TOTAL}|{labels.MEAN}")
        if says(label, f"{labels.SUMMARY}|{labels.NOTE}") and is_text(cells):
            notes.append(f"passed over {label}, which has no faces")
        elif says(label, labels.SUMMARY) and (
            _sums_up(label, cells, kept, is_total)
            or (values(header) and _sums_up(label, cells, [header, *kept], is_total))  # SUM(B:B)
        ):
            notes.append(f"passed over {label}, which sums up the dice before it")
        elif is_total and kept and not settled:
            raise label.error(
                f"{shown(label.text)} does not sum up the dice before it; correct or delete it, "
                f"or to read it as a die, {SETTLE}"
            )
        else:
            may_sum = cells is body[-1] and len(values(cells)) > 1
            if is_total or (may_sum and _sums_up(Cell(), cells, kept, is_total=False)):
                notes.append(f"read {label} as a die; if it is a total, delete it")
            kept.append(cells)
    return kept


def _name(cell: Cell) -> str | None:
    text = cell.checked()
    return (text if text.count(":") > 1 else text.rstrip(":= ")) or None


def read(grid: Grid, layout: str | None, notes: list[str], *, aligned: bool = True) -> list[Die]:
    """`aligned` is false if cells were split at spaces, so that an empty one cannot be seen."""
    if not (grid := _without_margin(_without_captions(grid, notes))):
        return []
    settled, flipped = layout is not None, (layout or _layout(grid, notes)) == "columns"
    if flipped:
        if says(grid[0][0], labels.SIDE):
            columns.refuse_counts(grid[0])
        if not aligned and (short := next((cells for cells in grid if not cells[-1].text), None)):
            raise short[0].error(
                "spaces do not show which column is short; separate the cells with commas"
            )
        grid = [cells for cells in transposed(grid) if filled(cells)]
    header = grid.pop(0) if _has_header(grid, notes) else []
    titles = [cell.text for cell in header]
    body = [cells for cells in grid if [cell.text for cell in cells] != titles]
    if not (body := _without_summaries(header, body, settled, notes)):
        return []
    if header:
        name, sides = columns.under_header(header, body, settled, notes)
    else:
        name, sides = columns.without_header(body := _without_margin(body), flipped, notes)

    names = [None if name is None else _name(cells[name]) for cells in body]
    dice = [faces([cells[side] for side in sides], filled(cells)[0]) for cells in body]
    if name is None or any(len(die) > 1 for die in dice):
        notes += [
            f"several dice are called {shown(label)}; if a number ends the name, add a colon"
            for label, count in Counter(filter(None, names)).items()
            if count > 1
        ]
        return list(map(Die, dice, names))
    gathered: dict[str | None, list[Face]] = {}  # a face a row; a name holds until the next
    last = None
    for label, die in zip(names, dice, strict=True):
        gathered.setdefault(last := label or last, []).extend(die)
    if len(gathered) == len(dice):
        notes.append("each die has one face; write d6 for the faces 1 to 6")
    return list(map(Die, gathered.values(), gathered))
