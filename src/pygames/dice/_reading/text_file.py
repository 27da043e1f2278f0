"""Text files: dice typed one a line, or a table with any of the usual separators."""

import csv
import re
from itertools import takewhile

from pygames.dice._die import Die
from pygames.dice._notation import number, parse, split_name
from pygames.dice._reading import table
from pygames.dice._reading.cells import DATE, Cell, Grid, counts_up, is_prose, is_text
from pygames.errors import BadValueError, InputError

_SKIPPED = re.compile(r"#+( |$)|//|```|sep=.$|[-=|:+ ]+$")
_HASHED = re.compile(r"(?!#N/A|#[A-Z/0]+[!?]|#[\da-fA-F]{6}\b)#[^\d,;\t|]")
_COMMENT = re.compile(r"\s+(?:#|//)\s.*")
_MARK = re.compile(r"(?:\u2022|[-*](?= )|\d+\)|(?:\d+\.|\(\d+\)|[a-z][.)])(?=\s))\s*")
_TERM = r"(?: [-+\u2013] \w+)"  # the dash of 2d6 - 1 ends no name
_DASH = re.compile(r"([^\W\d][^,;|\t]*?|\d+(?= [^-]*-[^-]*$)) +[-\u2013\u2014]+>? +(.*)")
# Words, and then faces that are set apart by something other than the space after the words.
_WORDS = r"(?![*\u2022] )([^-+.\d\s,;|\"'\[({][^\d,;|\t]*?) +"
_SPACED_ROLL = re.compile(rf"{_WORDS}(?:[-\u2013\u2014]+>? +)?(\d*[dD]\d\S*{_TERM}*)")
_SPACED_NAME = re.compile(_WORDS + r"([\[({].*|[-+]?\d[\d./]* ?[-,;].*)")
Lines = list[tuple[int, str]]


def _split(line: str) -> tuple[str | None, str] | None:
    """The name and the die, if a line is typed as one die and not as a row of cells."""
    line = _COMMENT.sub("", line).strip()
    mark = _MARK.match(line)
    line = line[mark.end() :] if mark else line
    name, rest = split_name(line)
    if name is not None:
        is_cell = re.search(r"[,;\t|]", name) or re.match(r" *[,;|]| *\t.*\t", rest)
        return None if is_cell and not mark else (name, rest)
    if re.match(r"[\[({]", line) or (re.fullmatch(rf"[^\s,;|]+{_TERM}*", line) and Cell(line).die):
        return None, line
    found = _SPACED_ROLL.fullmatch(line) or _DASH.fullmatch(line) or _SPACED_NAME.fullmatch(line)
    found = found or (re.fullmatch(_WORDS + r"([-+]?\d.*)", line) if mark else None)
    return (found[1], found[2]) if found else (None, line) if mark else None


def _typed(lines: Lines, layout: str | None) -> list[Die]:
    dice: list[Die] = []
    for place, line in lines:
        name, text = _split(line) or (None, _COMMENT.sub("", line))
        has_number = re.search(r"\d", re.sub(DATE, "", text))
        is_title = not dice and name is None and text.strip()[:1].isalpha()
        if is_prose(line) and (is_title or not (has_number or (dice and name))):
            continue
        try:
            dice.append(Die(parse(text), name))
        except InputError as error:
            raise BadValueError(f"line {place}, {error}") from None
        if not layout and number(text) is not None:
            raise Cell(line, f"line {place}").doubt("may not be a die: if so, delete it", "rows")
    return dice


def _are_typed(data: Lines, layout: str | None) -> bool:
    """In `Red 2,4,9` the 2 is a face. In `Die 1,4,9` above `Die 2,1,6` it ends the name."""
    matches = [re.match(_WORDS + r"([-+]?\d[\d./]*) ?[,;]", line.strip()) for _, line in data]
    found = [match for match in matches if match and not _DASH.fullmatch(match.string)]
    typed = sum(bool(_split(line)) for _, line in data)
    if not found or typed > len(found):
        return 2 * typed > len(data) - (len(data) > 2)
    words = {match[1].lower() for match in found}
    if layout or (len(words) == 1 and len(found) > 1):
        return False
    if len(words) < len(data) or counts_up([Cell(match[2]) for match in found]):
        cell = Cell(found[0][0][:-1], f"line {data[matches.index(found[0])][0]}, cell 1")
        raise cell.doubt("may end in a face: if so, put a colon after the name", "rows")
    return True


def _cells(lines: Lines, separator: str) -> Grid:
    rows = csv.reader(
        (f"{line}\n" for _, line in lines), delimiter=separator, skipinitialspace=True
    )
    try:
        found = [(f"line {lines[rows.line_num - 1][0]}", enumerate(row, 1)) for row in rows]
    except csv.Error as error:
        raise BadValueError(f"line {lines[rows.line_num - 1][0]}, {error}") from None
    return [[Cell(" ".join(t.split()), f"{line}, cell {n}") for n, t in row] for line, row in found]


def _spaced(lines: Lines, layout: str | None) -> Grid:
    """The words before the first number are one name."""
    rows = _cells([(place, _COMMENT.sub("", line).strip()) for place, line in lines], " ")
    names = set()
    for row in rows:
        words = list(takewhile(lambda cell: is_text([cell]), row))
        if 0 < len(words) < len(row):
            row[: len(words)] = [Cell(" ".join(cell.text for cell in words), row[0].where)]
            if row[0].text in names and len(row) > 2 and layout is None:
                raise row[1].doubt("may be a face, or end the name: if so, add a colon", "rows")
            names.add(row[0].text)
    numbers = sorted((row for row in rows if not is_text(row)), key=len)
    has_names_above = not (layout or names) and any(row[1:] and is_text(row) for row in rows)
    is_ragged = numbers and len(short := numbers[0]) < len(numbers[-1])
    if is_ragged and (has_names_above or layout in ("columns", "counts")):
        raise short[0].error("spaces do not show which column is short; separate cells with commas")
    return rows


def read(text: str, layout: str | None) -> list[Die]:
    kept = []
    for place, line in enumerate(text.split("\n"), 1):
        is_hashed = _HASHED.match(line.strip())
        if _SKIPPED.match(line.strip()) or (is_hashed and is_prose(line)):
            continue
        if is_hashed and layout is None:
            raise Cell(line, f"line {place}").doubt("may be a comment: if so, write '# '", "rows")
        kept.append((place, line))
    lines = [(place, line) for place, line in kept if line.strip()]
    data = [(place, line) for place, line in lines if not is_prose(line)]
    data = data or [(place, line) for place, line in lines if re.search(r"\d", line)]
    if not data:
        return []
    if layout in (None, "rows") and _are_typed(data, layout):
        return _typed(lines, layout)
    for separator in "\t;|,":  # a comma comes last, since it may also be a decimal mark
        if 2 * sum(separator in line for _, line in data) >= len(data):
            return table.read(_cells(kept, separator), layout)
    return table.read(_spaced(kept, layout), layout)
