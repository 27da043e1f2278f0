from typing import final

from pygames._arrays import Floats
from pygames._checks import Progress
from pygames._core.pig._types import KernelPolicy, RollTable

def chances(
    source_game: RollTable,
    source_policy: KernelPolicy,
    source_rival: KernelPolicy,
    start: int,
    rival_start: int,
) -> tuple[float, float]: ...

@final
class Solver:
    def __init__(self, source_game: RollTable, worth: Floats, on_progress: Progress) -> None: ...
    def respond(self, source_rival: KernelPolicy, quick_steps: int) -> None: ...
    def solve(self, quick_steps: int) -> None: ...
