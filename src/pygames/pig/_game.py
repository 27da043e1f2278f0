"""The rules of Pig, and what a policy may see of a game."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygames._checks import items, one_of, shown, whole
from pygames.errors import BadValueError

MAX_TARGET = 10_000
MAX_SIDES = 1_000
MAX_POINTS = 10**9

FEATURES = ("rolls", "turn_total", "score", "opponent")
DEFAULT_FEATURES = ("rolls", "turn_total")


@dataclass(frozen=True, init=False)
class Game:
    """Pig to `target` points, with a die whose equally likely `faces` score; 0 busts.

    A turn starts with a roll. A bust loses the turn total, and reaching the target wins at
    once. After any other roll the policy rolls again or holds, which banks the turn total.
    """

    target: int
    faces: tuple[int, ...]

    def __init__(self, target: int = 100, faces: Sequence[int] = (0, 2, 3, 4, 5, 6)) -> None:
        points = tuple(
            whole("each of faces", face, 0, MAX_POINTS) for face in items("faces", faces, MAX_SIDES)
        )
        if not any(points):
            raise BadValueError(f"faces {shown(points)} always bust: at least one must be above 0")
        object.__setattr__(self, "target", whole("target", target, 1, MAX_TARGET))
        object.__setattr__(self, "faces", points)


STANDARD_GAME = Game()


def checked_features(features: object) -> tuple[str, ...]:
    names = tuple(
        one_of("each of features", name, FEATURES) for name in items("features", features, 100)
    )
    if len(set(names)) < len(names):
        raise BadValueError(f"features must not repeat a name, as {names} does")
    return names


def feature_codes(features: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(FEATURES.index(name) for name in features)
