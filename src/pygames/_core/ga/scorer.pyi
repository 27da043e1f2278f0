from typing_extensions import disjoint_base

from pygames._arrays import Floats

@disjoint_base
class Scorer:
    def fill(self, genomes: Floats, fitness: Floats) -> None: ...
