from typing import final

from pygames._core.pig._types import KernelPolicy, RollTable
from pygames._core.pig.fast.cache import Table
from pygames._core.pig.fast.keyed import KeyedScorer

@final
class TurnTables:
    def __init__(self, game: RollTable, rival: KernelPolicy, is_optimal: bool) -> None: ...
    @property
    def least_survival(self) -> float: ...

@final
class DuelScorer(KeyedScorer):
    def __init__(
        self,
        game: RollTable,
        features: tuple[int, ...],
        units: int,
        table: Table | None,
        context: int,
        turns: TurnTables,
    ) -> None: ...
