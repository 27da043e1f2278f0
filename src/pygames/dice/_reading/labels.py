"""Headers and totals. A word only suggests one: the numbers beside it must agree."""

import re
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from statistics import mean, median

from pygames.dice._reading.cells import Cell, filled, values

DIE = r"die|dice|names?|diename|label|id|colou?r|würfel|dés?|dados?|dadi|nom|nombre|nome"
SIDE = r"faces?|sides?|values?|seite|cara|no|nr|number|index"
COUNT = r"counts?|weights?|frequency|times|probability"
NOTE = r"notes?|comments?|remarks?|description"
TOTAL, MEAN = r"(sub)?totals?|grand|sum|summe|gesamt", r"mean|average|avg"
_STATISTICS: dict[str, Callable[[list[Fraction]], Fraction | int]] = {
    TOTAL: sum,
    MEAN: mean,
    "median": median,
    "count": len,
    "min|minimum": min,
    "max|maximum": max,
}
SUMMARY = "|".join(_STATISTICS)
_CUBE = ("top", "bottom", "left", "right", "front", "back")
NAMED_SIDE = "|".join(
    [
        *_CUBE,
        SIDE,
        "one|two|three|four|five|six|first|second|third|fourth|fifth|sixth|i+|i?v|[vxyz]i*",
    ]
)


def says(cell: Cell, words: str) -> bool:
    """Whether a cell has these words and no others, whatever marks surround them."""
    found = re.findall(r"[^\W_]+", re.sub(r"\(s\)|<[^<>]*>|&\w+;", " ", cell.text.lower()))
    return bool(found) and all(re.fullmatch(words, word) for word in found)


def is_corner(cell: Cell) -> bool:
    return cell.text in ("", "#", "Unnamed: 0") or says(cell, f"{DIE}|{SIDE}")


def counts_up(cells: list[Cell]) -> bool:
    numbers = values(cells)
    return bool(numbers) and numbers[0] in (0, 1) and _is_run(numbers, int(numbers[0]))


def _is_run(numbers: list[int | float | Fraction] | list[int], first: int) -> bool:
    return numbers == list(range(first, first + len(numbers)))


def is_numbered_side(cell: Cell) -> bool:
    return bool(re.fullmatch(rf"\W*({SIDE}|f|s)[\W_]*\d+\W*", cell.text, re.I))


def numbers_sides(cells: list[Cell]) -> bool:
    """Whether a line runs `Die, 1, 2, 3` or `face1, face2`."""
    return any(map(is_numbered_side, cells[1:])) or (is_corner(cells[0]) and counts_up(cells[1:]))


def series(header: list[Cell]) -> list[int]:
    """The places of the headings that list a die's sides, if any do."""
    if numbered := [place for place, cell in enumerate(header) if is_numbered_side(cell)]:
        return numbered
    titles = [cell.text.lower().strip("*_:. ") for cell in header]
    if set(_CUBE) <= set(titles):
        return [place for place, title in enumerate(titles) if title in _CUBE]
    stems: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for place, (cell, title) in enumerate(zip(header, titles, strict=True)):
        if isinstance(cell.value, int | Fraction):
            stems[""].append((place, int(cell.value)))
        elif found := re.fullmatch(r"(\D*)(\d{1,7})(?:st|nd|rd|th)?(\D*)", title):
            stems[found[1] + found[3]].append((place, int(found[2])))
        elif found := re.fullmatch(r"(.*[ _]|)([a-z])", title):
            stems[found[1] + "a"].append((place, ord(found[2]) - ord("a")))
    runs = [
        [place for place, _ in members]
        for members in stems.values()
        if len(members) > 1 and any(_is_run([rank for _, rank in members], at) for at in (0, 1))
    ]
    return runs[0] if len(runs) == 1 else []


def summarises(label: Cell, cells: list[Cell], groups: list[list[Cell]]) -> bool:
    """Whether each number is its group's sum, or else the statistic that the label names."""
    statistic = next((rule for words, rule in _STATISTICS.items() if says(label, words)), sum)
    for cell, group in zip(cells, groups, strict=True):
        if cell.value is not None:
            if not (numbers := [Fraction(value) for value in values(group)]):
                return False
            slack = abs(Fraction(cell.value)) / 10**13  # a spreadsheet keeps 15 digits
            if statistic is mean:  # which is shown rounded
                slack += Fraction(1, 2 * 10 ** len(re.sub(r"^[^.,]*.?", "", cell.text)))
            if abs(statistic(numbers) - Fraction(cell.value)) > slack:
                return False
    return bool(filled(cells))
