"""From a grid of cells to dice, by the rules in the manual. `notes` gets what is passed over."""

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


def _is_title(cells: list[Cell], below: list[Cell], width: int) -> bool:
    first, *rest = filled(cells)
    header_below = is_text(below) or labels.numbers_sides(below)
    apart = filled(below)[0].line > first.line + 1
    if not is_text([first]) or labels.numbers_sides(cells):
        return False
    if not rest:
        return width > 1 or header_below
    if not is_text(rest):
        return len(rest) == 1 and width > 2 and (apart or header_below)  # such as Year,2024
    is_narrow = len(rest) + 1 != width and cells.index(first) <= below.index(filled(below)[0])
    return header_below + apart + is_narrow > 1


def _is_footnote(cells: list[Cell], above: list[Cell]) -> bool:
    first, *rest = filled(cells)
    apart = first.line > filled(above)[0].line + 1
    if not is_text(cells):  # such as Year,2024
        return (
            apart
            and is_text([first])
            and len(rest) == len(values(rest)) == 1 < len(values(above)) - 1
        )
    return apart or len(first.text.split()) > 2


def _trimmed(grid: Grid, notes: list[str]) -> Grid:
    """Without empty lines, a margin, titles above and footnotes below."""
    grid, text = [cells for cells in grid if filled(cells)], []
    while len(grid) > 1 and _is_footnote(grid[-1], grid[-2]):
        text.append(filled(grid.pop()))
    width = max((len(filled(cells)) for cells in grid if not is_text(cells)), default=0)
    while len(grid) > 1 and _is_title(grid[0], grid[1], width):
        text.append(filled(grid.pop(0)))
    for first, *rest in sorted(text, key=lambda cells: cells[0].line):
        if len(rest) > 1 and all(cell.is_spoilt for cell in rest):  # it was a die
            rest[0].checked()
        notes.append(f"passed over the text {first}")
    return _without_margin(grid)


def _without_margin(grid: Grid) -> Grid:
    return transposed(list(dropwhile(lambda column: not filled(column), transposed(grid))))


def _layout(grid: Grid, notes: list[str]) -> str:
    top, *below = grid
    left = [cells[0] for cells in grid]
    if not below or labels.numbers_sides(top) or (not top[0].text and says(top[1], labels.DIE)):
        return "rows"
    if len(top) == 1 and not any(cell.is_word for cell in left):
        raise BadValueError(f"one column of numbers could be one die or a die a row: {SETTLE}")
    # Words such as d6 are names if plain numbers follow, and otherwise dice.
    if values(top) or (not is_text(top) and any(cell.is_word for cell in below[0])):
        return "rows"
    if labels.numbers_sides(left) or says(top[0], labels.SIDE) or top[0].text == "#":
        if says(top[0], labels.DIE):
            notes.append(f"took the numbers under {top[0]} for sides; if they are dice, {SETTLE}")
        return "columns"
    if (top[0].text and labels.is_corner(top[0])) or any(says(cell, labels.SIDE) for cell in top):
        return "rows"
    body = [cells for cells in below if not says(filled(cells)[0], labels.SUMMARY)]
    if all(values(column) or not filled(column) for column in transposed(body)[:2]):
        return "columns"
    raise BadValueError(f"both its first row and its first column hold names: {SETTLE}")


def _has_header(grid: Grid, notes: list[str]) -> bool:
    corner, *rest = top = grid[0]
    if len(grid) == 1:
        return False
    if labels.numbers_sides(top) or is_text(top):
        return True
    if labels.counts_up(rest) and any(says(cell, labels.SUMMARY) for cell in rest):
        return True
    spans_table = labels.counts_up(rest) and len(values(rest)) >= len(values(grid[1][1:]))
    if corner.is_word and not die_in(corner.text) and (spans_table or labels.is_corner(corner)):
        notes.append(f"read {corner} as a die; if it numbers the sides, call it Side")
    elif not corner.is_word and labels.counts_up(top) and len(values(top)) >= len(values(grid[1])):
        notes.append(
            f"read the numbers from {corner} as a die; if they number the sides, delete them"
        )
    return False


def _sums_up(label: Cell, cells: list[Cell], before: Grid, is_total: bool) -> bool:
    if len(before) < (1 if is_total else 2):  # one die is its own maximum
        return False
    grand_total = sum(sum(values(row)) for row in before)
    if is_total and values(cells) in ([grand_total], [len(before)]):
        return True
    return labels.summarises(label, cells, transposed(before))


def _without_summaries(header: list[Cell], body: Grid, settled: bool, notes: list[str]) -> Grid:
    kept: Grid = []
    for cells in body:
        label = filled(cells)[0]
        is_total = says(label, f"{labels.TOTAL}|{labels.MEAN}")
        if says(label, f"{labels.SUMMARY}|{labels.NOTE}") and is_text(cells):
            notes.append(f"passed over {label}, which has no faces")
        elif says(label, labels.SUMMARY) and any(
            _sums_up(label, cells, before, is_total)
            for before in (kept, [header, *kept])[: 2 if values(header) else 1]  # as SUM(B:B) does
        ):
            notes.append(f"passed over {label}, which sums up the dice before it")
        elif is_total and kept and not settled:
            raise label.error(
                f"{shown(label.text)} does not sum up the dice before it; correct or delete it, "
                f"or to read it as a die, {SETTLE}"
            )
        else:
            if is_total or (
                cells is body[-1]
                and len(kept) > 1
                and len(values(cells)) > 1
                and labels.summarises(Cell(), cells, transposed(kept))
            ):
                notes.append(f"read {label} as a die; if it is a total, delete it")
            kept.append(cells)
    return kept


def _numbers_each_die(names: list[str | None], column: list[Cell]) -> bool:
    """Whether a table has a face a row, and this column counts up within each name."""
    groups: dict[str | None, list[Cell]] = {}
    for name, cell in zip(names, column, strict=True):
        groups.setdefault(name, []).append(cell)
    return None not in groups and all(
        len(cells) > 1 and labels.counts_up(cells) for cells in groups.values()
    )


def _name(cell: Cell) -> str | None:
    text = cell.checked()
    return (text if text.count(":") > 1 else text.rstrip(":= ")) or None


def read(grid: Grid, layout: str | None, notes: list[str], *, aligned: bool = True) -> list[Die]:
    """`aligned` is false if cells were split at spaces, so that an empty one cannot be seen."""
    if not (grid := _trimmed(grid, notes)):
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
    if len(sides) == 2 and _numbers_each_die(names, [cells[sides[0]] for cells in body]):
        notes.append(f"passed over {(header or body[0])[sides.pop(0)]}, which numbers the sides")
    dice = [faces([cells[side] for side in sides], filled(cells)[0]) for cells in body]
    if name is None or any(len(die) > 1 for die in dice):
        return list(map(Die, dice, names))
    gathered: dict[str | None, list[Face]] = {}  # a face a row; a name holds until the next
    last = None
    for label, die in zip(names, dice, strict=True):
        gathered.setdefault(last := label or last, []).extend(die)
    return list(map(Die, gathered.values(), gathered))
