"""Writing a file so that it is either whole or untouched."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from tokenlab.errors import TokenlabError


def checked_path(path: object) -> Path:
    """The path, with `~` expanded."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise TokenlabError(f"{path!r:.60} is not a path. Pass a string, such as 'mine.json'.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~nobody")


def write_atomically(path: Path, data: bytes) -> None:
    """Write beside the file, then swap the finished copy in, keeping links and permissions."""
    target = path.resolve()
    draft = target.parent / f".tokenlab-{secrets.token_hex(8)}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise TokenlabError(
            f"Cannot write {path}: {error.strerror or error}. Nothing was changed. "
            "Name a file in a folder that exists, has room and may be written to."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
