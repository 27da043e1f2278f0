import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats
from pygames._checks import Progress
from pygames._core.pig._types import KernelPolicy, RollTable

def expected_turns(
    source_game: RollTable, source_policy: KernelPolicy, on_progress: Progress
) -> float: ...
def solve(source_game: RollTable, worth: Floats, on_progress: Progress) -> None: ...
def solve_with_wipe_outs(source_game: RollTable, worth: Floats, on_progress: Progress) -> float: ...
def best_turn(
    source_game: RollTable, worth: Floats, rolling: Floats, rolls: NDArray[np.uint8]
) -> None: ...
