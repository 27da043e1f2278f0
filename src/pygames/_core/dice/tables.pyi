from pygames._arrays import Counts, Ints

def fill_wins(
    ranks: Ints, starts: Ints, values: int, wins: Counts, first: int, stop: int
) -> None: ...
