"""JSON: names to faces, a list of dice, or records with a name and faces."""

import json
import re
from typing import Any

from pygames._checks import shown
from pygames.dice._die import Die
from pygames.dice._notation import number, parse_faces, split_name
from pygames.errors import BadValueError, InputError

_FACE_KEYS = ("faces", "values", "sides")
_SET_KEYS = ("dice", "dices")


class _Object(list[tuple[str, Any]]):
    """Keeps every pair, where a dict would silently drop a repeated name."""

    def find(self, keys: tuple[str, ...]) -> Any:
        values = {key.strip().lower(): value for key, value in self}
        return next((values[key] for key in keys if values.get(key) is not None), None)

    def lists_besides(self, used: Any) -> list[str]:
        return [key for key, value in self if isinstance(value, list) and value is not used]


class _Number(str):
    """A number as it was written, so that it is read exactly."""


def _die(value: Any, name: str | None, place: int, notes: list[str]) -> Die:
    where = f"die {place if name is None else shown(name)}"
    if isinstance(value, _Object):
        label = value.find(("name", "label", "die", "id"))
        if (faces := value.find(_FACE_KEYS)) is None and len(value) == 1:
            label, faces = value[0]
        notes += [f"passed over {shown(key)} in {where}" for key in value.lists_besides(faces)]
        return _die(faces, name if label is None else str(label), place, notes)
    if type(value) is str:
        label, text = split_name(value)
        try:
            return Die(parse_faces(text), name or label)
        except InputError as error:
            raise BadValueError(f"{where}, {error}") from None
    if not isinstance(value, list) or not value:
        raise BadValueError(f"{where} needs a list of faces, not {shown(value)}")
    numbers = [number(face) if isinstance(face, str) else None for face in value]
    if None in numbers:
        cell = numbers.index(None)
        raise BadValueError(f"{where}, cell {cell + 1}: {shown(value[cell])} is not a number")
    return Die(numbers, name)


def _dice(document: Any, notes: list[str]) -> list[Die]:
    if isinstance(document, _Object):
        if isinstance(inner := document.find(_SET_KEYS), list) and not _is_faces(inner):
            dice, names = _dice(inner, notes), document.find(("names",))
            if isinstance(names, list) and len(names) == len(dice):  # as `analyse --json` prints
                return [Die(die, str(name)) for die, name in zip(dice, names, strict=True)]
            notes += [f"passed over {shown(key)}" for key in document.lists_besides(inner)]
            return dice
        if isinstance(document.find(("faces",)), list):
            return [_die(document, None, 1, notes)]
        cycles = document.find(("cycles",))  # as `search --json` prints
        if len(document) == 1 and isinstance(cycles, list) and not _is_faces(cycles):
            if len(cycles) > 1:
                notes.append(f"passed over all but the first of its {len(cycles):,} cycles")
            return _dice(cycles[0], notes) if cycles and isinstance(cycles[0], list) else []
        return [_die(value, name, place, notes) for place, (name, value) in enumerate(document, 1)]
    if _is_faces(document):
        return [_die(document, None, 1, notes)]
    return [_die(value, None, place, notes) for place, value in enumerate(document, 1)]


def _is_faces(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, _Number) for value in values)


def read(text: str, named_json: bool, notes: list[str]) -> list[Die] | None:
    """None, if the text is of some other kind."""
    text = re.sub(r"(?m)^[ \t]*(```|//|#).*", "", text)
    if not (named_json or text.lstrip().startswith(("[", "{"))):
        return None
    decoder = json.JSONDecoder(
        object_pairs_hook=_Object, parse_int=_Number, parse_float=_Number, parse_constant=str
    )
    dice, rest = [], text.lstrip()
    try:
        while rest:  # one document, or one a line
            document, end = decoder.raw_decode(text, len(text) - len(rest))
            if not isinstance(document, list):
                return None
            dice += _dice(document, notes)
            rest = text[end:].lstrip()
    except (json.JSONDecodeError, RecursionError) as error:
        if named_json or re.match(r'\s*(\{\s*"|\[\s*[\[{])', text):
            raise BadValueError(f"its JSON is broken: {error}") from None
        return None  # such as [01, 08, 11] on each line
    return dice
