"""`pygames pig evaluate` and `solve`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pygames import pig
from pygames.cli._options import Json, Plot
from pygames.cli._terminal import print_json, print_table, progress_bar
from pygames.cli.pig._arguments import (
    POLICY_FORMS,
    STANDARD_FACES,
    Faces,
    Target,
    parse_game,
)

HOLDS_LEGEND = "It first holds at these turn totals; a dash means that it rolls for the win.\n"

Players = Annotated[
    int, typer.Option(min=1, max=2, metavar="1|2", help="1: solitaire only. 2: a duel.")
]


def _grades(policy: pig.Policy | None, game: pig.Game, duels: bool) -> tuple[float, float | None]:
    with progress_bar("Scores") as on_progress:
        if policy is None:
            turns = pig.solve_solitaire(game, on_progress=on_progress).expected_turns
            return turns, 0.0 if duels else None
        return (
            pig.expected_turns(policy, game, on_progress=on_progress),
            pig.disadvantage(policy, game, on_progress=on_progress) if duels else None,
        )


def evaluate(
    policies: Annotated[list[str], typer.Argument(metavar="POLICY...", help=POLICY_FORMS + ".")],
    players: Players = 2,
    target: Target = 100,
    faces: Faces = STANDARD_FACES,
    json: Json = False,
) -> None:
    """Grade policies exactly: alone, and against optimal play."""
    game = parse_game(target, faces)
    parsed = [pig.parse_policy(text) for text in policies]
    duels = players == 2 and game.target <= pig.largest_duel_target(game)
    rows = [
        (text, *_grades(policy, game, duels)) for text, policy in zip(policies, parsed, strict=True)
    ]
    if json:
        names = ("policy", "expected_turns", "disadvantage")
        print_json(game=asdict(game), policies=[dict(zip(names, row, strict=True)) for row in rows])
        return
    print_table(
        ["policy", "expected turns", *["disadvantage"] * duels],
        (
            [text, f"{turns:#.12g}", *([] if behind is None else [f"{behind:.5%}"])]
            for text, turns, behind in rows
        ),
    )
    if duels and None in parsed:
        print("\nOptimal is a policy for each column: the best alone, and the best for two.")
    elif players == 2 and not duels:
        print(f"\nNo disadvantage: duels stop at a target of {pig.largest_duel_target(game):,}.")


def _sample_scores(game: pig.Game) -> range:
    return range(0, game.target, -(-game.target // 10))


def _first_hold(policy: pig.SolvedPolicy, score: int, opponent: int = 0) -> str:
    hold = policy.first_hold(score, opponent)
    return str(hold) if score + hold < policy.game.target else "-"


def _solve_solitaire(game: pig.Game, plot: Path | None, json: bool) -> None:
    with progress_bar("Scores") as on_progress:
        solution = pig.solve_solitaire(game, on_progress=on_progress)
    if plot:
        from pygames.plots import pig as figures
        from pygames.plots import save_figure

        save_figure(figures.solitaire_policy(solution), plot)
    policy, turns = solution.policy, solution.expected_turns
    if json:
        holds = [policy.first_hold(score) for score in range(game.target)]
        print_json(game=asdict(game), players=1, expected_turns=turns, first_hold=holds)
        return
    print(f"Optimal play reaches {game.target} in {turns:#.12g} turns on average.")
    print(HOLDS_LEGEND)
    print_table(
        ["score", "first hold"],
        ([str(score), _first_hold(policy, score)] for score in _sample_scores(game)),
    )


def _solve_duel(game: pig.Game, plot: Path | None, json: bool) -> None:
    with progress_bar("Scores") as on_progress:
        solution = pig.solve_duel(game, on_progress=on_progress)
    if plot:
        from pygames.plots import pig as figures
        from pygames.plots import save_figure

        save_figure(figures.duel_policy(solution), plot)
    if json:
        print_json(game=asdict(game), players=2, first_player_wins=solution.first_player_wins)
        return
    scores = _sample_scores(game)
    print(f"Playing optimally to {game.target}, the first wins {solution.first_player_wins:.9%}.")
    print(HOLDS_LEGEND)
    print_table(
        ["opponent\nscore", *(f"{other}\n" for other in scores)],
        (
            [str(score), *(_first_hold(solution.policy, score, other) for other in scores)]
            for score in scores
        ),
    )


def solve(
    players: Players = 1,
    target: Target = 100,
    faces: Faces = STANDARD_FACES,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Find optimal play."""
    (_solve_solitaire if players == 1 else _solve_duel)(parse_game(target, faces), plot, json)
