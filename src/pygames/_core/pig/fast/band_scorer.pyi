from typing import final

from pygames._core.pig.fast.keyed import KeyedScorer

@final
class BandScorer(KeyedScorer): ...
