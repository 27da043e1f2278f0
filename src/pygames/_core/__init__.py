"""The compiled kernels. They check nothing: call them through the game packages.

The folders here have no __init__.py on purpose. As namespace packages they follow this package's
path, so an entry on it chooses the vector path of them all.
"""

import os
from pathlib import Path

from pygames._core.common import cpu

vector_path = "portable"
_widest = os.environ.get("PYGAMES_SIMD", "").lower()
for _name in cpu.vector_paths():
    _builds = Path(cpu.__file__).parent.with_name(_name)
    if _widest not in ("off", vector_path) and _builds.is_dir():
        # A kernel's wider build has the name of its portable one, and is now found first.
        __path__.insert(0, str(_builds))
        vector_path = _name
