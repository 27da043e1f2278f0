from pygames._arrays import Floats
from pygames._checks import Progress
from pygames._core.pig._types import KernelPolicy, RollTable

def chances(
    source_game: RollTable,
    source_policy: KernelPolicy,
    source_rival: KernelPolicy,
    start: int,
    rival_start: int,
    waiting: Floats,
    on_progress: Progress,
) -> tuple[float, float]: ...
def respond(
    source_game: RollTable, source_rival: KernelPolicy, waiting: Floats, on_progress: Progress
) -> None: ...
