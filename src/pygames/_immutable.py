"""Closes the one way to change a frozen dataclass, whose checked fields the kernels trust."""

from functools import wraps
from typing import Any, TypeVar

from pygames.errors import BadTypeError

ClassT = TypeVar("ClassT", bound=type[Any])


def made_once(cls: ClassT) -> ClassT:
    """Refuse a second call of `__init__`."""
    initialise, first_field = cls.__init__, next(iter(cls.__dataclass_fields__))

    @wraps(initialise)
    def once(self: object, *args: object, **kwargs: object) -> None:
        if first_field in vars(self):
            raise BadTypeError(f"a {cls.__name__} cannot be changed by __init__: make a new one")
        initialise(self, *args, **kwargs)

    cls.__init__ = once
    return cls
