from pygames._arrays import Floats

class Scorer:
    def fill(self, genomes: Floats, fitness: Floats) -> None: ...
