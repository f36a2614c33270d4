"""Bringing a newer lesson into a learner's copy of it, with all of their work in its place."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path

from tokenlab.course.handouts import (
    Cell,
    Handout,
    closest,
    fingerprint,
    handout_of,
    read_notebook,
    recorded,
)
from tokenlab.course.runnable import (
    able_to_run,
    as_text,
    checked_in,
    choices_in,
    code_cell,
    names_in,
)
from tokenlab.support.files import write_atomically

KEPT = ".before-update"
HEADING = {
    "cell_type": "markdown",
    "id": "your-earlier-work",
    "metadata": {},
    "source": "## Your work from an earlier version\n\n"
    "The lesson has changed, and the places where these cells stood are gone.",
}
ALIKE = 0.6  # the share of its words that a reworded cell keeps


def updated(copy: Path, lesson: Path) -> bytes | None:
    """Today's lesson with the learner's work in it, or None if their copy is not out of date."""
    theirs, ours, today = read_notebook(copy), read_notebook(lesson), handout_of(lesson)
    old = [cell for cell in theirs["cells"] if cell["source"].strip()]
    base = closest(old, [*(v for v in recorded() if v.lesson == lesson.stem), today])
    is_todays = base.fingerprints == today.fingerprints
    if is_todays and len(today.fingerprints & set(map(fingerprint, old))) > len(today.cells) / 2:
        return None
    cells = _merged(old, base, ours["cells"])
    if list(map(fingerprint, cells)) == list(map(fingerprint, old)):
        return None
    notebook = ours | {"cells": cells, "metadata": ours["metadata"] | theirs["metadata"]}
    return json.dumps(notebook, indent=1).encode() + b"\n"


def replace_copy(copy: Path, notebook: bytes) -> Path:
    """Keep the old file first, and never over another. Return its new name."""
    data = copy.read_bytes()
    paths = (copy.with_stem(f"{copy.stem}{KEPT}{f'-{n}' * (n > 1)}") for n in count(1))
    kept = next(path for path in paths if not path.exists() or path.read_bytes() == data)
    write_atomically(kept, data)
    shutil.copymode(copy, kept)
    write_atomically(copy, notebook)
    return kept


def _merged(old: list[Cell], base: Handout, new: list[Cell]) -> list[Cell]:
    """Cells are known by their numbers: `i` in the old copy, and `k` in the new lesson."""
    own = _own_cells(old, base)
    twins = _twins(old, base, new, own)
    places = defaultdict[int | None, list[int]](list)
    for i in sorted(own | twins.keys()):
        places[twins[i] if i in twins else _place(i, old, base, own, twins)].append(i)

    merged: list[tuple[Cell, int | None]] = []  # with its old number, if it is the learner's
    checked = {name for i in own for name in checked_in(old[i])}
    for k, cell in enumerate(new):
        unchecked = set[str]()
        for i in places[k]:
            if i not in twins:
                merged.append((old[i], i))
            elif fingerprint(old[i]) == fingerprint(cell):
                merged.append((_with_their_results(cell, old[i]), None))
            elif i not in own:
                merged.append((cell, None))
            elif _stands_for(old[i], cell, base):
                merged.append((old[i] | {"id": cell["id"]}, i))
                unchecked = checked_in(cell) - checked
            elif _learners_names(old[i]) or cell["cell_type"] != "code":  # both have changed it
                merged += [(_with_their_choices(cell, old[i]), None), (old[i], i)]
            else:  # theirs goes first, since the rest of the lesson builds on ours
                merged += [(_harmless(old[i], cell, new[:k]), i), (cell, None)]
        merged += [(code_cell(f'check("{name}", my_{name})'), None) for name in unchecked]
        if not places[k]:
            merged.append((cell, None))
    merged.append((HEADING, None))
    movable = []
    for i in (i for i in places[None] if old[i]["source"] != HEADING["source"]):
        if old[i]["id"] in base.ids and old[i]["cell_type"] == "code" and not checked_in(old[i]):
            merged.append((as_text(old[i], "its part of the lesson is gone"), i))
        else:
            merged.append((old[i], i))
            movable.append(i)
    cells = able_to_run(merged, old, movable)
    return _with_unique_ids(cells[:-1] if cells[-1] is HEADING else cells)


def _own_cells(old: list[Cell], base: Handout) -> set[int]:
    """Those that the learner added or edited. A second copy of a lesson's cell is theirs too."""
    own, unseen = set(), [cell.partition(":")[2] for cell in base.cells]
    for i in sorted(range(len(old)), key=lambda i: old[i]["id"] not in base.ids):
        if fingerprint(old[i]) in unseen:
            unseen.remove(fingerprint(old[i]))
        else:
            own.add(i)
    return own


def _twins(old: list[Cell], base: Handout, new: list[Cell], own: set[int]) -> dict[int, int]:
    """For each old cell that lives on in the new lesson, however reworded, its number there."""
    likenesses: list[Callable[[Cell, Cell], float]] = [
        lambda a, b: a["source"].strip() == b["source"].strip(),
        lambda a, b: a["id"] == b["id"] and _learners_names(a) == _learners_names(b),
        lambda a, b: len(_learners_names(a) & _learners_names(b)),
        _shared_words,
    ]
    added = {i for i in own if old[i]["id"] not in base.ids}
    twins: dict[int, int] = {}
    free = set(range(len(new)))
    for claimants in set(range(len(old))) - added, added:
        for likeness in likenesses:
            for i in sorted(claimants - twins.keys()):
                kind = [k for k in sorted(free) if new[k]["cell_type"] == old[i]["cell_type"]]
                scores = {k: score for k in kind if (score := likeness(old[i], new[k]))}
                if scores:
                    twins[i] = max(scores, key=scores.__getitem__)
                    free.remove(twins[i])
    return twins


def _learners_names(cell: Cell) -> set[str]:
    """An answer is a function named my_..., and a choice in the capstone is such a variable."""
    defined = re.findall(r"(?m)^(?:def\s+)?my_(\w+)\s*[(=]", cell["source"])
    return {*defined, *checked_in(cell)} if cell["cell_type"] == "code" else set()


def _shared_words(a: Cell, b: Cell) -> float:
    if _learners_names(a) or _learners_names(b):  # all exercises start out alike
        return 0
    words = SequenceMatcher(None, re.findall(r"\w+", a["source"]), re.findall(r"\w+", b["source"]))
    return words.ratio() if words.quick_ratio() > ALIKE and words.ratio() > ALIKE else 0


def _place(
    i: int, old: list[Cell], base: Handout, own: set[int], twins: dict[int, int]
) -> int | None:
    """An added cell keeps to the one above it, or else the one below it, or else its exercise."""
    if any(cell["id"] == HEADING["id"] for cell in old[: i + 1]):
        return None
    is_added = old[i]["id"] not in base.ids
    for neighbours in [range(i, -1, -1), range(i, len(old))] if is_added else []:
        if (nearest := next((j for j in neighbours if j in twins or j not in own), -1)) in twins:
            return twins[nearest]
    names = _learners_names(old[i])
    return next((k for j, k in twins.items() if names & _learners_names(old[j])), None)


def _stands_for(theirs: Cell, ours: Cell, base: Handout) -> bool:
    """Whether our cell has nothing new, or is only the stub of the exercise that they answered."""
    is_answered = bool(checked_in(ours)) and names_in(ours).defined <= names_in(theirs).defined
    return is_answered or fingerprint(ours) in base.fingerprints


def _harmless(theirs: Cell, ours: Cell, above: list[Cell]) -> Cell:
    changed = names_in(theirs).defined - names_in(ours).defined
    clashes = sorted(name for cell in above for name in names_in(cell).defined & changed)
    return as_text(theirs, f"it would replace the lesson's {clashes[0]}") if clashes else theirs


def _with_their_choices(ours: Cell, theirs: Cell) -> Cell:
    source, chosen = ours["source"], choices_in(theirs)
    for name, default in choices_in(ours).items():
        source = source.replace(default, chosen.get(name, default))
    return ours | {"source": source}


def _with_their_results(ours: Cell, theirs: Cell) -> Cell:
    results = ["outputs", "execution_count"] if theirs.get("outputs") else []
    metadata = ours["metadata"] | theirs["metadata"]
    return ours | {key: theirs.get(key) for key in results} | {"metadata": metadata}


def _with_unique_ids(cells: list[Cell]) -> list[Cell]:
    taken, seen = {cell["id"] for cell in cells}, {""}
    spare = (id for n in count(1) if (id := f"yours-{n}") not in taken)
    unique = []
    for cell in cells:
        unique.append(cell | {"id": next(spare)} if cell["id"] in seen else cell)
        seen.add(cell["id"])
    return unique
