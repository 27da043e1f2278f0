"""One die, as people type it."""

import math
import re
from fractions import Fraction

from pygames._checks import shown
from pygames.dice._die import MAX_DIGITS, MAX_SIDES, Die, Face
from pygames.errors import BadTypeError, BadValueError, InputError

_NUMBER = re.compile(r"[+-]?(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?)", re.I)
_RANGE = re.compile(r"([+-]?\d{1,30})\.\.([+-]?\d{1,30})")
_DASHED = re.compile(r"[\d.]+(?: ?- ?[\d.]+)+")
_ROLL = re.compile(r"(\d{0,9}) ?d(\d{1,9}|%|f|\{[^{}]*\})(?: ?([+-]) ?(\d{1,30}))?", re.I)
# The colons of a code such as :smile: belong to the name.
_NAMED = re.compile(r"((?:(?<!\S):[a-z]\w*:|[^:={]++)*)(?:[:=]|(?<=\w:))(.*)", re.S | re.I)
_BRACKETS = ("[]", "()", "{}")
_DASHES = str.maketrans(dict.fromkeys("\u2212\u2013\u2014", "-"))
_QUOTES = "\"'\u201c\u201d\u2018\u2019"


def number(text: str) -> Face | None:
    """The exact value of a number such as -3, 0.5 or 1/3; None for anything else."""
    text = text.strip().translate(_DASHES)
    if len(text) > MAX_DIGITS or not _NUMBER.fullmatch(text):
        return None
    try:
        return int(text) if text.isdecimal() else Fraction(text)
    except ZeroDivisionError:
        return None


def _check_sides(sides: int) -> None:
    if sides > MAX_SIDES:
        raise BadValueError(f"the die has more than the limit of {MAX_SIDES:,} sides")


def _check_denominators(faces: list[Face]) -> None:
    """Sums of these must stay short enough for Python to print."""
    common, digits = 1, 2 * MAX_DIGITS
    too_long = 10**digits
    for denominator in {face.denominator for face in faces if isinstance(face, Fraction)}:
        if (common := math.lcm(common, denominator)) >= too_long:
            raise BadValueError(
                f"its faces' common denominator is past the limit of {digits:,} digits"
            )


def _cells(text: str) -> list[str]:
    if _DASHED.fullmatch(text) and not re.search(r" -\S", text):
        if text.count("-") == 1:
            first, last = (part.strip()[:30] for part in text.split("-"))
            raise BadValueError(
                f"{shown(text)} is ambiguous: write {first},{last} for two faces "
                f"or {first}..{last} for a range"
            )
        return text.split("-")
    text = re.sub(r" ?(\.\.|:) ?", r"\1", text).rstrip(",; ")
    if re.search(r"\d,\d", text) and re.search(r"\d [\d+-]|;|\d,\d{3}, ", text):
        raise BadValueError(
            f"the commas in {shown(text)} are ambiguous: write decimals with a point and thousands "
            "without a mark, and keep to one separator"
        )
    return re.split(r" ?[,;] ?| ", text) if text else []


def _listed_faces(text: str, *, repeats: bool = False) -> list[Face]:
    faces: list[Face] = []
    for place, cell in enumerate(_cells(text.strip()), 1):
        value, colon, times = cell.partition(":") if repeats else (cell, "", "")
        if colon and not (times.isdecimal() and len(times) < 10):
            raise BadValueError(f"cell {place}: {shown(cell)} needs a count after its colon")
        count = int(times) if colon else 1
        if span := _RANGE.fullmatch(value):
            first, last = sorted(map(int, span.groups()))
            _check_sides(len(faces) + (last - first + 1) * max(count, 1))
            faces += [*range(first, last + 1)] * count
        elif (face := number(value.strip(_QUOTES))) is not None:
            _check_sides(len(faces) + count)
            faces += [face] * count
        else:
            raise BadValueError(
                f"cell {place}: {shown(cell)} is not a number" if cell else f"cell {place} is empty"
            )
    return faces


def _rolled_faces(count: int, kind: str, shift: int) -> list[Face]:
    one: list[Face]
    if kind.isdecimal():
        _check_sides(int(kind))
        one = list(range(1, int(kind) + 1))
    elif kind.startswith("{"):
        one = _listed_faces(kind[1:-1], repeats=True)
    else:
        one = list(range(1, 101) if kind == "%" else (-1, 0, 1))
    if not 1 <= count <= 1000:
        raise BadValueError(f"the number of dice to add must be from 1 to 1,000, not {count}")
    _check_sides(len(one) ** count)
    if count > 1:
        _check_denominators(one)
    faces: list[Face] = [shift]
    for _ in range(count):
        faces = [total + face for total in faces for face in one]
    return faces


def parse_faces(text: str) -> list[Face]:
    text = " ".join(text.translate(_DASHES).split()).strip(_QUOTES).rstrip(",; ")
    if roll := _ROLL.fullmatch(text):
        count, kind, sign, shift = roll.groups()
        faces = _rolled_faces(int(count or 1), kind, int(sign + shift) if sign else 0)
    else:
        faces = _listed_faces(text[1:-1] if text[:1] + text[-1:] in _BRACKETS else text)
    if not faces:
        raise BadValueError("the die has no faces")
    return faces


def split_name(text: str) -> tuple[str | None, str]:
    """The name before a colon or an equals sign, if there is one, and the rest."""
    if named := _NAMED.fullmatch(text):
        return named[1].strip().strip(_QUOTES) or None, named[2]
    return None, text


def parse(text: str) -> Die:
    """Read one die from text.

    Parameters
    ----------
    text : str
        A list of faces (``1,1,6``, ``1 1 6``, ``[0.5, 1/3]``, ``1-2-2-3``), a range (``1..6``)
        or a roll (``d6``, ``2d6``, ``1d4-3``, ``dF``, ``d%``, or ``d{4:5,9}`` for five 4s and a
        9), with an optional ``Name:`` in front.

    Returns
    -------
    Die
        Decimals are read exactly, as fractions. A roll has a face for each way that it can
        fall.

    Raises
    ------
    ValueError
        If the text is not a die, is ambiguous (as ``1-6`` is), or makes over a million sides.
    TypeError
        If `text` is not a str.

    Examples
    --------
    >>> parse("Red: d4-3")
    Die(faces=(-2, -1, 0, 1), name='Red')
    >>> parse("2d2").faces
    (2, 3, 3, 4)
    """
    if not isinstance(text, str):
        raise BadTypeError(f"text must be a str, not {shown(text)}")
    name, faces = split_name(text)
    try:
        return Die(parse_faces(faces), name)
    except InputError as error:
        raise BadValueError(f"cannot read the text {shown(text)} as a die: {error}") from None
