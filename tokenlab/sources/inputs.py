"""The texts that a command line names: files, folders and standard input."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tokenlab.errors import TokenlabError
from tokenlab.sources.records import NoSuchField, field_names, field_texts, listed
from tokenlab.sources.text import NotText, decode_text, files_in, read_bytes, read_stream
from tokenlab.support.files import checked_path

STANDARD_INPUT = "Standard input"
_CONTROL_CODE = re.compile(rb"[\x01-\x06\x0e-\x1b]")


@dataclass
class Inputs:
    """Reads as --encoding and --field say, and keeps count of what it has read."""

    report: Callable[[str], object]
    encoding: str | None = None
    field: str | None = None
    files: int = 0
    characters: int = 0

    def texts(self, names: Sequence[str], skip: Path | None = None) -> Iterator[str]:
        """Yield the texts of each file that is named, or is in a folder that is."""
        for name in names:
            if name == "-" or not (name and checked_path(name).is_dir()):
                yield from self._texts_of(name)
                continue
            before = self.files
            for path in files_in(checked_path(name)):
                try:
                    if skip is None or path.resolve() != skip.resolve():
                        yield from self._texts_of(
                            str(path.absolute() if str(path) == "-" else path)
                        )
                except (NotText, NoSuchField) as error:
                    self.report(f"Skipped: {error}")
            if self.files == before:
                wanted = "text files" if self.field is None else "files with that field"
                raise TokenlabError(f"{name} holds no {wanted}. Name a folder that does.")

    def read(self, name: str) -> str:
        """The whole text of one file, or of standard input for "-"."""
        if name != "-":
            data = read_bytes(checked_path(name))
        elif sys.stdin is None or sys.stdin.isatty():
            raise TokenlabError("There is nothing to read. Give an argument, or pipe some text in.")
        else:
            data, name = read_stream(sys.stdin.buffer, STANDARD_INPUT), STANDARD_INPUT
        # UTF-8 goes first, so that the encoding cannot garble it in a folder of both sorts. But
        # ISO-2022 and some UTF-16 are valid as UTF-8 too: they are ASCII with control codes.
        if self.encoding and not (data.isascii() and _CONTROL_CODE.search(data)):
            with suppress(TokenlabError):
                return decode_text(data, name)
        return decode_text(data, name, self.encoding, naming="add --encoding {}")

    def _texts_of(self, name: str) -> Iterator[str]:
        whole, name = self.read(name), STANDARD_INPUT if name == "-" else name
        if self.field is None and (fields := field_names(whole, name)):
            self.report(
                f"{name} is being read whole, with its labels, quotation marks and escapes. "
                f"For the text alone, add --field and one of: {listed(fields)}."
            )
        empty = 0
        for text in [whole] if self.field is None else field_texts(whole, name, self.field):
            self.characters, empty = self.characters + len(text), empty + (not text)
            if text:
                yield text
        if empty and self.field is not None:
            self.report(f"{name}: records with no text in {self.field!r}, left out: {empty:,}.")
        self.files += 1
