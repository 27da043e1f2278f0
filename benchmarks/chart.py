"""The chart of docs/performance.md: each job against its fastest rival of each kind."""

from benchmarks.table import figure as number
from pygames.plots._figure import BLUE, ORANGE, new_figure, save_figure

COLOURS = {"baseline": BLUE, "peer": ORANGE}


def draw(results, path):
    rows = [
        next(row for row in rows if row.kind == kind)
        for rows in results.by_job().values()
        for kind in COLOURS
        if any(row.kind == kind for row in rows)
    ]
    figure, (axes,) = new_figure(size=(9.5, 1 + 0.3 * len(rows)))
    for kind, colour in COLOURS.items():
        chosen = {place: row for place, row in enumerate(rows) if row.kind == kind}
        widths = [row.ratio - 1 for row in chosen.values()]
        axes.barh(list(chosen), widths, left=1, color=colour, label=f"the fastest {kind}")
        for place, row in chosen.items():
            label = f" {number(row.ratio)}x {row.rival}"
            axes.text(max(row.ratio, 1), place, label, size=8, va="center")
    axes.set_yticks(range(len(rows)), [row.job for row in rows], size=8)
    ratios = [1, *(row.ratio for row in rows)]
    axes.set(xscale="log", xlim=(0.8 * min(ratios), 100 * max(ratios)), xlabel="times as fast")
    axes.invert_yaxis()
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    save_figure(figure, path)
