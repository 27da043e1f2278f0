from typing import final

from pygames._core.pig._types import KernelPolicy, RollTable
from pygames._core.pig.fast.cache import Table
from pygames._core.pig.fast.keyed import KeyedScorer

@final
class TurnTables:
    def __init__(self, game: RollTable, rival: KernelPolicy) -> None: ...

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
