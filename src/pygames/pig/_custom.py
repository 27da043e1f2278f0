"""A policy that a user writes as a Python function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pygames.pig._game import Game
from pygames.pig._policies import KernelPolicy, Policy

if TYPE_CHECKING:
    from pygames._core.pig.user_policy import CompiledFunction


@dataclass(frozen=True)
class Custom(Policy):
    """Rolls while `function(rolls, turn_total, score, opponent)` is true.

    Numba compiles the function, with bounds checks, and each call that takes the policy sees the
    function's globals as they are then. Its answer must depend on nothing else.

    Parameters
    ----------
    function : callable
        Takes four ints, and may use numbers, tuples, NumPy arrays and ``@numba.njit`` helpers.

    Raises
    ------
    ValueError
        If it draws random numbers. A call in which it raises gives the state.
    TypeError
        If Numba cannot compile it, or it returns other than True or False.

    Examples
    --------
    >>> Custom(lambda rolls, total, score, opponent: total < 25).rolls_again(4, 24)
    True
    """

    function: Callable[[int, int, int, int], bool]

    def __post_init__(self) -> None:
        self._compiled()

    def _compiled(self) -> "CompiledFunction":
        from pygames._core.pig.user_policy import compiled

        return compiled(self.function)

    def _decide(self, rolls: int, turn_total: int, score: int, opponent: int) -> bool:
        return self._compiled()(rolls, turn_total, score, opponent)

    def _for_kernels(self, game: Game) -> KernelPolicy:
        function = self._compiled()
        return KernelPolicy(function.sees, function=function)

    def __reduce__(self) -> tuple[Callable[[bytes], "Custom"], tuple[bytes]]:
        import cloudpickle  # which, unlike pickle, takes lambdas and closures

        return _unpickled, (cloudpickle.dumps(self.function),)


def _unpickled(function: bytes) -> Custom:
    import cloudpickle

    return Custom(cloudpickle.loads(function))
