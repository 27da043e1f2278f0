"""`pygames chopsticks play` and `page`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import typer

from pygames import chopsticks
from pygames.chopsticks import Move, Rules, Solution, Value
from pygames.cli._options import Json, Seed, writable
from pygames.cli._terminal import ask, print_json, progress_bar
from pygames.cli.chopsticks._arguments import Position, RuleOptions, Side, Start, solved, verdict
from pygames.errors import BadValueError
from pygames.files import replacing

REPETITIONS = 3
MOST_FINGERS_DRAWN = 9

State = tuple[Position, bool]  # and whether it is the user's turn


def _drawn(side: Side, rules: Rules) -> str:
    width = rules.fingers - 1 if rules.fingers - 1 <= MOST_FINGERS_DRAWN else 0
    return "   ".join(f"{hand} {('|' * hand)[:width]:.<{width}}".strip() for hand in side)


def _show(state: State, rules: Rules) -> None:
    position, yours = state
    you, computer = position if yours else position[::-1]
    print(f"\n  Computer   {_drawn(computer, rules)}\n  You        {_drawn(you, rules)}\n")


def _ending(solution: Solution, states: list[State]) -> str | None:
    position, yours = states[-1]
    if solution.plies(position) == 0:
        return (
            "You win." if (solution.value(position) == Value.WIN) == yours else "The computer wins."
        )
    if states.count(states[-1]) >= REPETITIONS:
        return "A draw: the same position three times."
    return None


def _hint(solution: Solution, states: list[State], move: Move) -> str:
    """The table knows nothing of repetition, so a win holds only if best play meets none."""
    drawing = {state for state in states if states.count(state) == REPETITIONS - 1}
    ahead = {(move.position, False)}
    if ahead & drawing:
        return "draws at once"
    if drawing and move.value == Value.WIN:
        nearest_end = min(solution.plies(position) or 0 for position, _ in drawing)
        for plies in range((move.plies or 0) - 1, nearest_end, -1):
            ahead = {
                (best.position, not yours)
                for position, yours in ahead
                for best in solution.moves(position)
                if (best.value == Value.WIN, best.plies) == (yours, plies)
            }
            if ahead & drawing:
                return "may repeat to a draw"
    return verdict(move.value, move.plies) + " plies" * bool(move.plies)


def _understand(moves: list[Move], answer: str) -> Move | str:
    if answer.lower() in ("h", "hint", "hints", "u", "undo"):
        return answer.lower()[0]
    if answer in map(str, range(1, len(moves) + 1)):
        return moves[int(answer) - 1]
    raise BadValueError(
        f"That is not a move here: give a number from 1 to {len(moves)}, or hint, undo or quit."
    )


def play(
    typed: RuleOptions,
    first: Annotated[Literal["you", "computer"], typer.Option(help="Who starts.")] = "you",
    hints: Annotated[bool, typer.Option("--hints", help="Show what each move is worth.")] = False,
    start: Start = None,
    seed: Seed = None,
) -> None:
    """Play against the perfect bot."""
    rules = typed.parsed()
    states = [(rules.start if start is None else rules.position(start), first == "you")]
    solution, rng = solved(rules), np.random.PCG64(seed)
    if _ending(solution, states):
        raise BadValueError(f"start: the game is already over at {start}")
    print(rules.describe())
    print(f"Answer with a move's number, or hint, undo or quit. (Seed {seed}.)")
    while not (ending := _ending(solution, states)):
        position, yours = states[-1]
        if not yours:
            move = solution.best_move(position, rng=rng)
            print(f"The computer plays: {move.description}.")
            states.append((move.position, True))
            continue

        _show(states[-1], rules)
        moves = solution.moves(position)
        for number, move in enumerate(moves, 1):
            worth = f"  ({_hint(solution, states, move)})" if hints else ""
            print(f"{number:3}. {move.description}{worth}")
        choice = ask("Your move?", partial(_understand, moves))
        if isinstance(choice, Move):
            states.append((choice.position, False))
        elif choice == "h":
            hints = not hints
            print("Hints are on." if hints else "Hints are off; hint turns them on again.")
        elif len(states) > 2:
            del states[-2:]
        else:
            print("There is nothing to undo.")
    _show(states[-1], rules)
    print(ending)


def page(
    typed: RuleOptions,
    out: Annotated[
        Path, typer.Argument(metavar="OUT.html", callback=writable, help="Where to write.")
    ],
    start: Start = None,
    json: Json = False,
) -> None:
    """Write the game as one HTML file that works offline."""
    with progress_bar("Positions") as on_progress:
        html = chopsticks.page(typed.parsed(), start=start, on_progress=on_progress).encode()
    with replacing(out) as file:
        file.write(html)
    if json:
        print_json(path=out, bytes=len(html))
    else:
        print(f"Wrote {out} ({len(html) / 1000:,.0f} kB). Open it in a browser, or send it on.")
