"""Which column of a table holds the names, and which hold faces."""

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
    first, *others = transposed(body)
    words = sum(cell.is_word for cell in first)
    if not others or not (2 * words > len(filled(first)) or (flipped and words)):
        return None, list(range(len(body[0])))
    notes += [f"read {cell} as a name" for cell in first if cell.value is not None]
    is_full = len(others) > 3 and len(values(others[-1])) == len(body) > 1
    if is_full and labels.summarises(Cell(), others[-1], [cells[1:-1] for cells in body]):
        notes.append(f"read {others[-1][0]} as a face; if it is a total, delete the totals")
    return 0, list(range(1, len(body[0])))


def _name_place(header: list[Cell], columns: Grid, others: list[int], listed: bool) -> int | None:
    """A column of words, by choice one headed Die or Name; or else one of numbers so headed."""
    aside = f"{labels.NOTE}|{labels.SUMMARY}"
    worded = [p for p in others if is_text(columns[p]) and not says(header[p], aside)]
    titled = [place for place in others if says(header[place], labels.DIE)]
    is_index = 0 in others and labels.counts_up(columns[0])
    if 0 in others and labels.is_corner(header[0]) and (listed or is_index):
        titled.append(0)
    both = [place for place in titled if place in worded]
    return next(iter(both or (worded + titled if is_index else titled + worded)), None)


def _unlisted_sides(header: list[Cell], columns: Grid, others: list[int]) -> tuple[list[int], bool]:
    """Where no headings make a series: the sides, and whether there can be no others."""
    refuse_counts(header)
    sides = [place for place in others if says(header[place], labels.NAMED_SIDE)]
    numeric = [p for p in others if not (is_text(columns[p]) or says(header[p], labels.SUMMARY))]
    whole_dice = [p for p in sides or numeric if not (values(columns[p]) or is_text(columns[p]))]
    if len(whole_dice) == 1:
        return whole_dice, True
    return (numeric if len(numeric) == 1 else sides), False


def under_header(header: list[Cell], body: Grid, settled: bool, notes: list[str]) -> Roles:
    columns, sides = transposed(body), labels.series(header)
    others = sorted({place for place, cells in enumerate(columns) if filled(cells)} - set(sides))
    name = _name_place(header, columns, others, bool(sides))
    others, is_complete = [place for place in others if place != name], True
    if not sides:
        sides, is_complete = _unlisted_sides(header, columns, others)

    rest = sorted(set(others) - set(sides))
    for place in rest:
        heading, cells = header[place], columns[place]
        label = heading if heading.text else filled(cells)[0]
        is_spoilt = any(cell.is_spoilt for cell in cells) and not says(heading, labels.SUMMARY)
        if (
            (heading.text or (is_complete and place == rest[-1]))
            and len(sides) > 1
            and values(cells)
            and labels.summarises(heading, cells, [[row[p] for p in sides] for row in body])
        ):
            notes.append(f"passed over {label}, which sums up each die")
        elif (
            (is_complete and (heading.text or place < sides[0]))
            or (is_text(cells) and not is_spoilt)
            or (place == 0 and labels.is_corner(heading) and labels.counts_up(cells))
        ):
            notes.append(f"passed over {label}, which is not one of the sides")
        elif heading.text and not settled:
            raise heading.error(
                f"{shown(heading.text)} may or may not head a face. Number the faces' headings "
                f"(Side 1, Side 2, ...) to pass over the rest; or to read them all, {SETTLE}"
            )
        else:
            if heading.text or is_complete:
                notes.append(f"took faces from {label}, which is not numbered as a side")
            sides.append(place)
    if sides:  # an empty column between faces is a missing face
        sides += [p for p in range(min(sides), max(sides)) if not filled([header[p], *columns[p]])]
    return name, sorted(set(sides))
