"""Handing a BPE tokenizer to tiktoken or to Hugging Face's tokenizers, with the same IDs."""

import json
import os
import sys
from typing import TYPE_CHECKING

from tokenlab.bpe import BPETokenizer
from tokenlab.errors import TokenlabError
from tokenlab.formats import writing
from tokenlab.formats.dialects import Unsupported
from tokenlab.formats.ranked import write_table
from tokenlab.sources.named import TokenizerOrName, label, resolve
from tokenlab.support.files import checked_path, write_atomically

if TYPE_CHECKING:
    import tiktoken


def to_tiktoken(tok: TokenizerOrName) -> "tiktoken.Encoding":
    """A tiktoken.Encoding that gives the same IDs. Nothing more is downloaded."""
    tokenizer = _bpe(tok)
    try:
        return writing.as_encoding(tokenizer, label(tokenizer))
    except Unsupported as cause:
        raise TokenlabError(
            f"tiktoken cannot hold {tokenizer!r}: {cause}. Use its own encode(), "
            "or pass a BPETokenizer trained with a named pattern."
        ) from None


def export(tok: TokenizerOrName, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write a BPE tokenizer as `*.tiktoken`, or as Hugging Face's `*.json`, with the same IDs."""
    tokenizer, path = _bpe(tok), checked_path(path)
    if path.suffix.lower() not in (".tiktoken", ".json"):
        raise TokenlabError(f"Cannot tell a format from {path}. End it in .tiktoken or .json.")
    is_table = path.suffix.lower() == ".tiktoken"
    text = _table(tokenizer) if is_table else _json(tokenizer)
    if os.path.lexists(path) and not overwrite:
        raise TokenlabError(f"{path} already exists. Choose another name, or pass overwrite=True.")
    write_atomically(path, text.encode())
    if is_table and tokenizer.special_tokens:
        notice = "A .tiktoken file has no place for special tokens. Give tiktoken.Encoding these:"
        print(notice, tokenizer.added_tokens.special_ids, file=sys.stderr)


def _bpe(tok: TokenizerOrName) -> BPETokenizer:
    if not isinstance(tokenizer := resolve(tok), BPETokenizer):
        raise TokenlabError(f"Cannot export {tokenizer!r}: it is not byte-level BPE. Use save().")
    return tokenizer


def _table(tokenizer: BPETokenizer) -> str:
    to_tiktoken(tokenizer)  # refuses what tiktoken would encode differently
    return write_table(writing.ordinary_ids(tokenizer))


def _json(tokenizer: BPETokenizer) -> str:
    try:
        return json.dumps(writing.as_document(tokenizer), ensure_ascii=False)
    except Unsupported as cause:
        raise TokenlabError(
            f"Hugging Face's format cannot hold {tokenizer!r}: {cause}. Use save(), or train one "
            "with a named pattern and special tokens like <|end|> that the training text lacks."
        ) from None
