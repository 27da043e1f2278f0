"""One die, as people type it."""

import math
import re
from fractions import Fraction
from itertools import product
from operator import itemgetter

from pygames._checks import shown
from pygames.dice._die import MAX_DIGITS, MAX_SIDES, Die, Face
from pygames.errors import BadTypeError, BadValueError, InputError

_NUMBER = re.compile(r"[+-]?(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?)", re.I)
_RANGE = re.compile(r"([+-]?\d{1,30})\.\.([+-]?\d{1,30})")
_DASHED = re.compile(r"[\d.]+(?: ?- ?[\d.]+)+")
_DICE = (
    r"(?P<count>\d{0,9}) ?d(?P<kind>\d{1,9}|%|f|\{[^{}]*\})"
    r"(?: ?(?P<rule>k[hl]?|d[hl])(?P<number>\d{0,9}))?"
)
_TERM = re.compile(rf" ?(?P<sign>[+-]?) ?(?:{_DICE}|(?P<constant>\d{{1,30}}))", re.I)
MAX_ROLLED_DICE = 1_000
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


def _one_die(kind: str) -> list[Face]:
    if kind.isdecimal():
        _check_sides(int(kind))
        return list(range(1, int(kind) + 1))
    if kind.startswith("{"):
        return _listed_faces(kind[1:-1], repeats=True)
    return list(range(1, 101) if kind == "%" else (-1, 0, 1))


def _kept(term: re.Match[str], count: int) -> slice:
    """Of a throw's dice in rising order."""
    rule, named = (term["rule"] or "").lower(), int(term["number"] or 1)
    kept = count if not rule else named if rule[0] == "k" else count - named
    if not 1 <= kept <= count:
        raise BadValueError(f"{shown(term[0].strip())} must keep from 1 to {count} of its dice")
    return slice(kept) if rule in ("kl", "dh") else slice(count - kept, None)


def _terms(text: str) -> list[re.Match[str]] | None:
    """Those of a sum with dice in it; None for any other text."""
    terms: list[re.Match[str]] = []
    while (place := terms[-1].end() if terms else 0) < len(text):
        if not (term := _TERM.match(text, place)) or (terms and not term["sign"]):
            return None
        terms.append(term)
    return terms if any(term["kind"] for term in terms) else None


def _rolled_faces(terms: list[re.Match[str]]) -> list[Face]:
    """The whole roll's size is checked before any of it is listed."""
    pools, sides, dice = [], 1, 0
    for term in filter(itemgetter("kind"), terms):
        one, count = _one_die(term["kind"]), int(term["count"] or 1)
        if not count or (dice := dice + count) > MAX_ROLLED_DICE:
            raise BadValueError(
                f"the number of dice to add must be from 1 to 1,000, not {count and dice}"
            )
        _check_sides(sides := sides * len(one) ** count)
        pools.append((one, count, _kept(term, count), -1 if term["sign"] == "-" else 1))
    if not sides:
        return []
    if dice > 1:
        _check_denominators([face for one, *_ in pools for face in one])
    faces: list[Face] = [sum(int(t["sign"] + t["constant"]) for t in terms if t["constant"])]
    for one, count, kept, sign in pools:
        totals = [sign * sum(sorted(throw)[kept]) for throw in product(one, repeat=count)]
        faces = [before + total for before in faces for total in totals]
    return faces


def parse_faces(text: str) -> list[Face]:
    text = " ".join(text.translate(_DASHES).split()).strip(_QUOTES).rstrip(",; ")
    if terms := _terms(text):
        faces = _rolled_faces(terms)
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
        9), with an optional ``Name:`` in front. Rolls may be added and subtracted (``2d6+d4``),
        and may keep or drop their highest or lowest dice (``2d20kh1``, ``4d6dl1``).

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
