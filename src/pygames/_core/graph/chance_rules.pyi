from collections.abc import Callable, Hashable
from typing import Any

from typing_extensions import disjoint_base

@disjoint_base
class Rules:
    has_points: bool
    def __init__(self, has_points: bool) -> None: ...

@disjoint_base
class CompiledRules(Rules):
    def __init__(
        self, address: int, has_points: bool, explain: Callable[[int], object]
    ) -> None: ...

@disjoint_base
class PlainRules(Rules):
    positions: list[Hashable]
    numbers: dict[Hashable, int]
    def __init__(self, start: Hashable, rolls: Any, moves: Any, outcome: Any) -> None: ...
    def list_moves(self, position: Hashable) -> int: ...
