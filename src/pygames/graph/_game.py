"""One description of a user's game: with chance or without, plain or compiled."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

from pygames._checks import flag, function_of, shown
from pygames._core.graph.numbering import Hashed, Numbering, Packed, is_whole
from pygames._core.graph.rules import CompiledRules, PlainRules, Rules, weighted
from pygames._snapshot import Snapshot, is_jitted
from pygames.errors import BadTypeError


@dataclass(frozen=True)
class Game:
    rolls: Any  # None in a game of alternate moves, whose `moves` yields bare positions
    moves: Any
    outcome: Any
    is_compiled: bool = False
    as_written: "Game | None" = None  # if we compiled it, to compare with
    is_ours: bool = False  # whether it was we who compiled `moves`

    def rules(self, numbering: Numbering, adding: bool = True) -> Rules:
        """For the kernels, which may be `adding` to `numbering` the positions that they find."""
        if not isinstance(numbering, Packed):
            return PlainRules(self, numbering, adding)
        from pygames.graph._compiled import callback

        return CompiledRules(self, numbering, adding, callback(self, numbering.like))

    def snapshot(self) -> "Game":
        """The same game, whatever globals are later given other values."""
        copied = Snapshot().of
        functions = {name: copied(vars(self)[name]) for name in ("rolls", "moves", "outcome")}
        return replace(self, **functions, as_written=None)


def _never_over(position: Hashable) -> None:
    return None


def _no_roll(position: Hashable) -> Any:
    return ((None, 1),)


def _as_function(rolls: Any) -> Any:
    if rolls is None:
        return _no_roll
    if callable(rolls):
        function_of("rolls", rolls, ("position",))
        return rolls
    if (pairs := weighted(rolls)) is None:
        raise BadTypeError(
            "rolls must be a die from dice.parse, a mapping from rolls to weights, a function of "
            f"(position), Rerolls or None, not {shown(rolls)}"
        )
    from fractions import Fraction

    table = {
        roll: float(weight) if isinstance(weight, Fraction) and weight <= 1 else weight
        for roll, weight in pairs
    }
    return lambda position: table


def described(
    starts: list[Any], functions: dict[str, Any], compiled: bool | None
) -> tuple[Game, Numbering]:
    """The game, and its starts numbered. `functions` has no "rolls" for alternate moves."""
    has_rolls = "rolls" in functions
    rolls = _as_function(functions["rolls"]) if has_rolls else None
    moves, outcome = functions["moves"], functions["outcome"]
    function_of("moves", moves, ("position", "roll") if has_rolls else ("position",))
    function_of("outcome", outcome := _never_over if outcome is None else outcome, ("position",))
    game, first = Game(rolls, moves, outcome), starts[0]
    if compiled is None:
        all_jitted = all(map(is_jitted, filter(callable, functions.values())))
        game = replace(game, is_compiled=all_jitted and is_whole(first))
    elif flag("compiled", compiled):
        if not is_whole(first):
            raise BadTypeError(
                "to be compiled, start must be an int of 64 bits or a tuple of 1 to 64 of them, "
                f"not {shown(first)}"
            )
        game = replace(game, is_compiled=True)
    numbering = Packed(first) if game.is_compiled else Hashed()
    for place, start in enumerate(starts):
        try:
            numbering.add(start)
        except TypeError as error:
            name = "one of starts" if place else "start"
            raise BadTypeError(f"{name}, {shown(start)}, {error}") from None
    if game.is_compiled:
        from pygames.graph._compiled import compiled_game

        game = compiled_game(game, numbering, is_asked=bool(compiled))
    return game, numbering
