from html.parser import HTMLParser

import nbformat
import pytest
from nbclient import NotebookClient

from pygames import chopsticks, dice, graph, nim, pig
from tests.support import DATA, ROOT

GAME, EFRON = pig.Game(20), dice.named_set("efron")
TRICK = "<script>&$x$</script>"


class Read(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        self.texts.append(text)


def coin(start):
    return graph.solve_chance(
        start, lambda at: [(0, 1)], lambda at, _: [("end", True)], {"end": 7}.get
    )


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: pig.HoldAt(20), pig.HoldAt(20).describe()),
        (lambda: pig.Game.named("two-dice"), "wipe-out"),
        (lambda: pig.evolve(rng=1), "12.60864128"),
        (lambda: pig.solve_duel(), "0.5305927253"),
        (lambda: pig.solve_solitaire(), "12.54523235"),
        (lambda: pig.solve_duel().policy.choices(0, 0), "\u2026 and 88 more"),
        (lambda: pig.simulate(pig.HoldAt(5), GAME, games=9, rng=1), "stderr"),
        (lambda: pig.regret(pig.HoldAt(20)), "74"),
        (lambda: pig.load_sweep(DATA / "sweep-v1.db"), "p_value"),
        (lambda: dice.Die(range(10**5), TRICK), TRICK),
        (lambda: dice.Die([10**5000]), "(too long to show)"),
        (lambda: dice.analyse(EFRON), "2/3"),
        (lambda: dice.odds(*EFRON[:2]), "2/3"),
        (lambda: dice.simulate(*EFRON[:2], games=10**4, throws=1), "profit"),
        (
            lambda: dice.find_cycles(3, range(9))[0],
            "Each beats the next, with a chance of at least 5/9",
        ),
        (lambda: graph.solve(TRICK, lambda at: []), TRICK),
        (lambda: coin(TRICK), TRICK),
        (lambda: coin(TRICK).sample(), TRICK),
        (lambda: coin(TRICK).evaluate(), "7"),
        (lambda: graph.Rule([1, 0], [TRICK]), f"Go while {TRICK} >= 0"),
        (chopsticks.solve, "tap 1 with 1, making 2"),
        (lambda: nim.Learner(sticks=1000, max_take=50), "take 13"),
    ],
)
def test_results_show_as_small_tables_of_text(make, text):
    read = Read(shown := make())
    assert text in read.texts
    assert set(read.tags) <= {"table", "caption", "thead", "tbody", "tr", "th", "td"}
    assert read.tags.count("tr") <= 14
    assert len(shown._repr_html_()) < 15_000


def test_the_notebook_runs_and_ends_on_a_good_rule(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    book = nbformat.read(ROOT / "examples" / "sweep_to_rule.ipynb", as_version=4)
    NotebookClient(book, timeout=600).execute()
    outputs = [output for cell in book.cells for output in cell.get("outputs", ())]
    kinds = [kind for output in outputs for kind in output.get("data", ())]
    assert (kinds.count("text/html"), kinds.count("image/png")) == (2, 3)
    (printed,) = (output.text for output in outputs if output.get("name") == "stdout")
    assert float(printed.split()[-1].rstrip("%")) < 0.922
