import inspect
import sys

import pytest
import z3

from pygames import sicherman
from pygames.cli.sicherman import SMT_SECONDS
from tests.support import is_png


def test_it_marks_the_standard_set_and_the_shifts(run):
    out = run("sicherman", 6, "--min-face", 0, "--plot", "dice.png").out
    assert "1,2,3,4,5,6  +  1,2,3,4,5,6  (standard)" in out
    assert "0,1,2,3,4,5  +  2,3,4,5,6,7  (a shift of pair 5)" in out
    assert out.count("a shift of") == 3
    assert is_png("dice.png")


def test_other_dice_and_other_side_counts(run):
    like = ("sicherman", "--like", "d6", "--like", "1..6")
    assert (
        run(*like, "--into", "4,9", "--json").json
        == run(*like, "--into", "4,9", "--method", "smt", "--json").json
    )
    assert "36 does not divide 64" in run(*like, "--into", "4,4,4").out
    assert "cannot make the lowest sum, 1" in run("sicherman", "--like", "d12", "--into", "6,6").out


def test_the_formula_is_written_for_other_solvers(run):
    assert run("sicherman", 4, "--smtlib", "d4.smt2", "--json").json["count"] == 2
    solver = z3.Solver()
    solver.from_file("d4.smt2")
    assert solver.check() == z3.sat
    solver.add(z3.Int("die0_face3") == 6)
    assert solver.check() == z3.unsat


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("0", "sides"),
        ("--like 1,2.5", "whole"),
        ("6 --like d6", "--like"),
        ("20 --method smt --timeout 0", "time"),
    ],
)
def test_bad_input_is_one_line(run, arguments, message):
    assert message in run("sicherman", *arguments.split()).error


@pytest.mark.parametrize("option", ["--method smt", "--smtlib d4.smt2"])
def test_only_the_cross_check_needs_z3(run, monkeypatch, option):
    monkeypatch.setitem(sys.modules, "z3", None)
    assert "pip install '.[smt]'" in run("sicherman", 4, *option.split()).error
    assert run("sicherman", 4, "--json").json["count"] == 2


def test_the_timeout_is_that_of_the_library():
    assert inspect.signature(sicherman.relabel).parameters["timeout"].default == SMT_SECONDS


def test_the_given_dice_are_marked_in_whatever_order_they_come(run):
    out = run("sicherman", "--like", "d6", "--like", "4,1", "--like", "3,2").out
    assert "1,4  +  2,3  +  1,2,3,4,5,6  (given)" in out
