"""The saved format: one versioned JSON file for each tokenizer. See docs/saved-format.md."""

import json
from collections.abc import Mapping
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

from tokenlab.base import Tokenizer
from tokenlab.bpe import BPETokenizer
from tokenlab.byte import ByteTokenizer
from tokenlab.char import CharTokenizer
from tokenlab.errors import TokenlabError
from tokenlab.files import checked_path, write_atomically
from tokenlab.unigram import UnigramTokenizer
from tokenlab.word import WordTokenizer
from tokenlab.wordpiece import WordPieceTokenizer

Kinds = Mapping[str, type[Tokenizer]]

VERSION = 1
KINDS: dict[str, type[Tokenizer]] = {
    "word": WordTokenizer,
    "char": CharTokenizer,
    "byte": ByteTokenizer,
    "bpe": BPETokenizer,
    "wordpiece": WordPieceTokenizer,
    "unigram": UnigramTokenizer,
}
MAX_FILE_BYTES = 2**27  # XLM-R's tokenizer.json, with 250,002 entries, is 9 MB
# Each merge can double a piece, so forty lines of a file could ask for a terabyte.
MAX_VOCAB_BYTES = 2**28


def save(tokenizer: Tokenizer, path: str | PathLike[str], kinds: Kinds = KINDS) -> None:
    """Write the tokenizer's fields. If that fails, an old file at the path is left whole."""
    kind = next((kind for kind, cls in kinds.items() if type(tokenizer) is cls), None)
    if kind is None:
        raise TokenlabError(
            f"A {type(tokenizer).__name__} cannot be saved, since loading could not rebuild it. "
            f"Save one of: {', '.join(cls.__name__ for cls in KINDS.values())}."
        )
    document = {"format": "tokenlab", "version": VERSION, "kind": kind}
    document |= field_values(tokenizer)
    write_atomically(
        checked_path(path), f"{json.dumps(document, separators=(',', ':'))}\n".encode()
    )


def field_values(tokenizer: Tokenizer) -> dict[str, Any]:
    """The arguments that would make this tokenizer again."""
    return {field.name: getattr(tokenizer, field.name) for field in fields(tokenizer) if field.init}


def rebuild(document: Any, path: Path, kinds: Kinds) -> Tokenizer:
    """The tokenizer that a saved file's JSON describes."""
    if not isinstance(document, dict) or document.pop("format", None) != "tokenlab":
        raise _not_a_tokenizer(path)
    version = document.pop("version", None)
    if isinstance(version, int) and version > VERSION:
        raise TokenlabError(
            f"{path} has format version {version}, and this tokenlab reads up to {VERSION}. "
            "Update the course, then load it again."
        )
    try:
        if version != VERSION:
            raise TokenlabError("Its version is missing or not valid.")
        return _construct(document, kinds)
    except TokenlabError as error:
        raise damaged(path, str(error)) from None


def parse_json(data: bytes, path: Path) -> Any:
    """The JSON that was read from a path."""
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        if data.strip() and b"{" not in data[:100]:
            raise _not_a_tokenizer(path) from None
        raise damaged(path, "It is cut short, or is not JSON.") from None


def _construct(document: dict[str, Any], kinds: Kinds) -> Tokenizer:
    kind = str(document.pop("kind", None))
    if kind not in kinds:
        raise TokenlabError(f"Its kind is {kind!r}, which needs a newer tokenlab, if it exists.")
    if odd := set(document) ^ {field.name for field in fields(kinds[kind]) if field.init}:
        raise TokenlabError(f"These fields are missing or unknown: {', '.join(sorted(odd))}.")
    tokenizer = kinds[kind](**document)
    if type(tokenizer) is BPETokenizer:
        sizes = [1] * 256
        for left, right in tokenizer.merges:
            sizes.append(min(sizes[left] + sizes[right], MAX_VOCAB_BYTES))
        if sum(sizes) > MAX_VOCAB_BYTES:
            raise TokenlabError(f"Its merges spell out more than {MAX_VOCAB_BYTES >> 20} MiB.")
    return tokenizer


def _not_a_tokenizer(path: Path) -> TokenlabError:
    return TokenlabError(
        f"{path} is not a saved tokenizer. Pass a file written by tok.save(), "
        "or a Hugging Face tokenizer.json."
    )


def damaged(path: Path, cause: str) -> TokenlabError:
    """The error for a file that does not hold a whole tokenizer."""
    return TokenlabError(f"Cannot load {path}. {cause} Restore it from a copy, or save it again.")
