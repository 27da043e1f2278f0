import runpy

from tests.support import ROOT


def test_only_runs_that_trust_old_fitness_flatter_themselves(capsys):
    runpy.run_path(str(ROOT / "examples" / "changing_fitness.py"), run_name="__main__")
    rows = [line.replace("%", "").rsplit(None, 2) for line in capsys.readouterr().out.splitlines()]
    said, truth = ({row[0]: float(row[column]) for row in rows[1:]} for column in (1, 2))
    assert said["exact"] == truth["exact"] < 1
    assert abs(said["noisy"] - truth["noisy"]) < 2 < -said["noisy, changing=False"]
    assert truth["self-play"] < truth["self-play, changing=False"]
