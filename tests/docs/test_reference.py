"""The reference is generated from the help texts and the docstrings."""

import inspect
import re
from collections import Counter

import pytest
from docstring_parser import parse_from_object
from manual import DOCS, PAGES, REWRITING, read

import wordtide
from wordtide import Document, Result, Study, errors
from wordtide.cli import app
from wordtide.present.rows import Row

MARK = (
    "<!-- The rest is generated from the code: WORDTIDE_REWRITE=1 pytest tests/docs/test_reference.py -->\n"
)
COMBINED = {"analyse": ("add", "train")}
SHARED_BY = 5
FUNCTIONS = (
    "collect.collect",
    "explorer.serve",
    "explorer.create_app",
    "study.controls.evaluate_semeval",
    "study.senses.evaluate_dwug",
    "study.papers.evaluate_similarity",
    "study.papers.evaluate_analogy",
)


def commands(parent=app, before=""):
    """Each command's full name, its heading in the help, and its app."""
    for name in parent:
        if name.startswith("-"):
            continue
        if parent[name].default_command:
            yield before + name, (parent if before else parent[name]).group[0].name, parent[name]
        else:
            yield from commands(parent[name], f"{name} ")


def arguments_of(command):
    return [each for each in command.assemble_argument_collection(parse_docstring=True) if each.show]


def cell(text):
    return re.sub(r"([|*])", r"\\\1", " ".join(text.split()))


def label(argument):
    return argument.name.lstrip("-").upper()


def described(argument):
    """An argument's names and its help."""
    names = [name for name in argument.names if not name.startswith("--empty-")]
    if argument.field_info.kind is argument.field_info.POSITIONAL_OR_KEYWORD:
        names.insert(0, label(argument))
    choices = argument.get_choices()
    listed = f" One of: {', '.join(f'`{choice}`' for choice in choices)}." if choices else ""
    return ", ".join(f"`{name}`" for name in names), cell(argument.parameter.help) + listed


def table(heading, rows):
    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *(f"| {a} | {b} |" for a, b in rows)])


def usage(name, command):
    words = ["wordtide", name]
    for argument in arguments_of(command):
        field = argument.field_info
        if field.kind is field.VAR_POSITIONAL:
            words.append(f"{label(argument)}...")
        elif field.kind is not field.KEYWORD_ONLY:
            words.append(label(argument) if argument.required else f"[{label(argument)}]")
        elif argument.required:
            words.append(f"{argument.name} ...")
    return " ".join(words)


def command_reference():
    found = list(commands())
    rows = {name: [*map(described, arguments_of(command))] for name, _, command in found}
    counts = Counter(row for own in rows.values() for row in own)
    shared = [row for row, count in counts.items() if count >= SHARED_BY]
    headings = {heading: [name for name, own, _ in found if own == heading] for _, heading, _ in found}
    yield "## Commands"
    yield "\n".join(
        f"- **{heading}:** " + ", ".join(f"[{name}](#{name.replace(' ', '-')})" for name in names)
        for heading, names in headings.items()
    )
    yield "## Shared options"
    yield table("Option", shared)
    for name, _, command in found:
        elsewhere = [row for part in COMBINED.get(name, ()) for row in rows[part]]
        yield f"## {name}"
        yield f"`{usage(name, command)}`"
        yield inspect.getdoc(command.default_command).partition("Parameters\n")[0].strip()
        if own := [row for row in rows[name] if row not in shared + elsewhere]:
            yield table("Option", own)
        if elsewhere:
            yield f"It takes the options of {' and '.join(f'[{part}](#{part})' for part in COMBINED[name])}."
        elif also := [row[0].split(",")[0] for row in rows[name] if row in shared]:
            yield f"[Shared options](#shared-options): {', '.join(also)}."


def call(name, thing):
    """How it is called, without annotations."""
    if isinstance(thing, property):
        return name
    given = inspect.signature(thing).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return f"{name}{inspect.Signature(bare)}"


def entry(name, thing):
    prose, _, example = inspect.getdoc(thing).partition(">>> ")
    prose, _, parameters = prose.partition("Parameters\n----------\n")
    yield f"### {name}"
    yield f"`{call(name, thing)}`"
    yield prose.strip()
    if rows := re.findall(r"^(\S.*?) : (.*(?:\n .*)*)", parameters, re.MULTILINE):
        yield table(
            "Parameter",
            [("`" + a.replace(", ", "`, `") + "`", cell(b).replace(r"`\*`", "`*`")) for a, b in rows],
        )
    if example:
        yield f"```python\n{example.replace('>>> ', '')}\n```"


def members(owner):
    for name, member in inspect.getmembers(owner):
        if not name.startswith("_") and name not in ("inquiry", "cache"):
            yield from entry(f"{owner.__name__.lower()}.{name}", member)


def python_reference():
    yield "## The study"
    yield from entry("Study", Study)
    yield from members(Study)
    yield "## Results"
    yield from members(Result)
    yield "## Documents"
    yield "`wordtide.Document` is one text for `add`, with what is known about it. Give its fields as keywords."
    fields = parse_from_object(Document).params
    yield table("Field", [(f"`{field.arg_name}`", cell(field.description)) for field in fields])
    yield "## Functions"
    for path in FUNCTIONS:
        function = wordtide
        for name in path.split("."):
            function = getattr(function, name)
        yield from entry(f"wordtide.{path}", function)
    yield "## Errors"
    family = [
        errors.WordtideError,
        *(e for e in errors.WordtideError.__subclasses__() if e.__module__ == errors.__name__),
    ]
    yield table("In `wordtide.errors`", [(f"`{error.__name__}`", error.__doc__) for error in family])


@pytest.mark.parametrize(
    ("name", "parts"), [("reference.md", command_reference), ("python.md", python_reference)]
)
def test_the_reference_is_current(name, parts):
    page = DOCS / name
    current = read(page).partition(MARK)[0] + MARK + "\n" + "\n\n".join(parts()) + "\n"
    if REWRITING:
        page.write_text(current, encoding="utf-8")
    assert read(page) == current, "Run: WORDTIDE_REWRITE=1 pytest tests/docs/test_reference.py"


def test_every_option_has_help():
    shown = [(name, argument) for name, _, command in commands() for argument in arguments_of(command)]
    assert ("analyse", "--lemmas") in [(name, argument.name) for name, argument in shown]
    assert [(name, argument.name) for name, argument in shown if not argument.parameter.help] == []


def test_every_typed_column_is_documented():
    manual = "".join(map(read, PAGES))
    columns = {column for row in Row.__subclasses__() for column in inspect.get_annotations(row)}
    assert "log_dice" in columns
    assert [column for column in sorted(columns) if f"`{column}`" not in manual] == []
