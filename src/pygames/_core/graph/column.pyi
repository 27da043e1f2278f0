from typing import Any

from typing_extensions import disjoint_base

@disjoint_base
class Column:
    def __init__(self, dtype: Any, width: int = 0, room: int = 0) -> None: ...
