"""Headers and totals. A word only suggests one: the numbers beside it must agree."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from statistics import mean, median

from pygames.dice._die import Face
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
CUBE = {"top", "bottom", "left", "right", "front", "back"}
POSITION = (
    "|".join(CUBE) + "|one|two|three|four|five|six|first|second|third|fourth|fifth|sixth"
    "|i+|iv|vi*|[xyz]"
)


def says(cell: Cell, words: str) -> bool:
    """Whether a cell has these words and no others, whatever marks surround them."""
    found = re.findall(r"[^\W_]+", re.sub(r"\(s\)|<[^<>]*>|&\w+;", " ", cell.text.lower()))
    return bool(found) and all(re.fullmatch(words, word) for word in found)


def is_corner(cell: Cell) -> bool:
    return cell.text in ("", "#", "Unnamed: 0") or says(cell, f"{DIE}|{SIDE}")


def is_run(numbers: Sequence[Face]) -> bool:
    return bool(numbers) and numbers[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(numbers))


def is_numbered_side(cell: Cell) -> bool:
    return bool(re.fullmatch(rf"\W*({SIDE}|f|s)[\W_]*\d+\W*", cell.text, re.I))


def numbers_sides(cells: list[Cell]) -> bool:
    """Whether a line runs `Die, 1, 2, 3` or `face1, face2`."""
    return any(map(is_numbered_side, cells[1:])) or (
        is_corner(cells[0]) and is_run(values(cells[1:]))
    )


def series(header: list[Cell]) -> list[int]:
    """The places of the headings that list a die's sides, if any do."""
    if numbered := [place for place, cell in enumerate(header) if is_numbered_side(cell)]:
        return numbered
    titles = [cell.text.lower().strip("*_:. ") for cell in header]
    if set(titles) >= CUBE:
        return [place for place, title in enumerate(titles) if title in CUBE]
    ranks: dict[str, dict[int, Face]] = defaultdict(dict)  # by the text that headings share
    for place, (cell, title) in enumerate(zip(header, titles, strict=True)):
        if cell.value is not None:
            ranks[""][place] = cell.value
        elif found := re.fullmatch(r"(\D*)(\d{1,7})(?:st|nd|rd|th)?(\D*)", title):
            ranks[found[1] + found[3]][place] = int(found[2])
        elif found := re.fullmatch(r"(.*[ _]|)([a-z])", title):
            ranks[found[1] + "a"][place] = ord(found[2]) - ord("a")
    runs = [list(run) for run in ranks.values() if len(run) > 1 and is_run(list(run.values()))]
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
