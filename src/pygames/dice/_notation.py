"""One die, as people type it. docs/dice-notation.md states the grammar."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction

from pygames._checks import shown
from pygames.dice._die import MAX_DIGITS, MAX_SIDES, Die, Face
from pygames.dice._rolls import (
    MAX_ROLLED_DICE,
    Condition,
    Pool,
    RolledDie,
    Runs,
    check_limit,
    counts_of,
    roll_counts,
)
from pygames.errors import BadTypeError, BadValueError, InputError

MAX_ROLL_TEXT = 200_000
_NUMBER = re.compile(r"[+-]?(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?)", re.I)
_RANGE = re.compile(r"([+-]?\d{1,30})\.\.([+-]?\d{1,30})")
THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2},0\d\d(?!\d)")  # nobody writes a face as 000
_DASHED = re.compile(r"[\d.]+(?: ?- ?[\d.]+)+")
_ROLL_START = re.compile(r"[-+{ \d]*+d[\d%f{]", re.I)
# The colons of a code such as :smile: belong to the name. So does the sign of <= or >=.
_NAMED = re.compile(
    r"((?:(?<!\S):[a-z]\w*:|[<>]\s*+=|[^:={<>]++|[<>](?!\s*+=))*)(?:[:=]|(?<=\w:))(.*)", re.S | re.I
)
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
    is_mixed = re.search(r"\d,\d", text) and re.search(r"\d [\d+-]|;|\d,\d{3}, ", text)
    if is_mixed or THOUSANDS.search(text):
        raise BadValueError(
            f"the commas in {shown(text)} are ambiguous: write decimals with a point and thousands "
            "without a mark, and keep to one separator"
        )
    return re.split(r" ?[,;] ?| ", text) if text else []


def _listed_faces(text: str, *, repeats: bool = False) -> Runs:
    cells = _cells(text.strip())
    check_limit(len(cells), MAX_SIDES, "faces")
    runs = []
    for place, cell in enumerate(cells, 1):
        value, colon, times = cell.partition(":") if repeats else (cell, "", "")
        if colon and not (times.isdecimal() and len(times) <= 30):
            raise BadValueError(f"cell {place}: {shown(cell)} needs a count after its colon")
        faces: Sequence[Face]
        if span := _RANGE.fullmatch(value):
            first, last = sorted(map(int, span.groups()))
            check_limit(last - first + 1, MAX_SIDES, "faces")
            faces = range(first, last + 1)
        elif (face := number(value.strip(_QUOTES))) is not None:
            faces = (face,)
        else:
            raise BadValueError(
                f"cell {place}: {shown(cell)} is not a number" if cell else f"cell {place} is empty"
            )
        if sides := int(times or 1):
            runs.append((faces, sides))
    if not runs:
        raise BadValueError("the die has no faces")
    return tuple(runs)


class _RollReader:
    """Reads a roll from left to right, with a method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        self.text, self.place = text, 0

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.compile(pattern, re.I).match(self.text, self.place):
            self.place = found.end()
        return found

    def need(self, pattern: str, what: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        done, rest = self.text[: self.place], self.text[self.place :].strip()
        where = f"after {shown(done.strip())}" if done else "at the start"
        raise BadValueError(f"{where}, expected {what}, not {shown(rest) if rest else 'the end'}")

    def roll(self) -> tuple[list[Pool], int]:
        pools: list[Pool] = []
        constant, is_constant_first = 0, False
        while self.place < len(self.text):
            mark = self.need(" ?([+-]) ?" if self.place else "([+-]?) ?", "+, - or the end")
            sign = -1 if mark[1] == "-" else 1
            if added := self.take(r"\d{1,30}+(?! ?d|\d)"):
                constant += sign * int(added[0])
                is_constant_first |= not pools
            else:
                pools.append(self.pool(sign))
                check_limit(len(pools), MAX_ROLLED_DICE, "dice")
        counted = [pool.success is not None for pool in pools]
        if any(counted) and (is_constant_first or not all(counted)):
            raise BadValueError(
                "a comparison counts the dice just before it that meet it, as in 6d10>=8: "
                "it does not test a sum"
            )
        return pools, constant

    def pool(self, sign: int) -> Pool:
        dice: Counter[RolledDie] = Counter()
        if self.take(r"\{ ?"):
            while not dice or self.need(" ?([,}])", "a comma or }")[1] == ",":
                self.need(" ?1?(?=d)", "a single die, as in {d6,d6,d8}")
                dice[self.die()] += 1
                check_limit(dice.total(), MAX_ROLLED_DICE, "dice")
        else:
            count = int(self.need(r"(\d{0,30}) ?(?=d)", "dice or a whole number")[1] or 1)
            if not count:
                raise BadValueError("the number of dice must be at least 1")
            dice[self.die()] = count
        kept, rule = dice.total(), "k"
        if keep := self.take(r"( ?k[hl]?| ?d[hl]|d(?=\d))(\d{0,9})"):
            rule, named = keep[1].strip().lower(), int(keep[2] or 1)
            kept = named if rule[0] == "k" else kept - named
            if not 1 <= kept <= dice.total():
                raise BadValueError(
                    f"{shown(keep[0].strip())} must keep from 1 to {dice.total()} of its dice"
                )
        success = self.condition() if self.take("(?= ?[<>])") else None
        if success and any(die.explodes for die in dice):
            raise BadValueError(
                "a comparison after ! is ambiguous: it could say which faces explode, or count them"
            )
        return Pool(sign, dice, kept, rule not in ("kl", "dh"), success)

    def die(self) -> RolledDie:
        self.take("d")
        kind = self.need(r"\d{1,30}|%|f|\{[^{}]*\}", "a number of sides, %, F or {faces}")[0]
        if kind.isdecimal():
            if not int(kind):
                raise BadValueError("the die has no faces")
            faces = f"1..{kind}"
        else:
            faces = {"%": "1..100", "f": "-1..1"}.get(kind.lower(), kind[1:-1])
        runs = _listed_faces(faces, repeats=True)
        reroll = self.take(" ?r(o?)")
        condition = self.condition() if reroll else None
        return RolledDie(runs, condition, bool(reroll and reroll[1]), bool(self.take("!")))

    def condition(self) -> Condition:
        comparison = self.take(" ?([<>]=?) ?")
        compared = int(self.need(r"-?\d{1,30}", "a whole number")[0])
        return Condition(comparison[1] if comparison else "", compared)


def _counts(text: str) -> Mapping[Face, int]:
    text = " ".join(text.translate(_DASHES).split()).strip(_QUOTES).rstrip(",; ")
    if _ROLL_START.match(text):
        check_limit(len(text), MAX_ROLL_TEXT, "characters in a roll")
        return roll_counts(*_RollReader(text).roll())
    return counts_of(_listed_faces(text[1:-1] if text[:1] + text[-1:] in _BRACKETS else text))


def split_name(text: str) -> tuple[str | None, str]:
    """The name before a colon or an equals sign, if there is one, and the rest."""
    if not (named := _NAMED.fullmatch(text)):
        return None, text
    name, rest = named[1].strip().strip(_QUOTES), named[2]
    if text[named.end(1) :][:1] == "=" and _ROLL_START.match(name) and number(rest) is not None:
        return None, text  # 6d10=8 is no die of one face
    return name or None, rest


def parse(text: str) -> Die:
    """Read one die from text.

    Parameters
    ----------
    text : str
        A list of faces (``1,1,6``, ``1 1 6``, ``[0.5, 1/3]``, ``1-2-2-3``), a range (``1..6``)
        or a roll (``d6``, ``8d6``, ``1d4-3``, ``dF``, ``d%``, or ``d{4:5,9}`` for five 4s and a
        9), with an optional ``Name:`` in front. Rolls may be added and subtracted (``2d6+d4``),
        keep or drop dice (``2d20kh1``, ``4d6d1``, ``{d6,d8}kh1``), explode (``d6!``), reroll
        (``d6r1``, ``d6r<=2``, or ``d6ro1`` for once) and count successes (``6d10>=8``).

    Returns
    -------
    Die
        Decimals are read exactly, as fractions. A roll has a side for each way that it can
        fall. A die explodes until the chance of going further is under 1e-15.

    Raises
    ------
    ValueError
        If the text is not a die, is ambiguous (as ``1-6`` is), or is past a limit of size.

    Examples
    --------
    >>> parse("Red: d4-3")
    Die(faces=(-2, -1, 0, 1), name='Red')
    >>> parse("2d2").faces
    (2, 3, 3, 4)
    >>> parse("6d10>=8").mean
    Fraction(9, 5)
    """
    if not isinstance(text, str):
        raise BadTypeError(f"text must be a str, not {shown(text)}")
    name, faces = split_name(text)
    try:
        return Die(_counts(faces), name)
    except InputError as error:
        raise BadValueError(f"cannot read the text {shown(text)} as a die: {error}") from None
