"""`pygames pig solve`."""

from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from pygames import pig
from pygames.cli._options import Json, Plot
from pygames.cli._terminal import print_json, print_table, progress_bar
from pygames.cli.pig._arguments import GameOptions, Players, parse_game

HOLDS_LEGEND = "It first holds at these turn totals; a dash means that it rolls for the win.\n"
OPPONENTS_SHOWN = 10
ROWS_A_COLUMN = 25
MOST_COLUMNS = 4
MOST_ROWS = 100


def _first_hold(policy: pig.SolvedPolicy, score: int, opponent: int = 0) -> str:
    hold = policy.first_hold(score, opponent)
    return str(hold) if score + hold < policy.game.target else "-"


def _changes(policy: pig.SolvedPolicy, opponents: range) -> list[list[str]]:
    """A row for each run of scores over which the first hold stays, against these opponents."""
    rows = []
    for holds, run in groupby(
        range(policy.game.target),
        lambda score: [_first_hold(policy, score, opponent) for opponent in opponents],
    ):
        first, *later = run
        rows.append([f"{first}-{later[-1]}" if later else str(first), *holds])
    return rows


def _last_rows(rows: list[list[str]]) -> list[list[str]]:
    if len(rows) > MOST_ROWS:
        print(f"These are the last {MOST_ROWS} of {len(rows):,} rows; --plot draws more.\n")
    return rows[-MOST_ROWS:]


def _draw(policy: pig.SolvedPolicy, players: int, title: str, path: Path) -> None:
    from pygames import plots
    from pygames.cli._figures import drawing, panels

    game = policy.game
    with drawing(path):
        if players == 1:
            plots.policy(policy, game).set_title(title)
            return
        whole, cut = panels(2, (5.8, 5.2))
        plots.first_holds(policy, ax=whole)
        plots.policy(policy, game, opponent=game.target * 3 // 10, ax=cut).figure.suptitle(title)


def _solve_solitaire(game: pig.Game, plot: Path | None, json: bool) -> None:
    with progress_bar("Scores") as on_progress:
        solution = pig.solve_solitaire(game, on_progress=on_progress)
    policy, turns = solution.policy, solution.expected_turns
    if plot:
        _draw(policy, 1, f"Optimal solitaire Pig: {turns:.6g} turns to {game.target}", plot)
    if json:
        holds = [policy.first_hold(score) for score in range(game.target)]
        print_json(game=asdict(game), players=1, expected_turns=turns, first_hold=holds)
        return
    print(f"Optimal play reaches {game.target} in {turns:#.12g} turns on average.")
    print(HOLDS_LEGEND)
    rows = _last_rows(_changes(policy, range(1)))
    columns = min(-(-len(rows) // ROWS_A_COLUMN), MOST_COLUMNS)
    height = -(-len(rows) // columns)
    rows += [["", ""]] * (height * columns - len(rows))
    print_table(
        ["  score", "first hold"] * columns,
        ([cell for row in rows[line::height] for cell in row] for line in range(height)),
        labels=0,
    )


def _solve_duel(game: pig.Game, plot: Path | None, json: bool) -> None:
    with progress_bar("Scores") as on_progress:
        solution = pig.solve_duel(game, on_progress=on_progress)
    chance = solution.first_player_wins
    if plot:
        title = f"Optimal Pig for two, to {game.target}: the first player wins {chance:.2%}"
        _draw(solution.policy, 2, title, plot)
    if json:
        print_json(game=asdict(game), players=2, first_player_wins=chance)
        return
    opponents = range(0, game.target, -(-game.target // OPPONENTS_SHOWN))
    print(f"Playing optimally to {game.target}, the first wins {chance:.9%}.")
    print(HOLDS_LEGEND)
    rows = _last_rows(_changes(solution.policy, opponents))
    print_table(["opponent\nscore", *(f"{other}\n" for other in opponents)], rows)


def solve(typed: GameOptions, players: Players = 1, plot: Plot = None, json: Json = False) -> None:
    """Find optimal play."""
    game = parse_game(typed)
    (_solve_solitaire if players == 1 else _solve_duel)(game, plot, json)
