"""How one die falls, in a few lines of text."""

import math
from bisect import bisect_left
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, pairwise

from pygames import dice
from pygames.cli._terminal import print_table
from pygames.cli.dice._arguments import percent
from pygames.cli.dice._showing import face_in_words

MOST_BANDS = 20
LONGEST_BAR = 40
TAIL = Fraction(1, 1000)


def mean_and_spread(die: dice.Die) -> tuple[Decimal, Decimal]:
    """With the standard deviation. As decimals, since a face may be too large for a float."""
    mean = die.mean
    squares = sum(
        ways * (Fraction(face) if isinstance(face, float) else face) ** 2
        for face, ways in die.counts.items()
    )
    variance = Fraction(squares, die.sides) - mean**2
    return (
        Decimal(mean.numerator) / mean.denominator,
        (Decimal(variance.numerator) / variance.denominator).sqrt(),
    )


def rounded(number: Decimal) -> str:
    return f"{float(number):.6g}" if abs(number.adjusted()) < 300 else f"{number:.6g}"


def _cuts(faces: list[float | Fraction], below: list[int]) -> list[int]:
    """The indices between rows: of bands of equal width, and of a thin tail at either end."""
    if len(faces) <= MOST_BANDS:
        return list(range(len(faces) + 1))
    first, end = (bisect_left(below, below[-1] * share) for share in (TAIL, 1 - TAIL))
    low, high = Fraction(faces[first - 1]), Fraction(faces[end - 1])
    gap = Fraction(min(after - before for before, after in pairwise(faces)))
    width = gap * math.ceil((high - low + gap) / gap / MOST_BANDS)
    edges = (low + band * width for band in range((high - low) // width + 2))
    return sorted({0, *(bisect_left(faces, edge) for edge in edges), len(faces)})


def print_histogram(die: dice.Die) -> None:
    faces, below = list(die.counts), [0, *accumulate(die.counts.values())]
    bands = {
        (faces[start], faces[end - 1]): below[end] - below[start]
        for start, end in pairwise(_cuts(faces, below))
    }
    rows = [
        [
            " to ".join(map(face_in_words, dict.fromkeys(ends))),
            "#" * round(ways / max(bands.values()) * LONGEST_BAR),
            percent(ways / die.sides) if ways < die.sides else "100%",
        ]
        for ends, ways in bands.items()
    ]
    print_table(["value", "", "chance"], rows, labels=2)
