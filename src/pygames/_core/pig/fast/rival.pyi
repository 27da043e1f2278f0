from typing_extensions import disjoint_base

from pygames._core.pig._types import KernelPolicy, RollTable

@disjoint_base
class Rival:
    def __init__(
        self, game: RollTable, policy: KernelPolicy, is_optimal: bool, lanes: int
    ) -> None: ...
    @property
    def least_survival(self) -> float: ...
