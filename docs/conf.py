"""The site that `make docs` builds.

Its source is the whole repository, so a link between files means the same here as on a code host.
What only Sphinx understands is added to the pages as they are read.
"""

import inspect
import re
import sys
from pathlib import Path

import typer
from sphinx.util import logging

import pygames
from pygames.cli import application

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests import public

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*ROOT.glob("docs/**/*.md"), ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]
# A linked file of these kinds is shown as a page. Any other is a download.
CODE = {".py": "python", ".pyx": "cython", ".pxd": "cython", ".toml": "toml"}
LINKED = {
    (page.parent / link).resolve()
    for page in PAGES
    for link in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    if Path(link).suffix in CODE
}

project, release = "pygames", pygames.__version__
extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc", "sphinx_copybutton"]

root_doc = "docs/index"
source_suffix = dict.fromkeys([".md", *CODE], "markdown")
include_patterns = [path.relative_to(ROOT).as_posix() for path in (*PAGES, *LINKED)]
exclude_patterns = [".*", "build"]  # not to be walked
myst_heading_anchors = 4
smartquotes = False

default_role = "py:obj"
add_module_names = False
toc_object_entries_show_parents = "hide"
autodoc_default_options = {"members": True, "inherited-members": "BaseException, int, tuple"}
autodoc_typehints = "none"  # the docstrings give the types in words
numpydoc_show_class_members = False

html_theme, html_title = "furo", f"pygames {release}"
html_static_path, html_css_files = ["site.css"], ["site.css"]
html_copy_source = html_show_copyright = False
html_show_search_summary = False  # a browser will not fetch the pages from disk
copybutton_exclude = ".gp, .go"  # prompts and output


def sidebar(front_page):
    """A group for each section of the front page, with the pages that its table lists."""
    for section in front_page.split("\n## ")[1:]:
        if pages := re.findall(r"^\| \[(.+?)\]\((.+?)\.md\)", section, re.M):
            yield from ("```{toctree}", ":hidden:", f":caption: {section.splitlines()[0]}")
            yield from (f"{title} <{page}>" for title, page in pages)
            yield "```"


def helps(command, name="pygames", parent=None):
    """The `--help` of a command, and of each one under it."""
    context = command.context_class(command, parent, name, terminal_width=80)
    heading = "###" if parent and parent.parent else "##"
    yield from (f"{heading} {context.command_path}", "```text", command.get_help(context), "```")
    for name, inner in getattr(command, "commands", {}).items():
        yield from helps(inner, name, context)


def read_page(app, page, source):
    text = source[0].replace("\n\n```\n", "\n```\n")  # doctest needs that empty line
    path = Path(app.env.doc2path(page, base=False))
    if page == root_doc:
        text = "\n".join([text, *sidebar(text)])
    elif page == "docs/reference/commands":
        text = "\n".join([text, *helps(typer.main.get_command(application()))])
    elif path.suffix in CODE:
        header = f"---\norphan: true\nnosearch: true\n---\n# `{path}`"
        text = f"{header}\n````{CODE[path.suffix]}\n{source[0]}````"
    source[0] = text


def read_docstring(app, kind, name, value, options, lines):
    if kind == "module":
        members = {each: getattr(value, each) for each in value.__all__}
        lines += ["", ".. list-table::", ""]
        for each, member in members.items():
            if callable(member):
                lines += [f"   * - `{each}`", f"     - {inspect.getdoc(member).splitlines()[0]}"]
        for each, member in members.items():
            if not callable(member):
                lines += ["", f".. data:: {each}", f"   :value: {member!r}"]
        lines.append("")
    elif inspect.isfunction(value):  # a parameter is no link to a function of the same name
        for parameter in inspect.signature(value).parameters:
            lines[:] = [re.sub(f"(?<!`)`{parameter}`(?!`)", r"`\g<0>`", line) for line in lines]


def link_short_name(app, env, node, text):
    """Docstrings say `pig.Game` for `pygames.pig.Game`."""
    if node.get("refdomain") == "py" and "." in (name := node["reftarget"]):
        target = "obj", f"pygames.{name}", node, text
        return env.domains["py"].resolve_xref(env, node["refdoc"], app.builder, *target)
    return None


def check_reference(app, env):
    for name, value in public.names():
        is_field = name.count(".") == 2 and not (callable(value) or isinstance(value, property))
        if not is_field and f"pygames.{name}" not in env.domains["py"].objects:
            logging.getLogger(__name__).warning(f"the reference lacks pygames.{name}")


def setup(app):
    app.connect("source-read", read_page)
    app.connect("autodoc-process-docstring", read_docstring, priority=600)  # after numpydoc
    app.connect("missing-reference", link_short_name)
    app.connect("env-check-consistency", check_reference)
