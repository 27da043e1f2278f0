from typing import final

from pygames._core.pig._types import RollTable
from pygames._core.pig.fast.cache import Table
from pygames._core.pig.fast.keyed import KeyedScorer
from pygames._core.pig.fast.rival import Rival

@final
class BandScorer(KeyedScorer):
    def __init__(
        self,
        game: RollTable,
        features: tuple[int, ...],
        units: int,
        table: Table | None,
        context: int,
        rival: Rival,
    ) -> None: ...
