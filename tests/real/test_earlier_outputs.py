"""What an older copy of a lesson shows offline is what it would compute with its downloads."""

import json
from pathlib import Path

import pytest
from lesson_runs import run_cells, text_of

from tokenlab.course.missing import EARLIER
from tools.vocabularies import prepare

RELEASED = json.loads((Path(__file__).parents[1] / "released/lessons.json").read_bytes())


@pytest.mark.slow
@pytest.mark.network
@pytest.mark.parametrize("path", sorted(EARLIER.glob("*.json")), ids=lambda path: path.stem)
def test_an_earlier_output_is_what_its_cell_computes(path, tmp_path):
    (name,) = (name for name in RELEASED if name.startswith(path.stem))
    prepare([Path(name)])
    computed = dict(zip(RELEASED[name], run_cells(tmp_path, *RELEASED[name]), strict=True))
    for cell in (cell for cell in json.loads(path.read_bytes()) if cell["outputs"] is not None):
        stored = "".join(
            "".join(out.get("text") or out["data"]["text/plain"]) for out in cell["outputs"]
        )
        assert text_of(computed[cell["source"]]) == stored, cell["source"]
