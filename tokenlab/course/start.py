"""Give the learner their own copies of the lessons, and open the first in JupyterLab.

`tokenlab start` does this, and so does `python -m tokenlab.course.start [JupyterLab's options]`.
"""

import logging
import os
import re
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tokenlab.course.update import KEPT, replace_copy, updated
from tokenlab.display.html import WIDGET_VIEW
from tokenlab.errors import TokenlabError
from tokenlab.sources.bundled import lessons
from tokenlab.support.files import write_atomically

SETTINGS = {
    "--ContentsManager.pre_save_hook": "tokenlab.course.start.keep_still_pictures",
    "--MappingKernelManager.transport_encryption": "auto",  # or each kernel warns of eavesdroppers
}


def copy_lessons(folder: Path) -> list[Path]:
    """Copy in the lessons that the folder lacks, and return them. Nothing there is touched."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TokenlabError(
            f"Cannot make the folder {folder}: {error.strerror}. "
            "Move what is in the way, or start from a folder that you may write to."
        ) from None
    missing = [lesson for lesson in lessons() if not os.path.lexists(folder / lesson.name)]
    for lesson in missing:
        write_atomically(folder / lesson.name, lesson.read_bytes())
    return missing


def prepare_folder(folder: Path, update: bool = False) -> None:
    """Copy the lessons that are missing. Update those that are out of date, or name them."""
    copied = copy_lessons(folder)
    print(f"Your lessons are in {folder.resolve()} ({len(copied)} newly copied).", flush=True)
    news = [_news_of(folder / lesson.name, lesson, update) for lesson in lessons()]
    if any(news):
        print(*filter(None, news), sep="\n", flush=True)
    elif update:
        print("Every lesson is up to date.", flush=True)
    others = {path.name for path in folder.glob("*.ipynb")} - {path.name for path in lessons()}
    if update and (others := {name for name in others if KEPT not in name}):
        print(f"Not updated, since no lesson has the name: {', '.join(map(repr, sorted(others)))}.")
        print("If your work is in one, swap its name with the lesson's, and update again.")


def _news_of(copy: Path, lesson: Path, update: bool) -> str:
    try:
        if not (notebook := updated(copy, lesson)):
            return ""
        if not update:
            return f"{copy.name} has a newer version. Add --update to get it, with your work in it."
        kept = replace_copy(copy, notebook)
    except TokenlabError as error:
        return f"Left as it was: {error}"
    return f"Updated {copy.name}, with your work in it. The old file is {kept.name}."


def lab_arguments(folder: Path) -> list[str]:
    """What tells JupyterLab to serve the folder and open the first lesson."""
    arguments = [f"--ServerApp.root_dir={folder.resolve()}"]
    arguments.append(f"--LabApp.default_url=/lab/tree/{lessons()[0].name}")
    if sys.platform != "win32" and os.geteuid() == 0:  # usual in containers; Lab would refuse
        arguments.append("--allow-root")
    return arguments


def keep_still_pictures(model: dict[str, Any], **_: object) -> None:
    """Drop each live widget from a notebook that is being saved, and keep its still picture.

    Without its kernel, a live one says "model not found" and hides the picture.
    """
    for cell in model["content"]["cells"] if model["type"] == "notebook" else []:
        for output in list(cell.get("outputs", [])):
            output.get("data", {}).pop(WIDGET_VIEW, None)
            if output.get("data") == {}:  # where a progress bar was
                cell["outputs"].remove(output)


def open_lab(folder: Path, options: Sequence[str] = ()) -> None:
    """Run JupyterLab on the folder until it is stopped."""
    from jupyterlab.labapp import LabApp

    _put_first("PATH", sysconfig.get_path("scripts"))  # so that `!tokenlab` works in a cell
    _put_first("JUPYTER_CONFIG_PATH", str(Path(__file__).parent))  # labconfig turns off the news
    if "--debug" not in options:
        for name in "ServerApp", "LabApp":
            logging.getLogger(name).addFilter(_is_worth_reading)
    given = {option.partition("=")[0] for option in options}
    settings = [f"{name}={value}" for name, value in SETTINGS.items() if name not in given]
    print("Starting JupyterLab. Keep this window open, and press Ctrl+C to stop.", flush=True)
    LabApp.launch_instance([*lab_arguments(folder), *settings, *options])


def _put_first(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))


def _is_worth_reading(record: logging.LogRecord) -> bool:
    """Keep the server's address and its troubles, less two warnings that are usual and harmless."""
    if record.levelno == logging.INFO:
        return bool(re.search(r"running at|^\s*http", record.getMessage()))
    return not re.search("is not trusted|websocket_ping_timeout", record.getMessage())


def main() -> None:
    try:
        prepare_folder(Path("work"), update="--update" in sys.argv)
    except TokenlabError as error:
        sys.exit(str(error))
    open_lab(Path("work"), [option for option in sys.argv[1:] if option != "--update"])


if __name__ == "__main__":
    main()
