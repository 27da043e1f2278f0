from pygames._arrays import Ints
from pygames._core.pig._types import KernelPolicy, RollTable

def play(
    source_game: RollTable, source_policy: KernelPolicy, seed: int, first_game: int, turns: Ints
) -> None: ...
