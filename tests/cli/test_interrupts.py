"""Ctrl-C in each long command. benchmarks/test_commands.py times the same ones."""

import subprocess
import sys
import time

import pytest

from tests.support import interrupt, start

LONG_COMMANDS = [
    "pig evolve --generations 1000000 --population 100000",
    "pig evolve --objective duel --target 250 --features rolls,turn_total,opponent",
    "pig evaluate hold:20 --target 2000",
    "pig solve --target 10000 --faces " + ",".join(map(str, range(1000))),
    "pig solve --players 2 --target 2000 --faces " + ",".join(map(str, range(25))),
    "pig play --target 2000 --against roll:9 --hints",
    "pig solve --players 2 --game pass-the-pigs --target 500",
    "pig match hold:20 hold:20 hold:20 hold:20 --game two-dice --target 70",
    "dice search --sides 9 --values 1..27 --once --count",
    "dice simulate d6 d6 --throws 1000000000 --games 10000",
    "dice search --sides 6 --values 1..16 --count",
    "dice search --sides 6 --values 1..16 --length 12 --limit 100000",
    "chopsticks solve --fingers 100..150",
    "chopsticks explain 1111 --fingers 150 --no-rollover --no-divisions",
    "sicherman 360",
    "sicherman 24 --method smt",
    "nim train --games 1000000000000",
]


@pytest.mark.parametrize("command", LONG_COMMANDS, ids=lambda command: command[:50])
def test_ctrl_c_stops_it_quietly(command):
    process = start(*command.split())
    time.sleep(1.5)
    interrupt(process)


@pytest.mark.parametrize(
    "mislaying",
    [
        "type('Doomed', (), {'__del__': press})()\n    print('went on')",
        "try: press()\n    except KeyboardInterrupt: raise RuntimeError",
    ],
)
def test_ctrl_c_ends_a_command_even_if_a_library_mislays_it(mislaying):
    code = f"""
import signal
from pygames.cli._interrupts import ending_at_ctrl_c
signal.signal(signal.SIGINT, signal.default_int_handler)
press = lambda *_: signal.raise_signal(signal.SIGINT)
with ending_at_ctrl_c():
    {mislaying}
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (130, b"", b"")
