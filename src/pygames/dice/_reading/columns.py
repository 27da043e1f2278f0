"""Which column of a table holds the names, and which hold faces."""

from collections import defaultdict

from pygames._checks import shown
from pygames.dice._reading import labels
from pygames.dice._reading.cells import Cell, Grid, filled, is_text, transposed, values
from pygames.dice._reading.labels import says

SETTLE = 'pass layout="rows" or "columns" (--layout on the command line)'
Roles = tuple[int | None, list[int]]


def refuse_counts(header: list[Cell]) -> None:
    if count := next((cell for cell in header if says(cell, labels.COUNT)), None):
        raise count.error(f"a {shown(count.text)} column is not supported; list every face")


def without_header(body: Grid, flipped: bool, notes: list[str]) -> Roles:
    """Names come first, if they come at all, and the rest are faces."""
    first, *others = transposed(body)
    words = sum(cell.is_word for cell in first)
    if not others or not (2 * words > len(filled(first)) or (flipped and words)):
        return None, list(range(len(body[0])))
    notes += [f"read {cell} as a name" for cell in first if cell.value is not None]
    if len(others) > 3 and _sums_up(Cell(), body, len(others), list(range(1, len(others)))):
        notes.append(f"read {filled(others[-1])[0]} as a face; if it is a total, delete the totals")
    return 0, list(range(1, len(body[0])))


def _sums_up(heading: Cell, body: Grid, place: int, sides: list[int]) -> bool:
    cells, dice = [row[place] for row in body], [[row[side] for side in sides] for row in body]
    return len(sides) > 1 and bool(values(cells)) and labels.summarises(heading, cells, dice)


def _name_place(header: list[Cell], columns: Grid, places: list[int]) -> int | None:
    """Words under Die or Name; or else other words; or else numbers under such a heading."""
    aside = f"{labels.NOTE}|{labels.SUMMARY}"
    worded = [p for p in places if is_text(columns[p]) and not says(header[p], aside)]
    titled = [place for place in places if says(header[place], labels.DIE)]
    return next(iter([place for place in titled if place in worded] + worded + titled), None)


def _numbers_sides(names: list[Cell], column: list[Cell]) -> bool:
    """Whether a table has a face a row, and this column counts up within each name."""
    groups: dict[str, list[Cell]] = defaultdict(list)
    for name, cell in zip(names, column, strict=True):
        groups[name.text].append(cell)
    return all(len(cells) > 1 and labels.is_run(values(cells)) for cells in groups.values())


def _unlisted_sides(header: list[Cell], columns: Grid, places: list[int]) -> list[int]:
    """Where no headings make a series: whole dice, positions, or all under one heading."""
    refuse_counts(header)
    places = [p for p in places if not (is_text(columns[p]) or says(header[p], labels.SUMMARY))]
    if len(whole_dice := [place for place in places if not values(columns[place])]) == 1:
        return whole_dice
    if positions := [place for place in places if says(header[place], labels.POSITION)]:
        return positions
    headed = [place for place in places if says(header[place], labels.SIDE)] or places
    if len({header[place].text.lower() for place in headed} - {""}) > 1:
        return []
    return sorted({*headed, *(place for place in places if not header[place].text)})


def under_header(header: list[Cell], body: Grid, settled: bool, notes: list[str]) -> Roles:
    """Other numbers are passed over if the headings list the sides, and are in doubt if not."""
    columns, listed = transposed(body), labels.series(header)
    others = [p for p, cells in enumerate(columns) if filled(cells) and p not in listed]
    name = _name_place(header, columns, others)
    if 0 in others and labels.is_corner(header[0]):
        is_index = labels.is_run(values(columns[0]))
        if name is None and (listed or is_index):
            name = 0
        elif name and is_index:
            notes.append(f"passed over {filled(columns[0])[0]}, which numbers the dice")
            others.remove(0)
    others = [place for place in others if place != name]
    if name is not None and len(others) == 2 and _numbers_sides(columns[name], columns[others[0]]):
        notes.append(f"passed over {header[others.pop(0)]}, which numbers the sides")
    sides = listed.copy() or _unlisted_sides(header, columns, others)
    is_complete = bool(listed) or (len(sides) == 1 and not values(columns[sides[0]]))

    for place in [place for place in others if place not in sides]:
        heading = header[place]
        label = heading if heading.text else filled(columns[place])[0]
        if (heading.text or (listed and place == others[-1])) and _sums_up(
            heading, body, place, sides
        ):
            notes.append(f"passed over {label}, which sums up each die")
        elif is_text(columns[place]) or (is_complete and (heading.text or place < sides[0])):
            notes.append(f"passed over {label}, which is not one of the sides")
        elif heading.text and not settled:
            raise heading.error(
                f"{shown(heading.text)} may or may not head a face. Number the faces' headings "
                f"(Side 1, Side 2, ...) to pass over the rest; or to read them all, {SETTLE}"
            )
        else:
            notes.append(f"took faces from {label}, which is not numbered as a side")
            sides.append(place)
    if sides:  # an empty column between faces is a missing face
        sides += [p for p in range(min(sides), max(sides)) if not filled([header[p], *columns[p]])]
    return name, sorted(set(sides))
