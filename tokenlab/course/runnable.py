"""Keeping Run All whole when a learner's code is carried into a lesson that has changed."""

import ast
import re
import symtable
from typing import NamedTuple

from tokenlab.course.handouts import Cell, recorded
from tokenlab.course.practice import collected

MAY_FAIL = "raises-exception"  # Jupyter's tag for a cell whose error does not stop Run All
BROUGHT = "# Your code below uses this, from an earlier version of the lesson.\n{}"
NOT_RUN = "# Not run (a Raw cell): {}.\n{}"


class Names(NamedTuple):
    defined: set[str]
    used: set[str]


def able_to_run(
    merged: list[tuple[Cell, int | None]], old: list[Cell], movable: list[int]
) -> list[Cell]:
    """Put above each of the learner's cells what it needs, or else set it aside as text.

    Their cells come with their numbers in `old`. The `movable` ones have no place of their own.
    """
    cells, defined, done = list[Cell](), set[str](), set[int | None]()
    old_names = list(map(names_in, old))
    dropped = {name for v in recorded() for name in v.exercises} - {*collected("EXERCISES")}

    def add(cell: Cell, i: int | None) -> None:
        if i is not None and cell["cell_type"] == "code":
            lacking = [name for name in sorted(names_in(cell).used) if not supply(name, i)]
            asked = re.findall(r"""\b(?:check|hint|solution)\(\s*["'](\w+)""", cell["source"])
            gone = [f"the exercise {name}" for name in sorted(dropped & {*asked})]
            if gone or (lacking and not checked_in(cell)):
                cell = as_text(cell, f"the lesson no longer has {(gone or lacking)[0]}")
            else:
                tags = list(dict.fromkeys([*cell["metadata"].get("tags", []), MAY_FAIL]))
                cell = code_cell("") | cell | {"metadata": cell["metadata"] | {"tags": tags}}
        cells.append(cell)
        defined.update(names_in(cell).defined)

    def supply(name: str, i: int) -> bool:
        """Whether the name is there for cell `i`, if it was there before."""
        j = max((j for j in range(i) if name in old_names[j].defined), default=None)
        if name in defined or j is None:
            return True
        if j in movable and j not in done:
            done.add(j)
            add(old[j], j)
        elif definition := _definition(name, old[j]):
            add(code_cell(BROUGHT.format(definition)), j)
        return name in defined

    for cell, i in merged:
        if i is None or i not in done:
            done.add(i)
            add(cell, i)
    return cells


def code_cell(source: str) -> Cell:
    blank: Cell = {"id": "", "metadata": {}, "outputs": [], "execution_count": None}
    return {"cell_type": "code", "source": source, **blank}


def as_text(cell: Cell, why: str) -> Cell:
    source = NOT_RUN.format(why, cell["source"])
    return {"cell_type": "raw", "id": cell["id"], "metadata": cell["metadata"], "source": source}


def checked_in(cell: Cell) -> set[str]:
    """The exercises that a cell checks."""
    return {*re.findall(r"""(?m)^[^#\n]*\bcheck\(\s*["'](\w+)["']""", _python(cell))}


def choices_in(cell: Cell) -> dict[str, str]:
    """Each statement that sets a variable named my_..., by that name."""
    steps = ast.parse(_python(cell)).body if names_in(cell).defined else []
    sources = (ast.get_source_segment(_python(cell), step) or "" for step in steps)
    return {found[1]: source for source in sources if (found := re.match(r"(my_\w+) *=", source))}


def names_in(cell: Cell) -> Names:
    """The global names that a cell defines, and those that it needs from others."""
    try:
        tables = [top := symtable.symtable(_python(cell), "cell", "exec")]
    except (SyntaxError, ValueError):  # unfinished
        return Names(set(), set())
    for table in tables:
        tables += table.get_children()
    used = {s.get_name() for table in tables for s in table.get_symbols() if s.is_global()}
    defined = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    return Names(defined, used - defined)


def _python(cell: Cell) -> str:
    """Its code, less IPython's own lines."""
    is_code = cell["cell_type"] == "code"
    return re.sub(r"(?m)^[%!].*", "", cell["source"]) if is_code else ""


def _definition(name: str, cell: Cell) -> str:
    """The import or function that gives the name. A variable's value may need the whole lesson."""
    for step in reversed(ast.parse(source := _python(cell)).body):
        if isinstance(step, ast.FunctionDef) and step.name == name:
            return ast.get_source_segment(source, step) or ""
        if isinstance(step, ast.Import | ast.ImportFrom):
            step.names = [a for a in step.names if (a.asname or a.name.split(".")[0]) == name]
            if step.names:
                return ast.unparse(step)
    return ""
