from typing import final

from pygames._arrays import Floats, Words
from pygames._core.graph.rules import Rules

@final
class Listing:
    def __init__(self, room: int = 0) -> None: ...

@final
class Search:
    expanded: int
    stored_bytes: int
    def __init__(self, rules: Rules) -> None: ...
    def digests(self) -> Words: ...
    def take(self) -> tuple[Words, Words, Words, Floats, Floats]: ...
    def advance(self, count: int, most: int) -> bool: ...
