from pygames._arrays import Floats
from pygames._checks import Progress
from pygames._core.pig._types import KernelPolicy, RollTable

def turn_outcomes(
    source_game: RollTable, source_policy: KernelPolicy, score: int, opponent: int
) -> dict[int, float]: ...
def game_lengths(
    source_game: RollTable,
    source_policy: KernelPolicy,
    chances: Floats,
    tail: float,
    on_progress: Progress,
) -> int: ...
