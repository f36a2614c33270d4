"""Reading text from files as people really save them. An encoding is never guessed silently."""

import codecs
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from tokenlab.errors import TokenlabError
from tokenlab.support.files import checked_path

MAX_TEXT_BYTES = 2**28
MARKED = ("utf-8-sig", "utf-16", "utf-32")  # the codecs that read a byte-order mark
SIGNATURES = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "a Rich Text (RTF) document",
    b"PK\x03\x04": "a Word or other office document, an e-book or a ZIP archive",
    b"\xd0\xcf\x11\xe0": "an old Word or other Office document",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
}


class NotText(TokenlabError):
    """A file that no encoding would make readable."""

    def __init__(self, name: str, kind: str) -> None:
        super().__init__(f"{name} is {kind}. Save its text as a plain UTF-8 .txt file.")


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """The text of a file, with every line end as `\\n`.

    A byte-order mark settles the encoding. Without one it is UTF-8, unless you name another.
    """
    path = checked_path(path)
    return decode_text(read_bytes(path), str(path), encoding, 'use read_text(path, encoding="{}")')


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    """The contents of a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, str(path), limit)
            return read_stream(file, str(path), limit)
    except OSError as error:
        raise TokenlabError(
            f"Cannot read {path}: {error.strerror}. Pass the path of a file that you may read"
            + ("." if path.is_absolute() else f", starting from {Path.cwd()}.")
        ) from None


def read_stream(stream: BinaryIO, name: str, limit: int = MAX_TEXT_BYTES) -> bytes:
    """The rest of a stream. A pipe does not say how long it is, so stop just past the limit."""
    data = stream.read(limit + 1)
    _check_size(len(data), name, limit)
    return data


def marked_encoding(data: bytes) -> str | None:
    """The encoding that a byte-order mark at the start declares, if there is one."""
    return found if (found := json.detect_encoding(data)) in MARKED else None


def decode_text(data: bytes, name: str, encoding: str | None = None, naming: str = "") -> str:
    """What `read_text` makes of a file's bytes. Messages call the file `name`.

    `naming` says how to name an encoding where the user is, if they can, with {} for the name.
    """
    for signature, kind in SIGNATURES.items():
        if data.startswith(signature):
            raise NotText(name, kind)
    chosen = marked_encoding(data) or encoding or "utf-8"
    try:
        text = data.decode(chosen)
    except (LookupError, TypeError):
        raise TokenlabError(f"No encoding is named {chosen!r}. Use one such as cp1252.") from None
    except UnicodeError as error:
        raise _unreadable(data, name, chosen, getattr(error, "start", 0), naming) from None
    if "\0" in text:
        raise _unreadable(data, name, chosen, data.find(0), naming)
    if chosen not in MARKED:  # GB18030 has a mark too, and its codec keeps it
        text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def files_in(folder: Path) -> list[Path]:
    """Every file in a folder and its subfolders, in order. Hidden ones are left out."""

    def refuse(error: OSError) -> None:
        raise TokenlabError(f"Cannot read {error.filename}: {error.strerror}. Name other folders.")

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in found if path.is_file())


def _check_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        raise TokenlabError(f"{name} is over the limit of {limit >> 20} MiB. Use a smaller file.")


def _unreadable(data: bytes, name: str, tried: str, place: int, naming: str) -> TokenlabError:
    """The error for bytes that would not decode. It quotes a guess, and nothing is read by one."""
    import chardet

    start = max(place - 20_000, 0) // 4 * 4  # UTF-32 has four bytes to a character
    guess = chardet.detect(data[start : place + 20_000])["encoding"]
    if not guess and b"\0" in data and tried not in MARKED:
        return NotText(name, "a binary file, or UTF-16 with no byte-order mark (it holds NULs)")
    fault = f"{name} cannot be read as {tried.removesuffix('-sig')}, at byte {place:,}."
    mend = "cut short, damaged or mixed with another encoding"
    if 0 in data[place : place + 1]:
        mend = "spoiled by a NUL character, which no text holds"
    with suppress(LookupError):  # the detector knows encodings that Python lacks
        if guess and tried not in MARKED and codecs.lookup(guess) != codecs.lookup(tried):
            guess = codecs.lookup(guess).name
            glimpse = data[max(place - 12, 0) // 4 * 4 : place + 28].decode(guess, "replace")
            or_name = f", or {naming.format(guess)}" if naming else ""
            return TokenlabError(
                f"{fault} It may be {guess}, which gives {glimpse!r}. If that reads right, save it "
                f"as UTF-8{or_name}. If not, it is in a third encoding or is {mend}."
            )
    return TokenlabError(f"{fault} It is {mend}. Mend it in an editor, and save it as UTF-8.")
