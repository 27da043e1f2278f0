"""The cells of a table, from text or from a workbook."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from pygames._checks import shown
from pygames.dice._die import Face
from pygames.dice._notation import number, parse_faces
from pygames.errors import BadValueError, InputError

SPREADSHEET_ERROR = r"#N/A|#[A-Z/0]+[!?]|Err:\d{3}"


def die_in(text: str) -> list[Face] | None:
    """The faces, if the text is a whole die such as `2 2 4` or `d6`."""
    try:
        return parse_faces(text) if number(text) is None else None
    except InputError:
        return None


@dataclass(frozen=True)
class Cell:
    text: str = ""
    where: str = ""
    line: int = 0
    flaw: str = ""  # why it can be neither a face nor a name

    @cached_property
    def value(self) -> Face | None:
        return number(re.sub(r"^([+-]?\d+),(?=\d+$)", r"\1.", self.text.removeprefix("'")))

    @property
    def is_word(self) -> bool:
        return bool(self.text) and self.value is None

    @property
    def is_spoilt(self) -> bool:
        return bool(self.flaw or re.fullmatch(SPREADSHEET_ERROR, self.text))

    def __str__(self) -> str:
        return f"{shown(self.text)} ({self.where})"

    def error(self, problem: str) -> BadValueError:
        return BadValueError(f"{self.where}: {problem}")

    def checked(self) -> str:
        if self.is_spoilt:
            raise self.error(self.flaw or f"{self.text} is a spreadsheet's error; mend its formula")
        return self.text


Grid = list[list[Cell]]


def filled(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.text]


def values(cells: list[Cell]) -> list[Face]:
    return [cell.value for cell in cells if cell.value is not None]


def is_text(cells: list[Cell]) -> bool:
    """Whether no cell is a face or a die, or could have been meant as one."""
    return all(cell.is_word and not (cell.is_spoilt or die_in(cell.text)) for cell in filled(cells))


def transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip_longest(*grid, fillvalue=Cell())]


def faces(cells: list[Cell], owner: Cell) -> list[Face]:
    texts = [cell.checked() for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    if not texts:
        raise owner.error(f"{shown(owner.text)} has no faces")
    if len(texts) == 1 and cells[0].is_word and (whole_die := die_in(texts[0])):
        return whole_die
    for cell in cells[: len(texts)]:
        if not cell.text:
            raise (cell if cell.where else owner).error("a face is missing; write 0 for a blank")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", cell.text):
            raise cell.error(
                f"{cell.text} is ambiguous; write a decimal with a point, or thousands with no mark"
            )
        if cell.is_word:
            raise cell.error(f"{shown(cell.text)} is not a number")
    return values(cells)
