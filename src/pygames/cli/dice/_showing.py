"""A die, as a command shows it."""

import math
from decimal import Decimal
from fractions import Fraction

from pygames import dice

MOST_SIDES_SHOWN = 24
MOST_CHANCES_SHOWN = 8
MOST_SIDES_IN_JSON = 1_000_000
MOST_DIGITS_IN_JSON = 4_300  # Python reads no longer number, so such counts go as text


def face_in_words(face: float | Fraction) -> str:
    """As `parse` reads it: a decimal where that is short and exact."""
    if isinstance(face, Fraction) and 10**6 % face.denominator == 0:
        units, millionths = divmod(math.floor(abs(face) * 10**6), 10**6)
        return f"{'-' if face < 0 else ''}{units}.{millionths:06}".rstrip("0")
    return str(face)


def exactly(number: int | Fraction) -> str:
    """As `str`, which refuses numbers of thousands of digits."""
    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}".removesuffix("/1")


def _rounded(number: Fraction, digits: int) -> str:
    """Through Decimal, since a float cannot hold every mean or chance."""
    return f"{Decimal(number.numerator) / number.denominator:.{digits}g}"


def faces_in_words(die: dice.Die) -> str:
    """Every side if they are few; else each face's chance; else the ends and the mean."""
    if die.sides <= MOST_SIDES_SHOWN:
        return " ".join(map(face_in_words, die))
    faces = list(die.counts)
    if len(faces) <= MOST_CHANCES_SHOWN:
        return " ".join(
            f"{face_in_words(face)}:{_rounded(100 * chance, 3)}%"
            for face, chance in die.chances.items()
        )
    first, last = " ".join(map(face_in_words, faces[:3])), face_in_words(faces[-1])
    return f"{first} ... {last} ({len(faces):,} faces, mean {_rounded(die.mean, 6)})"


def faces_in_json(die: dice.Die) -> object:
    """Every side, or for a die with too many, the ways in which each face can fall."""
    if die.sides <= MOST_SIDES_IN_JSON:
        return die.faces
    faces, counts = zip(*die.counts.items(), strict=True)
    is_too_long = die.sides >= 10**MOST_DIGITS_IN_JSON
    return {"faces": faces, "counts": list(map(exactly, counts)) if is_too_long else counts}
