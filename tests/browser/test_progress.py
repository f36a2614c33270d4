"""Progress bars in JupyterLab. Screenshots are left in build/screenshots."""

import json
from pathlib import Path

from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

SCREENSHOTS = Path(__file__).parents[2] / "build/screenshots"
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
START = """import os, time
from tokenlab.support.progress import progress
os.environ["TQDM_DISABLE"] = ""
def work(steps):
    for step in steps:
        time.sleep(0.01)
print("kept")
"""
ENDINGS = {
    "finished": 'work(progress(range(500), "Merging"))',
    "stopped-early": 'work(progress(iter(range(500)), "Merging", 1000))',
    "interrupted": 'work(progress(range(20_000), "Merging"))',
}


def test_a_bar_looks_like_one_and_leaves_nothing_however_it_ends(open_lab):
    cells = [new_code_cell(START + ending) for ending in ENDINGS.values()]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    model = {"type": "notebook", "content": new_notebook(cells=cells, metadata=kernel)}
    save = "model => jupyterapp.serviceManager.contents.save('bars.ipynb', model)"
    open_lab("").evaluate(save, model)
    page = open_lab("lab/tree/bars.ipynb")
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    for number, ending in enumerate(ENDINGS):
        cell = page.locator(".jp-Notebook .jp-Cell").nth(number)
        expect(cell.locator(".progress-bar")).to_be_visible(timeout=60_000)
        cell.screenshot(path=SCREENSHOTS / f"bar-{ending}-during.png")
        if ending == "interrupted":
            page.evaluate(f"{KERNEL}.interrupt()")
        expect(cell.locator(".jp-InputPrompt")).to_have_text(f"[{number + 1}]:", timeout=60_000)
        expect(cell.locator(".progress-bar")).to_have_count(0)
        heights = [out.bounding_box() for out in cell.locator(".jp-OutputArea-child").all()]
        assert sum(bool(box and box["height"]) for box in heights) == 1 + (ending == "interrupted")
    page.screenshot(path=SCREENSHOTS / "bar-after.png")
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    saved = page.evaluate("jupyterapp.serviceManager.contents.get('bars.ipynb')")["content"]
    outputs = [output for cell in saved["cells"] for output in cell["outputs"]]
    assert [output["text"] for output in outputs if "text" in output] == ["kept\n"] * 3
    assert "widget" not in json.dumps([output.get("data") for output in outputs])
