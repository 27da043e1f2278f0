from pathlib import Path

import numpy as np
import pytest

from pygames import chopsticks


def test_solve(run):
    result = run("chopsticks", "solve", "--json").json
    assert [result[name] for name in ("value", "wins", "losses", "draws", "longest_plies")] == [
        "draw",
        87,
        35,
        100,
        25,
    ]
    assert (
        "second player wins, in 26"
        in run("chopsticks", "solve", "--no-rollover", "--no-wrap-splits").out
    )
    assert "win in 11" in run("chopsticks", "solve", "--rules", "standard", "--fingers", "3..6").out


def test_explain(run):
    result = run("chopsticks", "explain", "0103", "--json").json
    assert (result["value"], result["plies"], len(result["moves"])) == ("loss", 2, 1)
    assert (
        "tap 30 with 1, making 31" in run("chopsticks", "explain", "1,1/12,30", "--fingers", 40).out
    )
    assert "game is over" in run("chopsticks", "explain", "0011").out


@pytest.mark.parametrize("first", ["you", "computer"])
def test_play_ends_and_is_not_lost(run, first):
    game = run("chopsticks", "play", "--first", first, "--seed", 1, stdin="1\n" * 500)
    assert game.out.endswith(("The computer wins.\n", "three times.\n"))


def test_play_asks_again_hints_undoes_and_draws(run):
    game = run("chopsticks", "play", "--seed", 1, stdin="9\nundo\n1\nu\nhint\n")
    assert game.status == 0
    for words in ("not a move here", "nothing to undo", "(draw)"):
        assert words in game.out
    assert game.out.count("Computer   1 |...   1 |...\n  You        1 |...   1 |...") == 4


def test_perfect_play_draws_on_the_third_repetition(run):
    solution, bots_rng = chopsticks.solve(), np.random.default_rng(0)
    positions, answers = [((1, 1), (1, 1))], []
    for _ in range(200):
        move = solution.best_move(positions[-1], rng=0)
        answers.append(f"{solution.moves(positions[-1]).index(move) + 1}\n")
        positions += [move.position, solution.best_move(move.position, rng=bots_rng).position]
    plies = next(
        ply for ply, position in enumerate(positions) if positions[ply::-2].count(position) == 3
    )
    game = run("chopsticks", "play", "--seed", 0, stdin="".join(answers))
    assert game.out.endswith("A draw: the same position three times.\n")
    assert game.out.count("Your move?") + game.out.count("The computer plays") == plies


@pytest.mark.parametrize(
    ("start", "first", "answers", "hint"),
    [
        ("2311", "you", "2\n4\n", "may repeat to a draw"),
        ("1423", "computer", "4\n2\n4\n", "draws at once"),
    ],
)
def test_hints_promise_no_win_that_a_repetition_would_draw(run, start, first, answers, hint):
    flags = ("--rules", "cutoff", "--fingers", 6, "--start", start, "--first", first, "--hints")
    *earlier, last, _ = run("chopsticks", "play", *flags, stdin=answers).out.split("Your move?")
    assert "tap 1 with 3, making 4  (win in 33 plies)" in "".join(earlier)
    assert f"tap 1 with 3, making 4  ({hint})" in last
    assert "(win in 29 plies)" in last


def test_page(run):
    assert (
        run("chopsticks", "page", "game.html", "--json").json["bytes"]
        == Path("game.html").stat().st_size
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("explain 1191", "from 0 to 4"),
        ("solve --rules cutof", "did you mean 'cutoff'"),
        ("solve --fingers 2..1000", "limit"),
        ("solve --fingers 2..1000000", "limit"),
        ("solve --fingers 1..200", "fingers must be from 2"),
        ("explain 11 --fingers 250", "2 hands a side"),
        ("solve --fingers many", "--fingers"),
        ("play --fingers 3..5", "only solve"),
        ("page game.html --fingers 30", "for a page"),
        ("page game.html --start 0011", "already over"),
        ("play --start 1100", "already over"),
    ],
)
def test_bad_input_is_one_line(run, arguments, message):
    assert message in run("chopsticks", *arguments.split()).error


def test_a_start_of_ones_own(run):
    result = run("chopsticks", "solve", "--start", "0103", "--json").json
    assert (result["value"], result["plies"]) == ("loss", 2)
    assert (result["wins"], result["losses"], result["draws"]) == chopsticks.solve().counts("0103")
    game = run("chopsticks", "play", "--start", "0103", stdin="1\n")
    assert "You        0 ....   1 |..." in game.out
    assert game.out.endswith("The computer wins.\n")
    assert run("chopsticks", "page", "game.html", "--start", "0103").status == 0
    assert '"start":[[0,1],[0,3]]' in Path("game.html").read_text("utf-8")
    assert "from 0 to 2" in run("chopsticks", "solve", "--start", "0103", "--fingers", "3..5").error
