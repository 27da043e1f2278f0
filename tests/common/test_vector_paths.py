import os

import pytest

from pygames import _core
from pygames._core.pig.fast import keyed


@pytest.mark.vector
def test_the_chosen_vector_path_is_the_one_loaded():
    wanted = _core.cpu.runs_avx2() and os.environ.get("PYGAMES_SIMD") != "off"
    assert keyed.vector_path == _core.vector_path == ("avx2" if wanted else "portable")
