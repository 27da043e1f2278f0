from pygames import nim
from pygames.nim import _learner


def test_training_in_slices_is_training_at_once(monkeypatch):
    at_once, sliced = nim.Learner(), nim.Learner()
    at_once.train(25, rng=0)
    monkeypatch.setattr(_learner, "STICKS_A_SLICE", 100)
    sliced.train(25, rng=0)
    assert (sliced.games, sliced.q.tolist()) == (25, at_once.q.tolist())
