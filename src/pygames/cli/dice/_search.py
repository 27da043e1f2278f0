"""`pygames dice search`."""

from typing import Annotated, Any

import typer

from pygames import dice
from pygames.cli._options import Json, Threads, option
from pygames.cli._terminal import counted, print_json, print_table, progress_bar, shown
from pygames.cli.dice._showing import faces_in_words
from pygames.errors import BadValueError


def search(
    sides: Annotated[int, option("N", "Sides on each die.")],
    values: Annotated[str, option("A..B", "The faces allowed: 1..6, or a list.")],
    length: Annotated[int, option("N", "Dice in a cycle.")] = 3,
    majority: Annotated[
        bool, typer.Option("--majority", help="To beat is to win over half of all throws.")
    ] = False,
    total: Annotated[str | None, option("N", "What every die's faces add up to.")] = None,
    ties: Annotated[bool, typer.Option(help="Whether a value may be on two dice.")] = True,
    once: Annotated[
        bool, typer.Option("--once", help="The dice use each value once between them.")
    ] = False,
    near_copies: Annotated[
        bool, typer.Option("--near-copies", help="List sets in which the same faces win, too.")
    ] = False,
    count: Annotated[bool, typer.Option("--count", help="Count the triples instead.")] = False,
    limit: Annotated[int, option("N", "How many cycles to list.")] = 10,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Find the strongest nontransitive sets that some faces allow."""
    if count and length != 3:
        raise BadValueError(f"--count counts triples, so --length must be 3, not {length}")
    allowed = dice.parse(values)
    faces = allowed.faces if once else list(allowed.counts)  # only --once minds a repeat
    sums = [None] if total is None else list(dice.parse(total).counts)
    if len(sums) != 1:
        raise BadValueError(f"--total must be one number, not {shown(str(total))}")
    rules: dict[str, Any] = {"majority": majority, "total": sums[0], "ties": ties, "once": once}
    if count:
        with progress_bar("Counting") as on_progress:
            triples = dice.count_cycles(
                sides, faces, **rules, threads=threads, on_progress=on_progress
            )
        if json:
            print_json(count=triples)
        else:
            print(counted(triples, "nontransitive triple"))
        return

    with progress_bar("Searching") as on_progress:
        cycles = dice.find_cycles(
            sides,
            faces,
            length=length,
            **rules,
            limit=limit,
            distinct=not near_copies,
            threads=threads,
            on_progress=on_progress,
        )
    if json:
        print_json(
            cycles=[
                {"dice": [die.faces for die in cycle.dice], "probability": float(cycle.probability)}
                for cycle in cycles
            ]
        )
    elif cycles:
        print_table(
            ["weakest link", "each die beats the next, and the last the first"],
            (
                [
                    f"{cycle.probability} ({float(cycle.probability):.1%})",
                    "  >  ".join(map(faces_in_words, cycle.dice)),
                ]
                for cycle in cycles
            ),
            labels=2,
        )
    else:
        print(f"No cycle of {length} such dice exists.")
