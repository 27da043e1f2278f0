import ast
import inspect

import pygames
from tests import public
from tests.support import DATA, ROOT

SOURCE = ROOT / "src" / "pygames"
GAMES = set(pygames.__all__)
MAY_IMPORT = {
    "__main__": {"cli"},
    "__init__": GAMES,
    "cli": {"plots", *GAMES},
    "plots": GAMES,
    "chopsticks": {"graph"},
    "sicherman": {"dice"},
}


def test_nothing_public_has_gone_or_changed():
    assert set((DATA / "api.txt").read_text().splitlines()) - set(public.lines()) == set()


def test_everything_public_is_recorded():
    """Whatever is added is kept for good: python -m tests.public > tests/data/api.txt"""
    assert set(public.lines()) - set((DATA / "api.txt").read_text().splitlines()) == set()


def test_every_public_name_has_a_docstring():
    def lacks_one(value):
        text = inspect.getdoc(value) or ""
        return not text or text.startswith(f"{getattr(value, '__name__', '')}(")  # a dataclass's

    documented = (inspect.isclass, inspect.isroutine, inspect.isdatadescriptor)
    assert not [
        name
        for name, value in public.names()
        if any(kind(value) for kind in documented) and lacks_one(value)
    ]


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                dotted = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                if dotted[0] == "pygames":
                    yield from dotted[1:2]


def test_imports_run_one_way():
    for path in SOURCE.rglob("*.py"):
        home = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        others = {part for part in imported_parts(path) if not part.startswith("_")} - {home}
        assert others - {"errors", "files", "vector_path"} <= MAY_IMPORT.get(home, set()), path
