"""`pygames pig sweep` and `report`."""

import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from pygames import pig
from pygames.cli._options import Json, Plot, require_extra, writable
from pygames.cli._terminal import counted, print_json, print_table, progress_bar
from pygames.errors import BadValueError
from pygames.files import replacing
from pygames.pig._sweeps.grid import read_plan
from pygames.pig._sweeps.ranking import Contest, Standing, contests, label
from pygames.pig._sweeps.runner import complete

CONNECT_SECONDS = 4
CSV_ROWS_AT_ONCE = 10_000
MEANINGS = {"turns": "expected turns", "duel": "disadvantage (0.01 is 1%)"}


@contextmanager
def _connected(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    require_extra("cluster", "distributed", "--scheduler")
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(
            f"cannot reach a Dask scheduler at {address} ({error.__cause__ or error}); "
            "give the address that `dask scheduler` printed"
        ) from None
    try:
        if not client.nthreads():
            print(f"Waiting for a worker to join: dask worker {address}", file=sys.stderr)
        yield client
    finally:
        client.close()


def sweep(
    grid: Annotated[Path, typer.Argument(metavar="GRID.toml", help="Seeds and a [grid] table.")],
    out: Annotated[
        Path, typer.Option(metavar="RESULTS.db", callback=writable, help="Created, or resumed.")
    ],
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Threads. Default: every usable core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    json: Json = False,
) -> None:
    """Run the genetic algorithm over a grid of settings and seeds."""
    if workers is not None and scheduler is not None:
        raise BadValueError("give --workers or --scheduler, not both")
    wanted = read_plan(grid)
    try:
        with _connected(scheduler) as client, progress_bar("Runs") as on_progress:
            started = time.perf_counter()
            added = complete(wanted, out, workers, client, on_progress)
            seconds = time.perf_counter() - started
    except KeyboardInterrupt:
        if sys.stderr.isatty():
            print(
                "The finished runs are stored; the same command resumes.", end="", file=sys.stderr
            )
        raise
    if json:
        print_json(path=out, runs=wanted.runs, added=added, seconds=seconds)
        return
    print(
        f"{counted(added, 'new run')} in {seconds:.1f} s ({added / seconds:,.0f} a second); "
        f"{wanted.runs - added:,} already stored.\nNext: pygames pig report {shlex.quote(str(out))}"
    )


def _write_csv(results: pig.SweepResults, path: Path) -> None:
    import csv
    import io
    import json

    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        writer = csv.writer(text)
        writer.writerow(results.columns)
        for start in range(0, len(results), CSV_ROWS_AT_ONCE):
            part = (
                column[start : start + CSV_ROWS_AT_ONCE].tolist()
                for column in results.columns.values()
            )
            writer.writerows(
                [json.dumps(value) if isinstance(value, tuple) else value for value in row]
                for row in zip(*part, strict=True)
            )
        text.detach()


def _cells(standing: Standing, varied: tuple[str, ...]) -> list[str]:
    margin = f"{standing.margin:.2g}" if standing.reached < 1 else "0"
    return [
        *(label(getattr(standing.cell.settings, name)) for name in varied),
        f"{len(standing.rows):,}",
        f"{standing.mean:.6f}",
        margin if len(standing.rows) > 1 else "-",
        f"{int(100 * standing.reached + 1e-9)}%",
        f"{standing.evaluations:,.0f}" if standing.reached else "-",
    ]


def _print_contest(contest: Contest, top: int) -> None:
    shape = contest.standings[0].cell.settings
    fixed = (name for name in ("features", "units") if name not in contest.varied)
    print(
        f"Target {contest.game.target}, faces {label(contest.game.faces)}, "
        f"objective {contest.objective}",
        *(f"{name} {label(getattr(shape, name))}" for name in fixed),
        sep=", ",
    )
    print(f"Fitness is {MEANINGS[contest.objective]}; the best is {contest.best:.9g}\n")
    names = [
        name.replace("_", "\n").replace("population", "pop.").replace("generations", "gens")
        for name in contest.varied
    ]
    print_table(
        [*names, "runs", "mean\nfitness", "± 95%", "reach\nbest", "evals\nto best"],
        (_cells(standing, contest.varied) for standing in contest.standings[:top]),
        labels=0,
    )
    if (hidden := len(contest.standings) - top) > 0:
        print(f"... and {hidden:,} more; --top shows them.")
    print()


def _as_json(contest: Contest) -> dict[str, object]:
    ranking = [
        {
            "settings": asdict(standing.cell.settings),
            "runs": len(standing.rows),
            "mean": standing.mean,
            "interval": [standing.mean - standing.margin, standing.mean + standing.margin],
            "reached_best": standing.reached,
            "evaluations_to_best": standing.evaluations,
        }
        for standing in contest.standings
    ]
    return {
        "game": asdict(contest.game),
        "objective": contest.objective,
        "best": contest.best,
        "ranking": ranking,
    }


def report(
    path: Annotated[Path, typer.Argument(metavar="RESULTS.db", help="A sweep's results.")],
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Settings to list a game.")] = 15,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", callback=writable, help="Export every run.")
    ] = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Rank the settings of a sweep, finished or still running."""
    results = pig.load_sweep(path)
    if any(output and output.exists() and output.samefile(path) for output in (csv, plot)):
        raise BadValueError(f"--csv and --plot must not overwrite the results in {path}")
    ranked = contests(results)
    if csv:
        _write_csv(results, csv)
    if plot:
        if not ranked:
            raise BadValueError(f"{path} has no runs to plot yet")
        from pygames.plots import save_figure, sweeps

        save_figure(sweeps.report(results, ranked), plot)
    if json:
        print_json(
            runs=len(results), ga_version=results.ga_version, groups=list(map(_as_json, ranked))
        )
        return
    for contest in ranked:
        _print_contest(contest, top)
    print(f"{counted(len(results), 'run')}.", end=" " if ranked else "\n")
    if ranked:
        print("Lower is better.\nEvals: the median, among runs that reached the best.")
