import pickle

import pytest

from pygames import pig
from tests.support import python

FORKS = """
import os, signal, threading
import numpy as np
from pygames import pig

cache, stop = pig.FitnessCache(2**16), threading.Event()
genomes = [0, -1, 20] + np.random.default_rng(0).normal(size=(20_000, 3)) * [0.1, 0.02, 1]
expected = pig.fitness(genomes[:500])

def keep_busy():
    while not stop.is_set():
        pig.fitness(genomes, cache=cache, threads=1)

threading.Thread(target=keep_busy).start()
statuses = set()
for _ in range(60):
    if not (child := os.fork()):
        signal.alarm(10)
        os._exit(int(not np.array_equal(pig.fitness(genomes[:500], cache=cache), expected)))
    statuses.add(os.waitpid(child, 0)[1])
stop.set()
print(statuses)
"""


def test_a_child_forked_while_a_thread_uses_the_cache_gets_right_answers():
    assert python(FORKS) == "{0}"


def test_pickling_a_cache_names_the_cause():
    with pytest.raises(TypeError, match="FitnessCache lives in one process"):
        pickle.dumps(pig.FitnessCache())
