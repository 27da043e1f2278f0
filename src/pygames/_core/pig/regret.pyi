from typing import final

from pygames._arrays import Floats
from pygames._core.pig._types import KernelPolicy, RollTable

@final
class Reviewer:
    def __init__(
        self, source_game: RollTable, source_policy: KernelPolicy, worth: Floats
    ) -> None: ...
    def review(self, score: int, opponent: int, gains: Floats, costs: Floats) -> float: ...
