"""`pygames sicherman`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from pygames import sicherman
from pygames.cli._options import Json, Plot, option, whole_numbers, writable
from pygames.cli._terminal import counted, print_json, progress_bar
from pygames.cli.dice._arguments import typed_die
from pygames.cli.dice._showing import faces_in_words
from pygames.dice import Die
from pygames.errors import BadValueError
from pygames.files import replacing

DiceSet = tuple[tuple[int, ...], ...]

SMT_SECONDS = 600.0


def _in_order(dice: Iterable[Iterable[Any]]) -> DiceSet:
    """As the dice of a solution are listed."""
    return tuple(sorted(map(tuple, dice), key=lambda die: (len(die), die)))


def _originals(solutions: list[DiceSet], reference: DiceSet) -> list[int]:
    """For each set, the one that it is a shift of: the reference, or else the least shifted."""

    def unevenness(index: int) -> tuple[bool, int]:
        return solutions[index] != reference, sum(die[0] ** 2 for die in solutions[index])

    shapes = [_in_order([face - die[0] for face in die] for die in dice) for dice in solutions]
    first: dict[DiceSet, int] = {}
    for index in sorted(range(len(solutions)), key=unevenness):
        first.setdefault(shapes[index], index)
    return [first[shape] for shape in shapes]


def _print(solutions: list[DiceSet], originals: list[int], reference: DiceSet, label: str) -> None:
    noun = "pair" if len(solutions[0]) == 2 else "set"
    width = len(str(len(solutions)))
    for index, dice in enumerate(solutions):
        mark = f"  ({label})" if dice == reference else ""
        if originals[index] != index:
            mark = f"  (a shift of {noun} {originals[index] + 1})"
        print(f"{index + 1:{width}}.", "  +  ".join(",".join(map(str, die)) for die in dice) + mark)
    print(f"\n{counted(len(solutions), noun)} with the sums of the {label} dice.")


def relabel(
    sides: Annotated[
        int | None, typer.Argument(metavar="[SIDES]", help="Of each standard die. Default: 8.")
    ] = None,
    dice: Annotated[int | None, option("N", "How many dice. Default: 2.")] = None,
    min_face: Annotated[int, option("N", "0 allows blank faces.")] = 1,
    max_face: Annotated[int | None, option("N", "Default: no bound.")] = None,
    method: Annotated[str, option("NAME", "algebra, or smt for Z3 (the smt extra).")] = "algebra",
    like: Annotated[
        list[str] | None, option("DIE", "Imitate these dice instead; once for each.")
    ] = None,
    into: Annotated[str | None, option("LIST", "New side counts, such as 4,9.")] = None,
    timeout: Annotated[float, option("SECONDS", "For Z3.")] = SMT_SECONDS,
    smtlib: Annotated[Path | None, option("FILE", "Write Z3's formula.", callback=writable)] = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Sicherman dice: every relabelling that keeps the chances of the sums."""
    if like and (sides is not None or dice is not None):
        raise BadValueError(
            "--like takes the place of SIDES and --dice; use --into for new side counts"
        )
    sides, dice = 8 if sides is None else sides, 2 if dice is None else dice
    given = map(typed_die, like) if like else sicherman.standard_dice(sides, dice=dice)
    reference = _in_order(given)
    wanted: dict[str, Any] = {
        "sides": None if into is None else whole_numbers("--into", into),
        "min_face": min_face,
        "max_face": max_face,
    }
    if smtlib:
        with progress_bar("Writing the formula") as on_progress:
            formula = sicherman.smtlib(reference, **wanted, on_progress=on_progress)
        with replacing(smtlib) as file:
            file.write(formula.encode())
    with progress_bar("Searching") as on_progress:
        solutions = sicherman.relabel(
            reference, **wanted, method=method, timeout=timeout, on_progress=on_progress
        )
    reason = None if solutions else sicherman.obstacle(reference, **wanted)
    originals, label = _originals(solutions, reference), "given" if like else "standard"
    if plot:
        from pygames import plots
        from pygames.cli._figures import drawing

        with drawing(plot):
            plots.relabellings(solutions, reference=reference)
    if like and not json:
        print("Given:", "  +  ".join(faces_in_words(Die(die)) for die in reference), end="\n\n")
    if json:
        print_json(
            count=len(solutions),
            solutions=solutions,
            standard=solutions.index(reference) if reference in solutions else None,
            shift_of=[
                None if original == index else original for index, original in enumerate(originals)
            ],
            reason=reason,
        )
    elif solutions:
        _print(solutions, originals, reference, label)
    else:
        print(f"There is no such set: {reason or 'the search ruled out every one'}.")


def register(root: typer.Typer) -> None:
    root.command("sicherman")(relabel)
