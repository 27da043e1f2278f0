from pygames._arrays import Floats
from pygames._checks import Progress
from pygames._core.pig._types import RollTable

def solve(source_game: RollTable, worth: Floats, on_progress: Progress) -> None: ...
