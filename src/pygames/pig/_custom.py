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
    function's globals as they are then. Its answer must depend on nothing else. The call
    also runs it as plain Python on a sample of the game's states, since compiled ints have 64 bits.

    Parameters
    ----------
    function : callable
        Takes four ints, and may use numbers, tuples, NumPy arrays and ``@numba.njit`` helpers.

    Raises
    ------
    ValueError
        If it draws random numbers. A call in which it raises, or answers otherwise than in plain
        Python, gives the state.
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
        from pygames._core.pig.user_policy import CompiledFunction

        return CompiledFunction(self.function)

    def _in_words(self) -> str:
        return f"Roll while {self.function.__name__}(rolls, turn_total, score, opponent) is true."

    def _decide(self, rolls: int, turn_total: int, score: int, opponent: int) -> bool:
        function = self._compiled()
        function.verify_state(rolls, turn_total, score, opponent)
        return function(rolls, turn_total, score, opponent)

    def _for_kernels(self, game: Game, alone: bool = False) -> KernelPolicy:
        function = self._compiled()
        function.verify_game(game.target, tuple(row.points for row in game._table.scoring), alone)
        return KernelPolicy(function.sees, function=function)

    def _for_solitaire(self, game: Game) -> KernelPolicy:
        return self._for_kernels(game, alone=True)

    def __reduce__(self) -> tuple[Callable[[bytes], "Custom"], tuple[bytes]]:
        import cloudpickle  # which, unlike pickle, takes lambdas and closures

        return _unpickled, (cloudpickle.dumps(self.function),)


def _unpickled(function: bytes) -> Custom:
    import cloudpickle

    return Custom(cloudpickle.loads(function))
