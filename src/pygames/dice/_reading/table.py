"""From a grid of cells to dice, by the grammar in the manual."""

import re
from itertools import dropwhile

from pygames._checks import shown
from pygames.dice._die import Die
from pygames.dice._notation import THOUSANDS
from pygames.dice._reading import counts
from pygames.dice._reading.cells import (
    COUNT,
    DIE,
    SIDE,
    TOTAL,
    Cell,
    Grid,
    counts_up,
    filled,
    is_prose,
    is_text,
    transposed,
    values,
)

NUMBERED_SIDE = re.compile(
    r"\W*(faces?|sides?|values?|seite|cara|[fsvx])[\W_]*\d+\W*|\d+(st|nd|rd|th)", re.I
)
MOST_SUMMARIES = 6
_CUBE = "top|bottom|left|right|front|back"
_LETTERED_SIDE = rf"((face|side)[ _])?([a-z]|i+|iv|vi*|{_CUBE})"


def _is_corner(cell: Cell) -> bool:
    return cell.text in ("", "#", "Unnamed: 0") or cell.says(f"{DIE}|{SIDE}")


def _numbers_sides(line: list[Cell]) -> bool:
    """Whether a line runs `Die, 1, 2, 3` or `face1, face2`."""
    numbers = [cell for cell in line if cell.value is not None]
    return any(NUMBERED_SIDE.fullmatch(cell.text) for cell in line[1:]) or (
        _is_corner(line[0]) and counts_up(numbers)
    )


def _is_notes(line: list[Cell]) -> bool:
    return line[0].says("notes?|comments?|remarks?") and is_text(line)


def _trimmed(rows: Grid) -> Grid:
    """A rectangle, without the text above and below, empty rows or a margin."""
    grid = [row for row in rows if filled(row)]
    width = max((len(filled(row)) for row in grid if not is_text(row)), default=0)

    def is_caption(row: list[Cell]) -> bool:
        return is_text(row) and all(is_prose(cell.text) for cell in row) and width > 1

    while len(grid) > 1 and is_caption(grid[0]):
        is_header_next = is_text(grid[1]) or _numbers_sides(grid[1])
        if len(filled(grid[0])) > 1 and not (is_header_next and len(filled(grid[0])) < width):
            break
        grid.pop(0)
    while len(grid) > 1 and is_caption(grid[-1]):
        is_sentence = len(filled(grid[-1])) == 1 and " " in filled(grid[-1])[0].text
        if not is_sentence and filled(rows[rows.index(grid[-1]) - 1]):
            break
        grid.pop()
    if len(grid) > 2 and is_text(grid[0]) and not _is_corner(grid[0][0]):
        left = [row[0] for row in grid[1:]]  # R writes no heading over its row names
        if {len(row) for row in grid[1:]} == {len(grid[0]) + 1} and (
            counts_up(left) or is_text(left)
        ):
            grid[0] = [Cell(), *grid[0]]
    return transposed(list(dropwhile(lambda column: not filled(column), transposed(grid))))


def _layout(grid: Grid) -> str:
    """A die a row, unless the first row holds names and no column does."""
    top, *below = grid
    left, corner = [row[0] for row in grid], top[0]
    if below and len(top) == 1 and not any(cell.die for cell in left):
        raise corner.doubt("starts a single column", "rows", "columns")
    # Words such as d6 are names if plain numbers follow, and otherwise dice.
    if not below or values(top) or (not is_text(top) and any(cell.is_word for cell in below[0])):
        return "rows"
    headings = [cell for cell in top[1:] if cell.says(f"{DIE}|{SIDE}")]
    if _numbers_sides(top) or headings or sum(cell.says(_CUBE) for cell in top) == 6:
        return "rows"
    if corner.says(DIE) and values(left):
        raise corner.doubt("heads numbers that may be of dice or of sides", "rows", "columns")
    if corner.says(DIE):
        return "rows"
    stems = [found[1] for cell in top if (found := re.fullmatch(r"(\D+)\d+", cell.text))]
    if stems[1:] and len(set(stems)) == 1 and not Cell(stems[0]).says(f"{DIE}|d|player"):
        raise filled(top)[0].doubt("may number the dice or their sides", "columns", "rows")
    body = [row for row in below if not filled(row)[0].says(TOTAL)]
    if _numbers_sides(left) or all(values(c) or not filled(c) for c in transposed(body)[:2]):
        return "columns"
    raise filled(top)[0].doubt("is in a row of names, above a column of names", "rows", "columns")


def _split_header(grid: Grid, layout: str, settled: bool) -> tuple[list[Cell], Grid]:
    """The header is empty cells if there is none."""
    top, *body = grid
    first = filled(top)[0]
    if is_text(top) or _numbers_sides(top):
        titles = [cell.text for cell in top]
        return top, [row for row in body if [cell.text for cell in row] != titles]
    numbers = [cell for cell in top if cell.value is not None]
    if body and not settled and not first.die:
        is_run = counts_up(numbers) and len(numbers) >= max(len(values(row)) for row in body)
        if is_run or (_is_corner(top[0]) and len(numbers) > 1 and body[0][0].is_word):
            raise first.doubt("may start a die, or a header: if so, delete it", layout, "counts")
    return [Cell()] * len(top), grid


def _name_place(header: list[Cell], columns: Grid) -> int | None:
    """Under Die or Name, or else the first column of words. It may have a number or two."""
    titled = [place for place, cell in enumerate(header) if cell.says(DIE)]
    worded = [place for place, cells in enumerate(columns) if filled(cells) and is_text(cells)]
    if not filled(header):
        worded = [place for place in worded if place == 1 and counts_up(columns[0])]
    if 2 * sum(cell.is_word for cell in columns[0]) > len(filled(columns[0])) and columns[1:]:
        worded.insert(0, 0)
    corner = [0] if _is_corner(header[0]) and _numbers_sides(header) else []
    return next(iter([p for p in titled if p in worded] + worded + titled + corner), None)


def _side_headings(header: list[Cell]) -> list[Cell]:
    """They are of one kind: numbers, letters, those of a cube, or one word."""
    titles = {cell.text.lower() for cell in header if cell.says(SIDE)}
    return (
        [cell for cell in header if cell.value is not None or NUMBERED_SIDE.fullmatch(cell.text)]
        or [cell for cell in header if re.fullmatch(_LETTERED_SIDE, cell.text, re.I)]
        or [cell for cell in header if not cell.text or titles == {cell.text.lower()}]
    )


def _refuse_doubts(
    corner: Cell, header: list[Cell], names: list[Cell], body: Grid, layout: str
) -> None:
    columns, dice = transposed(body), [values(row) for row in body]
    counted, sides = [cell for cell in header + names if cell.says(COUNT)], _side_headings(header)
    if cell := next(iter(counted or (cell for cell in header if cell not in sides)), None):
        cell = cell if cell.text else filled(body[0])[-1]
        raise cell.doubt("may be of faces, of counts or of neither", layout, "counts")
    if values(header) and (corner.says("values?") or counts.look_like_counts(dice)):
        raise filled(body[0])[0].doubt("may be a face or a count", "counts", layout)
    ends = [found for cell in names if (found := re.fullmatch(r"(.*[\W_])(\d+)", cell.text))]
    is_series = len({end[1] for end in ends}) == 1 and counts_up([Cell(end[2]) for end in ends])
    if layout == "rows" and len(ends) >= min(2, len(names)) and not (is_series or filled(header)):
        raise names[0].doubt("may end in a face: if so, put a colon after the name", layout)
    # Dice are often listed by their lowest faces, but an index seldom leaves five sides.
    is_plain = all(die == sorted(die) for die in dice) and (filled(names) or len(columns) == 6)
    if not filled(header) and counts_up(columns[0]) and not is_plain:
        raise columns[0][0].doubt("may be a face, or number the dice: if so, delete it", layout)
    for place in range(len(body))[-MOST_SUMMARIES:]:
        if counts.may_sum_up(body[place], body[:place]):
            label = filled([names[place], *body[place]])[0]
            raise label.doubt("may start a die, or sum up the others: if so, delete it", layout)
    is_summed = len(columns) > 3 and counts.sums_up(Cell(), columns[-1], columns[:-1])
    if is_summed and len(values(columns[-1])) > 1 and not header[-1].text:
        raise filled(columns[-1])[0].doubt("may be a face, or a total: if so, delete it", layout)
    if row := next((row for row in body if len(filled(row)) == len(values(row)) == 1), None):
        raise filled(row)[0].doubt("may be a die's only face, or its number of sides", layout)


def _die(name: Cell, cells: list[Cell]) -> Die:
    while cells and not cells[-1].text:
        cells = cells[:-1]
    if not cells:
        raise name.error(f"{shown(name.text)} has no faces")
    label = name.checked() if name.text.count(":") > 1 else name.checked().rstrip(":= ")
    if len(cells) == 1 and cells[0].die:
        return Die(cells[0].die, label or None)
    if split := THOUSANDS.search(",".join(cell.text for cell in cells)):
        raise name.error(f"{split[0]} is ambiguous; write thousands without a mark")
    return Die([(c if c.where else Cell("", name.where)).number() for c in cells], label or None)


def read(rows: Grid, layout: str | None) -> list[Die]:
    if not (grid := _trimmed(rows)):
        return []
    if layout == "counts":
        return counts.read(grid)
    if shares := [cell for row in grid for cell in row if re.fullmatch(r"[\d., ]+%", cell.text)]:
        raise shares[0].doubt("is not a face", "counts")
    settled, layout = layout is not None, layout or _layout(grid)
    if layout == "columns":
        grid = [line for line in transposed(grid) if filled(line) and not _is_notes(line)]
    header, body = _split_header(grid, layout, settled)
    header, *body = counts.without_totals([header, *body], layout, settled)
    if not body:
        return []
    columns = transposed(body)
    start = next(place for place, cells in enumerate(columns) if filled(cells))
    header, columns = header[start:], columns[start:]
    name = _name_place(header, columns)
    names = [Cell("", filled(row)[0].where) for row in body] if name is None else columns[name]
    sides = [place for place, cells in enumerate(columns) if place != name and filled(cells)]
    if filled(header):  # words under any other heading are notes
        headings = _side_headings([header[p] for p in sides])
        sides = [p for p in sides if header[p] in headings or not is_text(columns[p])]
    if name and 0 in sides and _is_corner(header[0]) and counts_up(columns[0]):
        sides.remove(0)
    if not sides:
        raise filled(body[0])[0].error("there are no faces beside the names")
    gaps = [p for p in range(sides[0], sides[-1]) if not filled([header[p], *columns[p]])]
    corner, sides = Cell() if name is None else header[name], sorted(sides + gaps)
    header, body = [header[p] for p in sides], transposed([columns[p] for p in sides])
    if len(sides) == 1 and len({cell.text for cell in filled(names)}) < len(filled(names)):
        dice = counts.by_name(transposed([names, columns[sides[0]]]))
        return [_die(labels[0], faces) for labels, faces in dice]
    if not settled:
        _refuse_doubts(corner, header, names, body, layout)
    return list(map(_die, names, body))
