from pygames._arrays import Ints

def count_pairs(dice1: object, dice2: object) -> tuple[int, int, int] | None: ...
def play(
    bits: int, bounds: list[int], throws: int, seed: int, results: Ints, first_game: int, stop: int
) -> None: ...
def trace(bits: int, bounds: list[int], seed: int, profits: Ints) -> None: ...
def play_wide(
    bits: int,
    wins: int,
    losses: int,
    pairs: int,
    throws: int,
    seed: int,
    results: Ints,
    profits: Ints | None,
    first_game: int,
    stop: int,
) -> None: ...
