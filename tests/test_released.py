"""What was released keeps working. The files in released/ are frozen: add to them, never edit."""

import inspect
import json
import pkgutil
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from lesson_runs import run_cells, text_of

from tokenlab import load
from tokenlab.course import handouts
from tokenlab.course.missing import NEEDS, SKIPPED, STORED
from tokenlab.released import MOVED
from tokenlab.sources.bundled import lessons
from tools.handouts import as_text
from tools.vocabularies import prepare

RELEASED = Path(__file__).parent / "released"
NAMES = [
    line.split()
    for line in (RELEASED / "names.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
]
ARGUMENTS, ENCODINGS, LESSONS = (
    json.loads((RELEASED / f"{name}.json").read_bytes())
    for name in ("arguments", "encodings", "lessons")
)


@pytest.mark.parametrize("line", NAMES, ids=lambda line: line[0])
def test_every_name_imports(line):
    module, *names = line
    found = {}
    exec(f"import {module}\nfrom {module} import {', '.join(names)}\nhere = {module}", found)
    assert all(found[name] is getattr(import_module(module), name) for name in names)
    assert found["here"] is import_module(module)


def test_every_argument_keeps_its_name_and_place():
    for name, released in ARGUMENTS.items():
        today = inspect.signature(pkgutil.resolve_name(name)).parameters
        assert [argument for argument in today if argument in released] == released, name
        for place, argument in enumerate(today.values()):
            if argument.name not in released:
                assert argument.default is not argument.empty, name
            elif argument.kind is argument.POSITIONAL_OR_KEYWORD:
                assert released[place] == argument.name, name


@pytest.mark.parametrize("kind", ENCODINGS)
def test_a_saved_file_gives_the_same_ids_and_saves_as_it_was(kind, tmp_path):
    path, then = RELEASED / "saved" / f"{kind}.json", ENCODINGS[kind]
    tok = load(path)
    assert (tok.name, tok.vocab_size) == (f"my {kind}", then["vocab_size"])
    assert tok.encode(then["text"]) == then["ids"]
    assert tok.encode(then["text"], special=True) == then["with_special"]
    assert tok.decode(then["with_special"]) == then["decoded"]
    assert [name for name in then["attributes"] if not hasattr(tok, name)] == []
    tok.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(path.read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize(
    "lesson",
    [pytest.param(name, marks=[pytest.mark.network] * (name[:2] in NEEDS)) for name in LESSONS],
)
def test_a_learners_copy_of_a_lesson_runs_clean(lesson, tmp_path):
    prepare([Path(lesson)])
    for source, outputs in zip(LESSONS[lesson], run_cells(tmp_path, *LESSONS[lesson]), strict=True):
        complaints = [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
        assert "Traceback" not in text_of(complaints), source
        assert "not available" not in text_of(complaints), source
        assert "Unexpected " not in str(outputs), source


@pytest.mark.slow
def test_a_learners_copy_of_lesson_12_keeps_its_results_offline(empty_cache, tmp_path):
    (sources,) = (cells for name, cells in LESSONS.items() if name.startswith("12"))
    shown = list(map(text_of, run_cells(tmp_path, *sources)))
    assert "GPT-2's weights" in shown[0]
    assert [text for text in shown if "Traceback" in text or SKIPPED in text] == []
    stored = [text for source, text in zip(sources, shown, strict=True) if "likeliest(" in source]
    assert len(stored) == 4 and all(text.startswith(STORED) for text in stored)


def test_the_released_lessons_and_todays_are_on_record(tmp_path):
    shutil.unpack_archive(RELEASED / "handouts.zip", tmp_path)
    released = list(map(handouts.handout_of, tmp_path.glob("*/*.ipynb")))
    assert len(released) == 35 and all(version in handouts.recorded() for version in released)
    today = as_text(handouts.handouts())
    assert handouts.RECORD.read_text("utf-8") == today, "Run python -m tools.handouts"


@pytest.mark.slow
def test_a_maintainers_old_command_runs_in_a_clone(tmp_path):
    copy = shutil.copy(lessons()[0], tmp_path)
    command = [sys.executable, "-m", "tokenlab.course.refresh", copy]
    assert lessons()[0].name in subprocess.check_output(command, text=True, cwd=tmp_path)


@pytest.mark.parametrize("old", MOVED)
def test_an_old_path_is_the_new_module(old):
    assert import_module(old) is import_module(MOVED[old])
