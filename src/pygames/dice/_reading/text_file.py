"""Text files: dice typed one a line, or a table with any of the usual separators."""

import csv
import re
from itertools import takewhile

from pygames._checks import shown
from pygames.dice._die import Die
from pygames.dice._notation import number, parse_faces, split_name
from pygames.dice._reading import table
from pygames.dice._reading.cells import SPREADSHEET_ERROR, Cell, die_in
from pygames.errors import BadValueError, InputError

# A comment, though not a header's "#" or an error such as #N/A; or a fence, hint or rule.
_IGNORED = re.compile(rf"(?!{SPREADSHEET_ERROR})#(?![\d,;\t])|//|```|sep=.$|[-=|:+ ]+$")
_BULLET = re.compile(r"^(?:[*\u2022]|-(?= )|\d+[.)](?= ))\s*")
_NUMBERS = re.compile(r"\d[- ,;\t|]+\d")
_COMMENT = re.compile(r"\s+(?:#|//)\s.*")


def _is_typed(line: str) -> bool:
    """Whether a line is written as a die is for `parse`, and not as a row of cells."""
    name, rest = split_name(line)
    if name is None:
        return line[:1] in ("[", "(", "{") or bool(
            re.fullmatch(r"[^\s,;|]+", line) and die_in(line)
        )
    is_cell = re.search(r"[,;\t|]", name) or re.match(r" *[,;|]| *\t.*\t", rest)
    return not is_cell


def _typed_dice(lines: list[tuple[int, str]], notes: list[str]) -> list[Die]:
    dice: list[Die] = []
    for place, line in lines:
        name, faces = split_name(_COMMENT.sub("", _BULLET.sub("", line)))
        has_faces = re.search(r"\d" if dice else _NUMBERS, line)  # a title may hold a number
        is_prose = name is None and line[0].isalpha() and not has_faces
        if (is_prose and not die_in(faces)) or not (dice or faces.strip()):
            notes.append(f"passed over the text {shown(line)} (line {place})")
            continue
        try:
            dice.append(Die(parse_faces(faces), name))
        except InputError as error:
            raise BadValueError(f"line {place}, {error}") from None
    return dice


def _separator(lines: list[str]) -> str | None:
    """None for spaces. A comma comes last, since it may also be a decimal mark."""
    marks = (mark for mark in "\t;|," if 2 * sum(mark in line for line in lines) >= len(lines))
    return next(marks, None)


def _spaced_cells(line: str) -> list[str]:
    """The words before the first number are one name."""
    cells = _COMMENT.sub("", line).split()
    words = len(list(takewhile(lambda cell: number(cell) is None and not die_in(cell), cells)))
    return [" ".join(cells[:words]), *cells[words:]] if 0 < words < len(cells) else cells


def _row(line: int, texts: list[str]) -> list[Cell]:
    return [
        Cell(" ".join(text.split()), f"line {line}, cell {place}", line)
        for place, text in enumerate(texts, 1)
    ]


def read(text: str, layout: str | None, notes: list[str]) -> list[Die]:
    kept = []
    for place, line in enumerate(text.split("\n"), 1):
        if not _IGNORED.match(line.strip()):
            kept.append((place, line))
        elif _NUMBERS.search(line):  # it may be a die, called #ff0000 say
            notes.append(f"passed over the comment {shown(line)} (line {place})")
    lines = [(place, line.strip()) for place, line in kept if line.strip()]
    data = [line for _, line in lines if re.search(r"\d|d[F%]", line)]
    if not data:
        return []
    typed = sum(_is_typed(_BULLET.sub("", line)) for line in data)
    if layout != "columns" and 2 * typed > len(data) - (len(data) > 2):
        return _typed_dice(lines, notes)

    separator = _separator(data)
    if separator is None:
        rows = [_row(place, _spaced_cells(line)) for place, line in kept]
        return table.read(rows, layout, notes, aligned=False)
    reader = csv.reader(
        (line + "\n" for _, line in kept), delimiter=separator, skipinitialspace=True
    )
    try:
        rows = [_row(kept[reader.line_num - 1][0], texts) for texts in reader]
    except csv.Error as error:
        raise BadValueError(f"line {kept[reader.line_num - 1][0]}, {error}") from None
    return table.read(rows, layout, notes)
