import os

import pytest

from pygames import _core
from pygames._core.pig.fast import keyed


@pytest.mark.vector
def test_the_chosen_vector_path_is_the_one_loaded():
    paths = ["portable", *_core.cpu.vector_paths()]
    allowed = {"off": 1, "avx2": 2}.get(os.environ.get("PYGAMES_SIMD"), 3)
    assert keyed.vector_path == _core.vector_path == paths[:allowed][-1]
