from collections.abc import Callable
from typing import Any, TypeVar, final

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats, Words
from pygames._core.graph.numbering import Packed
from pygames._core.graph.rules import PlainRules, Rules

_T = TypeVar("_T")
SLIP: np.dtype[Any]
FORK: np.dtype[Any]

@final
class Judge:
    def __init__(
        self,
        cells: NDArray[np.uint8],
        digests: Words,
        ranks: Words,
        tolerance: float,
        discount: float,
        rerolls: Any,
    ) -> None: ...
    def turn(
        self, rules: PlainRules, number: int
    ) -> list[tuple[Any, float, list[Any], list[float], int]]: ...
    def keeps(self, throws_left: int) -> Floats: ...

def as_moves(given: list[Any], kind: type[_T]) -> list[_T]: ...
def best_labelled(
    moves: list[Any], worths: list[float], best: int, go: object, stop: object
) -> tuple[int, int] | None: ...
def choice_of(
    policy: Callable[..., Any], position: Any, roll: Any, moves: list[Any]
) -> int | list[float]: ...

@final
class Played(Rules):
    numbering: Packed
    has_passed: bool
    def __init__(
        self,
        quick: Rules,
        plain: PlainRules,
        judge: Judge | None,
        policies: list[Any],
        kind: type,
        starts: list[int],
    ) -> None: ...
    def slips(self) -> NDArray[Any]: ...
    def forks(self) -> NDArray[Any]: ...
