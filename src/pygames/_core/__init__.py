"""The compiled kernels. They check nothing: call them through the game packages.

The folders here have no __init__.py on purpose. As namespace packages they follow this package's
path, so one entry on it chooses the vector path of them all.
"""

import os
from pathlib import Path

from pygames._core.common import cpu

_avx2_builds = Path(cpu.__file__).parent.with_name("avx2")

vector_path = "portable"
if (
    os.environ.get("PYGAMES_SIMD", "").lower() != "off"
    and cpu.runs_avx2()
    and _avx2_builds.is_dir()
):
    # A kernel's AVX2 build has the name of its portable one, and is now found first.
    __path__.insert(0, str(_avx2_builds))
    vector_path = "avx2"
