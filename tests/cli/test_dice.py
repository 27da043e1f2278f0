from pathlib import Path

import pytest

from pygames import dice
from pygames.cli.dice._arguments import typed_die
from pygames.cli.dice._games import MOST_PLOTTED_THROWS, MOST_THROWS
from pygames.errors import BadValueError
from tests.support import is_png


def test_analyse_says_how_to_play(run):
    assert "Pick second" in run("dice", "analyse", "--set", "efron").out
    assert "not finishing ahead is 0.19%" in run("dice", "analyse", "--set", "miwin").out
    assert "The game is level" in run("dice", "analyse", "d6", "2,2,2,5,5,5").out
    assert "take B: it beats all" in run("dice", "analyse", "-5,0,5", "d6").out


def test_its_json_reads_back_as_a_file(run):
    first = run("dice", "analyse", "Red: 1/3 4 9", "1,6,8", "3 5 7", "--json")
    assert first.json["dice"][0] == ["1/3", 4, 9]
    Path("set.json").write_text(first.out)
    assert run("dice", "analyse", "--file", "set.json", "--json").json == first.json


def test_names_stay_text(run):
    names = ["[bold]x[/red]", r"$\frac$"]
    dices = [f"{name}: d{sides}" for name, sides in zip(names, (4, 6), strict=True)]
    for command in ("analyse", "simulate"):
        out = run("dice", command, *dices, "--plot", f"{command}.png").out
        assert all(name in out for name in names)
        assert is_png(f"{command}.png")


def test_simulate_repeats_with_its_seed(run):
    first = run("dice", "simulate", "d6", "d4", "--games", 3, "--json").json
    assert first["wins"] + first["losses"] + first["ties"] == 30_000
    assert (
        run("dice", "simulate", "d6", "d4", "--games", 3, "--json", "--seed", first["seed"]).json
        == first
    )


def test_play_takes_your_money(run):
    game = run("dice", "play", "--set", "efron", "--seed", 1, stdin="z\nb\ny\n1\n")
    assert game.status == 0
    assert "Give a die's name" in game.out
    assert "I take A." in game.out
    assert game.out.count("You lose $3,") == 2
    assert "I have that one" in run("dice", "play", "d6", "d4", stdin="1\n2\n").out


def test_search(run):
    search = ("dice", "search", "--sides", 4, "--values", "1..4")
    assert run(*search, "--count", "--json").json == {"count": 1}
    assert "1 1 4 4" in run(*search).out
    assert "No cycle" in run(*search, "--majority").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("analyse", "give dice"),
        ("analyse d6", "at least two"),
        ("analyse 004444 333333", "put commas"),
        ("analyse d6 d4 --cpies 2", "No such option"),
        ("analyse --file missing.csv", "No such file"),
        ("simulate d6 1,x", "'x' is not a number"),
        ("simulate d6", "two dice"),
        ("search --sides 20 --values 1..20", "limit"),
        ("analyse efron", "write --set efron"),
    ],
)
def test_bad_input_is_one_line(run, arguments, message):
    assert message in run("dice", *arguments.split()).error


@pytest.mark.parametrize("text", ["6", " -1.5", "\u22122", "1/3", "1E3"])
def test_a_bare_number_is_not_a_die(text):
    with pytest.raises(BadValueError, match="alone is not a die"):
        typed_die(text)


@pytest.mark.parametrize("text", ["[6]", "6,", "6..6", "e: 6", "d1"])
def test_a_die_may_have_one_face(text):
    assert len(typed_die(text)) == 1


def test_the_limits_on_throws_are_those_of_the_library():
    for call, most in ((dice.odds, MOST_THROWS), (dice.bankroll, MOST_PLOTTED_THROWS)):
        with pytest.raises(BadValueError, match=f"to {most:,}, not"):
            call([1], [2], most + 1)


def test_a_search_reads_back_as_its_first_cycle(run):
    found = run("dice", "search", "--sides", 3, "--values", "1..7", "--json")
    Path("found.json").write_text(found.out)
    again = run("dice", "analyse", "--file", "found.json", "--json")
    assert again.json["dice"] == found.json["cycles"][0]["dice"]
    assert not again.err


def test_names_keep_their_colons_and_their_words_apart(run):
    out = run("dice", "analyse", ":smile: d4", "Dark\nred: d6").out
    assert ":smile: " in out
    assert "take Dark red" in out


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("command", ["analyse", "simulate"])
def test_a_figure_draws_no_boxes(run, command):
    # Only STIX, which comes with matplotlib, has the first name. Few fonts have the second.
    result = run("dice", command, "\u306e: d4", "\U00030000: d6", "--plot", "a.png")
    assert is_png("a.png")
    assert result.err.count("Note:") <= 1
    assert "die 1" not in result.err


def test_fifty_copies_of_large_dice(run):
    out = run("dice", "analyse", "d100", "d99", "--copies", 50).out
    assert "take A: it beats all" in out
    assert "at least 0.06" in out


def test_one_roll_is_shown_with_its_mean_spread_and_histogram(run):
    out = run("dice", "throw", "8d6", "--plot", "roll.png").out
    assert "Mean 28, standard deviation 4.83046." in out
    shares = [float(line.split()[-1][:-1]) for line in out.splitlines() if line.endswith("%")]
    assert (len(shares) <= 22, sum(shares)) == (True, pytest.approx(100, abs=0.1))
    assert Path("roll.png").read_bytes().startswith(b"\x89PNG")
    report = run("dice", "throw", "2d2", "--json").json
    assert (report["means"], report["chances"]) == ([3], {"2": 0.25, "3": 0.5, "4": 0.25})


def test_dice_of_too_many_sides_to_list(run):
    result = run("dice", "analyse", "20d10>=8", "8d6", "--json")
    Path("big.json").write_text(result.out)
    read = [die.counts for die in dice.read("big.json")]
    assert read == [dice.parse("20d10>=8").counts, dice.parse("8d6").counts]
    out = run("dice", "simulate", "100d6", "d{300:50,400:25}").out
    assert "A (100 101 102 ... 600 (501 faces, mean 350)) against B (300:66.7% 400:33.3%)" in out


def test_a_file_may_hold_the_one_die_to_throw(run):
    Path("one.txt").write_text("Red: 1 2 6")
    assert run("dice", "throw", "--file", "one.txt", "--json").json["means"] == [3]
    assert "two dice" in run("dice", "analyse", "--file", "one.txt").error


def test_throw_rounds_no_chance_to_none_or_to_certainty(run):
    out = run("dice", "throw", "d6!", "[100]").out
    assert "under 0.0001%" in out
    assert "over 99.9999%" in out
