"""The rule switches, and positions as people write them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, TypeAlias

from pygames._checks import flag, items, one_of, shown, whole
from pygames.errors import BadValueError
from pygames.graph._value import MAX_POSITIONS

Side: TypeAlias = tuple[int, ...]
Position: TypeAlias = tuple[Side, Side]
PositionLike: TypeAlias = str | Sequence[Sequence[int]]

_STANDARD = {"suicide": False, "wrap_splits": False}
NAMED_RULES: dict[str, dict[str, Any]] = {
    "original": {},
    "standard": _STANDARD,
    "cutoff": {**_STANDARD, "rollover": False},
    "misere": {**_STANDARD, "misere": True},
    "suicide": {"wrap_splits": False},
    "swaps": {**_STANDARD, "swaps": True},
    "sudden-death": {**_STANDARD, "sudden_death": True},
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A hand holds 0 (dead) to `fingers - 1`, and all start at 1.

    rollover: a tapped hand counts modulo `fingers`; otherwise reaching `fingers` kills it.
    transfers, divisions: a split may start from two live hands; from one.
    suicide: a split may leave a hand dead.
    wrap_splits: a split may give a hand `fingers` or more, which counts modulo `fingers`.
    swaps: exchanging two unequal live hands is a move.
    self_taps: a hand may tap another of its own.
    misere: the player who is out wins.
    sudden_death: a player with one finger left is out too.
    """

    fingers: int = 5
    hands: int = 2
    rollover: bool = True
    transfers: bool = True
    divisions: bool = True
    suicide: bool = True
    wrap_splits: bool = True
    swaps: bool = False
    self_taps: bool = False
    misere: bool = False
    sudden_death: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "fingers", whole("fingers", self.fingers, 2, 10**6))
        object.__setattr__(self, "hands", whole("hands", self.hands, 2, 4))
        for name in SWITCHES:
            object.__setattr__(self, name, flag(name, getattr(self, name)))

    @classmethod
    def named(cls, name: str) -> Self:
        """One of original, standard, cutoff, misere, suicide, swaps and sudden-death."""
        key = name.lower().replace("_", "-") if isinstance(name, str) else name
        return cls(**NAMED_RULES[one_of("the name of the rules", key, NAMED_RULES)])


SWITCHES = tuple(field.name for field in fields(Rules) if field.type is bool)
ORIGINAL_RULES = Rules()


def position_count(rules: Rules) -> int:
    return math.comb(rules.fingers + rules.hands - 1, rules.hands) ** 2


def check_size(rules: Rules, limit: int = MAX_POSITIONS, what: str = "a table") -> None:
    if (count := position_count(rules)) > limit:
        raise BadValueError(
            f"{rules.hands} hands of {rules.fingers:,} fingers make {count:,} positions, "
            f"past the limit of {limit:,} for {what}"
        )


def start_of(rules: Rules) -> Position:
    return (1,) * rules.hands, (1,) * rules.hands


def _read(text: str, hands: int) -> list[list[int]]:
    parts = [re.findall(r"\d{1,9}", part) for part in re.split(r"[/|]", text)]
    if sum(map(len, parts)) != 2 * hands and "," not in text:  # a digit a hand
        parts = [list("".join(part)) for part in parts]
    if len(parts) == 1:
        parts = [parts[0][:hands], parts[0][hands:]]
    if re.search(r"[^\d\s,/|()\[\]]", text) or list(map(len, parts)) != [hands, hands]:
        example = ",".join("1" * hands)
        raise BadValueError(
            f"position must give {hands} hands a side, mover first, as in {'1' * 2 * hands} "
            f"or {example}/{example}; not {shown(text)}"
        )
    return [list(map(int, part)) for part in parts]


def checked_position(position: PositionLike, rules: Rules) -> Position:
    sides = _read(position, rules.hands) if isinstance(position, str) else position
    mover, opponent = (
        tuple(
            sorted(
                whole("each hand of a position", hand, 0, rules.fingers - 1)
                for hand in items("each side of a position", side, rules.hands, least=rules.hands)
            )
        )
        for side in items("position", sides, 2, least=2)
    )
    return mover, opponent


def position_text(position: Position) -> str:
    return "/".join(",".join(map(str, side)) for side in position)


def in_words(rules: Rules) -> list[str]:
    """The rules, for a player."""
    limit = rules.fingers
    beyond = f"counts on from 0, so exactly {limit} kills it" if rules.rollover else "is dead"
    own = ", or another of your own," if rules.self_taps else ""
    lines = [
        f"Tap a hand of your opponent{own} to add your hand's fingers to it.",
        f"A hand that reaches {limit} {beyond}.",
    ]
    if rules.transfers or rules.divisions:
        source = "two hands" if rules.divisions else "two live hands"
        source = source if rules.transfers else "a live hand and a dead one"
        lines.append(
            f"Or split: share the fingers of {source} anew, "
            f"which may {'' if rules.suicide else 'not '}leave a hand dead."
        )
        if rules.wrap_splits:
            lines.append(f"A share of {limit} or more counts on from 0.")
    if rules.swaps:
        lines.append("Or swap two unequal live hands.")
    out = "at most one finger" if rules.sudden_death else "no fingers"
    return [*lines, f"A player with {out} left {'wins' if rules.misere else 'loses'}."]
