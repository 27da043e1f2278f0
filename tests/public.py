"""All that users may rely on: names, signatures and the command's flags, a line each."""

import dataclasses
import inspect
from enum import Enum
from importlib import import_module

import typer

import pygames
from pygames.cli import application

MODULES = [*pygames.__all__, "errors", "files", "plots"]


def names():
    """(dotted name, object) for each exported name and each public member of a class."""
    yield "vector_path", pygames.vector_path
    for home in MODULES:
        module = import_module(f"pygames.{home}")
        for name in module.__all__:
            yield f"{home}.{name}", (value := getattr(module, name))
            for member in dir(value) if inspect.isclass(value) else ():
                owner = next((kind for kind in value.__mro__ if member in vars(kind)), object)
                if not member.startswith("_") and owner.__module__.startswith("pygames"):
                    yield f"{home}.{name}.{member}", getattr(value, member)


def _parameters(name, function):
    place = 0
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name != "self" and not parameter.name.startswith("_"):
            where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else (place := place + 1)
            default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
            yield f"{name}({where}: {parameter.name}{default})"


def _flags(command, path):
    yield path
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            yield f"{path} <{parameter.name}>"
        else:
            yield from (f"{path} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _flags(inner, f"{path} {name}")


def lines():
    found = set(_flags(typer.main.get_command(application()), "pygames"))
    for name, value in names():
        found.add(name)
        if inspect.isclass(value) and issubclass(value, Enum):
            found.update(f"{name}.{member.name} = {member.value}" for member in value)
        elif inspect.isclass(value) and issubclass(value, Exception):
            bases = (base for base in value.__mro__[1:] if issubclass(base, Exception))
            found.update(f"{name} is a {base.__name__}" for base in bases)
        elif callable(value):
            found.update(_parameters(name, value))
        if dataclasses.is_dataclass(value):
            fields = (field.name for field in dataclasses.fields(value))
            found.update(f"{name}.{field}" for field in fields if not field.startswith("_"))
    return sorted(found)


if __name__ == "__main__":
    print(*lines(), sep="\n")
