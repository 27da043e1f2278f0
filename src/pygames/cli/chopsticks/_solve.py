"""`pygames chopsticks solve` and `explain`."""

from dataclasses import asdict, replace
from typing import Annotated, Any

import typer

from pygames.chopsticks import Rules, Solution, Value
from pygames.cli._options import Json
from pygames.cli._terminal import print_json, print_table, progress_bar
from pygames.cli.chopsticks._arguments import Position, RuleOptions, Start, solved, verdict


def _text(position: Position) -> str:
    return "/".join(",".join(map(str, side)) for side in position)


def _line(solution: Solution, position: Position) -> list[Position]:
    line = [position]
    while solution.plies(line[-1]):
        line.append(solution.best_move(line[-1], rng=0).position)
    return line


def _summary(rules: Rules, start: Position) -> dict[str, Any]:
    solution = solved(rules)
    with progress_bar("Positions reached") as on_progress:
        wins, losses, draws = solution.counts(start, on_progress=on_progress)
    line = _line(solution, solution.longest_win())
    return {
        "rules": asdict(rules),
        "start": _text(start),
        "value": solution.value(start).name.lower(),
        "plies": solution.plies(start),
        "wins": wins,
        "losses": losses,
        "draws": draws,
        "positions": len(solution),
        "longest_plies": len(line) - 1,
        "longest_line": list(map(_text, line)),
    }


def _start(summary: dict[str, Any]) -> str:
    return verdict(Value[summary["value"].upper()], summary["plies"])


def solve(typed: RuleOptions, start: Start = None, json: Json = False) -> None:
    """Say who wins with perfect play."""
    finger_counts = typed.finger_counts()
    rules = typed.parsed(finger_counts[0])
    first = rules.start if start is None else rules.position(start)  # it must fit the fewest
    # The largest goes first, so that one past a limit is refused before any work.
    summaries = [
        _summary(replace(rules, fingers=count), first) for count in reversed(finger_counts)
    ][::-1]
    counts = ("wins", "losses", "draws")
    if json:
        print_json(**summaries[0] if len(summaries) == 1 else {"results": summaries})
    elif len(summaries) > 1:
        print_table(
            ["fingers", "first player", *counts, "longest win"],
            (
                [
                    str(fingers),
                    _start(summary),
                    *(f"{summary[name]:,}" for name in (*counts, "longest_plies")),
                ]
                for fingers, summary in zip(finger_counts, summaries, strict=True)
            ),
            labels=2,
        )
    else:
        (summary,) = summaries
        wins, losses, draws = (summary[name] for name in counts)
        print(rules.describe(), end="\n\n")
        if start is not None:
            print(f"From {summary['start']}, the first player's hands first:")
        if summary["plies"] is None:
            print("With perfect play the game is a draw.")
        else:
            winner = "first" if summary["value"] == "win" else "second"
            print(f"With perfect play the {winner} player wins, in {summary['plies']} plies.")
        print(
            f"{wins + losses + draws:,} positions can be reached: for the player to move, "
            f"{wins:,} won, {losses:,} lost and {draws:,} drawn.\n"
            f"The longest win anywhere takes {summary['longest_plies']} plies (mover first):"
        )
        line = summary["longest_line"]
        print("  " + " > ".join(line if len(line) <= 40 else [*line[:20], "...", *line[-5:]]))


def explain(
    typed: RuleOptions,
    text: Annotated[
        str, typer.Argument(metavar="POSITION", help="Mover first: 1123 or 1,1/12,30.")
    ],
    json: Json = False,
) -> None:
    """List each move from a position, with its value."""
    rules = typed.parsed()
    position = rules.position(text)
    solution = solved(rules)
    value, plies = solution.value(position), solution.plies(position)
    moves = solution.moves(position, best_first=True)
    if json:
        listed = [{**asdict(move), "value": move.value.name.lower()} for move in moves]
        print_json(position=position, value=value.name.lower(), plies=plies, moves=listed)
    elif not moves:
        print(f"At {_text(position)} the game is over: a {value.name.lower()} for the mover.")
    else:
        print(f"{_text(position)} is a {verdict(value, plies)} for the mover.\n")
        print_table(
            ["move, best first", "leaves (next mover first)", "result in plies"],
            (
                [move.description, _text(move.position), verdict(move.value, move.plies)]
                for move in moves
            ),
            labels=3,
        )
