"""From rows of cells to dice: finds the header, the names, and which way the table runs."""

import re
from itertools import zip_longest
from typing import NamedTuple

from pygames._checks import shown
from pygames.dice._die import Die, Face
from pygames.dice._notation import number, parse_faces
from pygames.errors import BadValueError, InputError

_DIE_WORD = re.compile(
    r"\**(die|dice|names?|die[ _]?name|label|id|colou?r"
    r"|würfel|dés?|dados?|dadi|nom|nombre|nome)?\**",  # perhaps in Markdown's bold
    re.I,
)
_SIDE_WORD = re.compile(r"faces?|sides?|seite|cara|#|no\.?|index", re.I)
_NUMBERED_SIDE = re.compile(r"(faces?|sides?|values?|seite|cara|f|s)[ _#-]*\d+", re.I)
_SUMMARY = re.compile(
    r"(totals?|sum|summe|mean|average|avg|min|max|notes?|comments?|remarks?|description):?", re.I
)
_COUNT = re.compile(r"counts?|weights?|frequency|times|probability", re.I)
_SETTLE = 'pass layout="rows" or "columns" (--layout on the command line)'


class Row(NamedTuple):
    line: int
    cells: list[str]


class Cell(NamedTuple):
    text: str = ""
    line: int = 0
    place: int = 0

    def error(self, problem: str) -> BadValueError:
        return BadValueError(f"line {self.line}, cell {self.place}: {problem}")


Grid = list[list[Cell]]


def _number(text: str) -> Face | None:
    text = text.removeprefix("'")
    return number(text.replace(",", ".") if re.fullmatch(r"[+-]?\d+,\d+", text) else text)


def die_in(text: str) -> list[Face] | None:
    """The faces, if one cell holds a whole die such as `2 2 4` or `d6`."""
    try:
        return parse_faces(text) if _number(text) is None else None
    except InputError:
        return None


def _is_word(cell: Cell) -> bool:
    return bool(cell.text) and _number(cell.text) is None


def _filled(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.text]


def looks_like_dice(rows: list[Row]) -> bool:
    return (
        sum(_number(text) is not None or bool(die_in(text)) for row in rows for text in row.cells)
        > 1
    )


def _transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip_longest(*grid, fillvalue=Cell())]


def _counts_up(cells: list[Cell]) -> bool:
    numbers = [_number(cell.text) for cell in _filled(cells)]
    return bool(numbers) and numbers in (
        list(range(len(numbers))),
        list(range(1, len(numbers) + 1)),
    )


def _is_header(cells: list[Cell]) -> bool:
    """Whether a row (or a column) labels the sides: `Die,1,2,3`, `face1,face2` or `name,a,b`."""
    corner, *rest = cells
    if any(_NUMBERED_SIDE.fullmatch(cell.text) for cell in rest):
        return True
    labels = _filled([cell for cell in rest if not _SUMMARY.fullmatch(cell.text)])
    if _DIE_WORD.fullmatch(corner.text) or _SIDE_WORD.fullmatch(corner.text):
        return _counts_up(labels)
    return False


def _is_text(cells: list[Cell]) -> bool:
    return all(_is_word(cell) and not die_in(cell.text) for cell in _filled(cells))


def _is_title(cells: list[Cell], below: list[Cell], table_width: int) -> bool:
    first, *rest = _filled(cells)
    if not _is_word(first) or die_in(first.text) or _is_header(cells):
        return False
    header_below = _is_text(below) or _is_header(below)
    if not rest:
        return table_width > 1 or header_below
    if first.place > _filled(below)[0].place:
        return False  # names, beside an empty corner
    apart = below[0].line > first.line + 1
    if _is_text(cells):
        return (header_below and apart) or (
            len(rest) + 1 != table_width and (header_below or apart)
        )
    return len(rest) == 1 and table_width > 2 and (apart or header_below)  # such as Date,2024


def _is_note(cells: list[Cell], above: list[Cell]) -> bool:
    apart = cells[0].line > above[0].line + 1
    return _is_text(cells) and (apart or len(_filled(cells)[0].text.split()) > 2)


def _trimmed(rows: list[Row]) -> Grid:
    """Without empty rows and columns, titles above, and notes below."""
    grid = [
        [Cell(text, row.line, place) for place, text in enumerate(row.cells, 1)] for row in rows
    ]
    grid = [cells for cells in grid if _filled(cells)]
    while len(grid) > 1 and _is_note(grid[-1], grid[-2]):
        grid.pop()
    width = max((len(_filled(cells)) for cells in grid if not _is_text(cells)), default=0)
    while len(grid) > 1 and _is_title(grid[0], grid[1], width):
        grid.pop(0)
    columns = _transposed(grid)
    while columns and not _filled(columns[0]):
        columns.pop(0)
    return _transposed(columns)


def _layout(grid: Grid) -> str:
    top, left = grid[0], [cells[0] for cells in grid]
    corner = top[0].text
    if len(grid) == 1 or _is_header(top):
        return "rows"
    if len(top) == 1 and not any(map(_is_word, left)):
        raise BadValueError(f"one column of numbers could be one die or a die a row: {_SETTLE}")
    # Words such as d6 are names if plain numbers follow, and otherwise dice.
    if not all(map(_is_word, _filled(top))) or (not _is_text(top) and any(map(_is_word, grid[1]))):
        return "rows"
    if _is_header(left) or _SIDE_WORD.fullmatch(corner):
        return "columns"
    if (corner and _DIE_WORD.fullmatch(corner)) or any(
        _SIDE_WORD.fullmatch(cell.text) for cell in top
    ):
        return "rows"
    if not any(
        _filled(column) and all(map(_is_word, _filled(column)))
        for column in _transposed(grid[1:])[:2]
    ):
        return "columns"
    raise BadValueError(f"both its first row and its first column hold names: {_SETTLE}")


def _roles(header: list[Cell] | None, body: Grid, flipped: bool) -> tuple[int | None, list[int]]:
    """The column of names, if there is one, and the columns of faces."""
    columns = _transposed(body)
    places = list(range(len(columns)))
    if header is None:
        labels = _filled(columns[0])
        words = [cell for cell in labels if _is_word(cell)]
        if len(columns) > 1 and (2 * len(words) > len(labels) or (flipped and words)):
            return 0, places[1:]
        return None, places

    titles = [cell.text for cell in header]
    if count := next((cell for cell in header if _COUNT.fullmatch(cell.text)), None):
        raise count.error(f"a {shown(count.text)} column is not supported; list every face")
    numbered = [place for place in places if _NUMBERED_SIDE.fullmatch(titles[place])]
    others = [
        place
        for place in places
        if place not in numbered
        and not _SUMMARY.fullmatch(titles[place])
        and _filled(columns[place])
    ]
    candidates = [
        place
        for place in others
        if _DIE_WORD.fullmatch(titles[place]) and (titles[place] or place == 0)
    ]
    worded = [place for place in candidates or others if _is_text(columns[place])]
    if flipped and 0 in others and _SIDE_WORD.fullmatch(titles[0]):
        candidates = [0]
    name = next(iter(worded or candidates), None)
    faces = numbered or [
        place
        for place in places
        if place != name and place not in candidates and not _SUMMARY.fullmatch(titles[place])
    ]
    listed = [place for place in faces if titles[place].lower() in ("faces", "values")]
    if listed and any(die_in(cell.text) for cell in columns[listed[0]]):
        return name, listed
    return name, faces


def _faces(cells: list[Cell], owner: Cell) -> list[Face]:
    while cells and not cells[-1].text:
        cells = cells[:-1]
    if not cells:
        raise owner.error(f"{shown(owner.text)} has no faces")
    if len(cells) == 1 and (whole_die := die_in(cells[0].text)):
        return whole_die
    faces = []
    for cell in cells:
        if not cell.text:
            raise (cell if cell.line else cells[-1]).error(
                "a face is missing; write 0 for a blank one"
            )
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", cell.text):
            raise cell.error(
                f"{cell.text} is ambiguous; write a decimal with a point, or thousands with no mark"
            )
        if (face := _number(cell.text)) is None:
            raise cell.error(f"{shown(cell.text)} is not a number")
        faces.append(face)
    return faces


def read(rows: list[Row], layout: str | None, *, aligned: bool = True) -> list[Die]:
    """`aligned` is false if cells were split at spaces, so that an empty one cannot be seen."""
    grid = _trimmed(rows)
    if not grid:
        return []
    flipped = (layout or _layout(grid)) == "columns"
    if flipped:
        if not aligned and (short := next((cells for cells in grid if not cells[-1].text), None)):
            raise short[0].error(
                "spaces do not show which column is short; separate the cells with commas"
            )
        grid = _transposed(grid)

    header = None
    if len(grid) > 1 and (_is_header(grid[0]) or _is_text(grid[0])):
        header, *grid = grid
        titles = [cell.text for cell in header]
        grid = [cells for cells in grid if [cell.text for cell in cells] != titles]
    grid = [
        cells for cells in grid if _filled(cells) and not _SUMMARY.fullmatch(_filled(cells)[0].text)
    ]
    if not grid:
        return []
    name_place, face_places = _roles(header, grid, flipped)

    dice = []
    for cells in grid:
        name = None if name_place is None else cells[name_place].text.rstrip(":= ") or None
        dice.append(Die(_faces([cells[place] for place in face_places], _filled(cells)[0]), name))
    if name_place is not None and all(len(die) == 1 for die in dice):  # a face a row
        names = dict.fromkeys(die.name for die in dice)
        return [Die([die[0] for die in dice if die.name == name], name) for name in names]
    return dice
