from typing import Any, final

from pygames._arrays import Floats, Ints, Words
from pygames._core.graph.chance_rules import Rules

@final
class Column:
    def __init__(self, dtype: Any, width: int = 0) -> None: ...

@final
class Listing:
    def __init__(self, *args: object, **kwargs: object) -> None: ...

@final
class Search:
    expanded: int
    found: int
    stored_bytes: int
    def __init__(self, rules: Rules, start: int) -> None: ...
    def numbering(self) -> tuple[Ints, Words]: ...
    def take(self) -> tuple[Words, Words, Words, Floats, Floats]: ...
    def advance(self, count: int, most: int) -> bool: ...
