"""What a saved file holds, and writing one. docs/saved-format.md describes each field.

Users keep these files, so the lists here change only with a new version and a migration. They
are apart from the classes' own fields, which may change freely. `formats/saved.py` reads them.
"""

import json
import os
from pathlib import Path
from typing import Any

from tokenlab.errors import TokenlabError
from tokenlab.support.files import checked_path, write_atomically

VERSION = 1
MAX_FILE_BYTES = 2**27  # XLM-R's tokenizer.json, with 250,002 entries, is 9 MB
FIELDS = {
    "word": ["special_tokens", "name", "entries"],
    "char": ["special_tokens", "name", "entries"],
    "byte": ["special_tokens", "name"],
    "bpe": ["special_tokens", "name", "merges", "pattern"],
    "wordpiece": ["special_tokens", "name", "entries", "unknown", "prefix", "word_limit"],
    "unigram": ["special_tokens", "name", "entries", "scores", "unknown", "pattern"],
    "tiktoken": ["special_tokens", "name", "pattern", "table", "special_ids"],
    "sentencepiece": ["name", "dummy_prefix", "rows"],
    "huggingface-bpe": ["name", "document"],
    "huggingface-wordpiece": ["name", "document"],
    "huggingface-unigram": ["name", "document"],
}
# By name, since those classes import this module.
KIND_OF_CLASS = {
    "tokenlab.word.WordTokenizer": "word",
    "tokenlab.char.CharTokenizer": "char",
    "tokenlab.byte.ByteTokenizer": "byte",
    "tokenlab.bpe.BPETokenizer": "bpe",
    "tokenlab.wordpiece.WordPieceTokenizer": "wordpiece",
    "tokenlab.unigram.UnigramTokenizer": "unigram",
}


def save(tokenizer: Any, path: str | os.PathLike[str], overwrite: bool) -> None:
    """Write the fields of the tokenizer's kind. If that fails, an old file is left whole."""
    cls = type(tokenizer)
    if (kind := KIND_OF_CLASS.get(f"{cls.__module__}.{cls.__name__}")) is None:
        raise TokenlabError(
            f"A {cls.__name__} cannot be saved, since loading could not rebuild it. "
            f"Save one of: {', '.join(name.split('.')[-1] for name in KIND_OF_CLASS)}."
        )
    target = checked_path(path)
    if os.path.isdir(target) or os.fspath(path).endswith(("/", os.sep)):  # noqa: PTH112
        raise TokenlabError(f"{target} is a folder. Name a file, such as {target / 'mine.json'}.")
    if not (overwrite or _may_be_replaced(target)):
        raise TokenlabError(
            f"{target} exists and is not a file from tok.save(), so it was left alone. "
            "Choose another name, or pass overwrite=True to replace it."
        )
    kind = tokenizer.origin.kind or kind
    document = {"format": "tokenlab", "version": VERSION, "kind": kind}
    document |= {name: _value(tokenizer, name) for name in FIELDS[kind]}
    data = f"{json.dumps(document, separators=(',', ':'))}\n".encode()
    write_atomically(target, data)


def _may_be_replaced(path: Path) -> bool:
    """Whether the path holds nothing, or a saved tokenizer, even one that is cut short."""
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return True
    try:
        if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
            return False
        data = path.read_bytes()
        if not data or (data.startswith(b'{"format":"tokenlab",') and b"\n" not in data):
            return True
        document = json.loads(data)
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(document, dict) and document.get("format") == "tokenlab"


def _value(tokenizer: Any, name: str) -> object:
    if name == "special_ids":
        return list(tokenizer.added_tokens.special_ids.values())
    in_origin = name in ("table", "document", "dummy_prefix", "rows")
    return getattr(tokenizer.origin if in_origin else tokenizer, name)
