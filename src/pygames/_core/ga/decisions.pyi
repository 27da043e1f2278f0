from typing import final

from pygames._arrays import Floats
from pygames._core.ga.scorer import Scorer

@final
class DecisionScorer(Scorer):
    def __init__(self, features: Floats, costs: Floats, units: int) -> None: ...
