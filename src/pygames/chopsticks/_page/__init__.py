"""One self-contained HTML file to play against. Its script knows no rules, only this table."""

import json
from functools import cache
from string import Template

from pygames._checks import Progress, instance, progress
from pygames.chopsticks._rules import ORIGINAL_RULES, Rules, check_size
from pygames.chopsticks._solution import Solution, solve
from pygames.graph._value import plies_in, value_in

MAX_PAGE_POSITIONS = 20_000


def _table(solution: Solution, on_progress: Progress) -> list[object]:
    """[value, plies, moves] of each reachable position, the start first.

    A move is [kind, first, second, new first, new second, next position, whether the bot plays it].
    """
    merit = cache(solution._merit)
    queue = [solution._numbers(solution.rules.start)]
    numbers = {queue[0]: 0}
    table: list[object] = []
    for position in queue:
        actions = solution._actions(*position)
        best = max((merit(action.mover, action.opponent) for action in actions), default=None)
        moves = []
        for *hands, mover, opponent in actions:
            if (mover, opponent) not in numbers:
                numbers[mover, opponent] = len(queue)
                queue.append((mover, opponent))
            moves.append([*hands, numbers[mover, opponent], int(merit(mover, opponent) == best)])
        cell = solution._cell(*position)
        table.append([value_in(cell), plies_in(cell), moves])
        on_progress(len(table), None)
    return table


def page(rules: Rules = ORIGINAL_RULES, *, on_progress: Progress | None = None) -> str:
    """Make a web page on which to play the perfect bot. It needs no network and no other file.

    Parameters
    ----------
    rules : Rules, default Rules()
        They may make up to 20,000 positions: 16 fingers on two hands, 8 on three, 6 on four.
    on_progress : function(done, total), optional
        Called with the positions written. `total` is None.

    Returns
    -------
    str
        The HTML, to be saved as UTF-8.

    Raises
    ------
    ValueError
        If the positions are past the limit.
    TypeError
        If `rules` is not a `Rules`, or `on_progress` cannot be called.

    Examples
    --------
    >>> from pathlib import Path
    >>> size = Path("game.html").write_text(page(Rules.named("cutoff")), "utf-8")
    """
    from importlib.resources import files

    check_size(instance("rules", rules, Rules), MAX_PAGE_POSITIONS, "a page")
    game = {
        "start": rules.start[0],
        "rules": rules.describe().splitlines(),
        "positions": _table(solve(rules), progress(on_progress)),
    }
    html, style, script = (
        (files(__name__) / name).read_text("utf-8") for name in ("page.html", "page.css", "page.js")
    )
    return Template(html).substitute(
        style=style, script=script, game=json.dumps(game, separators=(",", ":"))
    )
