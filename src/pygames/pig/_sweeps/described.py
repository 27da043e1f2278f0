"""A function objective or an opponent, and the text that stands for it in a results file."""

from dataclasses import dataclass, field
from typing import Any

from pygames.errors import BadTypeError
from pygames.pig._custom import Custom
from pygames.pig._game import DEFAULT_FEATURES
from pygames.pig._policies import HoldAt, KeepPaceEndRace, Perceptron, Policy, RollTimes
from pygames.pig._solved import SolvedPolicy
from pygames.pig._sweeps.cell import FUNCTION
from pygames.pig._sweeps.fingerprint import fingerprint

LONGEST_NAME = 40


@dataclass(frozen=True)
class Described:
    """Two are equal if their texts are."""

    text: str
    thing: Any = field(compare=False)
    digest: str | None = field(default=None, compare=False)  # none where the text says it all
    file_name: str | None = field(default=None, compare=False)

    @classmethod
    def of(cls, thing: Any, file_name: str | None = None) -> "Described":
        if not file_name and (words := _in_command_words(thing)):
            return cls(words, thing)
        name = f"file {_printable(file_name)}" if file_name else _name(thing)
        try:
            digest = fingerprint(thing)
        except BadTypeError as error:
            raise BadTypeError(f"a sweep cannot tell {name} from others, since {error}") from None
        return cls(f"{name} #{digest}", thing, digest, file_name)


def _in_command_words(thing: object) -> str | None:
    if type(thing) is HoldAt:
        return f"hold:{thing.total}"
    if type(thing) is RollTimes:
        return f"roll:{thing.count}"
    if type(thing) is KeepPaceEndRace:
        return "keep-pace" + f" to {thing.end_race}" * (thing != KeepPaceEndRace())
    if type(thing) is Perceptron and (thing.features, thing.weights.ndim) == (DEFAULT_FEATURES, 1):
        numbers = (repr(weight + 0.0).removesuffix(".0") for weight in thing.weights.tolist())
        return f"weights:{','.join(numbers)}"
    return None


def _name(thing: object) -> str:
    if isinstance(thing, SolvedPolicy):
        return thing.aim
    if isinstance(thing, Custom):
        return f"custom {_name(thing.function).removeprefix(FUNCTION)}"
    if isinstance(thing, Policy):
        return "perceptron" if isinstance(thing, Perceptron) else "policy"
    return FUNCTION + _printable(getattr(thing, "__name__", type(thing).__name__))


def _printable(name: object) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in str(name)[:LONGEST_NAME])
