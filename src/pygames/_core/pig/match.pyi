from collections.abc import Sequence
from typing import final

from pygames._arrays import Floats
from pygames._checks import Progress
from pygames._core.pig._types import KernelPolicy, RollTable

@final
class Match:
    def __init__(
        self,
        source_game: RollTable,
        players: Sequence[KernelPolicy],
        scores: Sequence[int],
        movers: Sequence[int],
        begun: Floats | None,
    ) -> None: ...
    def run_pass(self, on_progress: Progress) -> list[float] | None: ...
    def scale_waiting(self, factor: float) -> None: ...
