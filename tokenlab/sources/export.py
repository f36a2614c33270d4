"""Handing a BPE tokenizer to tiktoken or to Hugging Face's libraries, with the same IDs."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tokenlab.bpe import BPETokenizer
from tokenlab.errors import TokenlabError
from tokenlab.formats import writing
from tokenlab.formats.components import Json
from tokenlab.formats.faults import Unsupported
from tokenlab.formats.ranked import write_table
from tokenlab.sources import model_folder
from tokenlab.sources.named import TokenizerOrName, label, resolve
from tokenlab.support.added import AddedToken
from tokenlab.support.checks import checked_spellings, checked_text
from tokenlab.support.files import checked_path, write_atomically
from tokenlab.support.together import write_together

if TYPE_CHECKING:
    import tiktoken

SETTINGS = {
    "tokenizer_class": "PreTrainedTokenizerFast",  # which follows tokenizer.json as it stands
    "clean_up_tokenization_spaces": False,
    "model_input_names": ["input_ids", "attention_mask"],
}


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


def export(
    tok: TokenizerOrName,
    path: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    end_token: str | None = None,
    pad_token: str | None = None,
) -> None:
    """Write a BPE tokenizer as `*.tiktoken`, as Hugging Face's `*.json`, or as a folder.

    A folder is for `AutoTokenizer.from_pretrained`, and can name an end and a padding token.
    """
    tokenizer, target = _bpe(tok), checked_path(path)
    named = {"eos_token": end_token, "pad_token": pad_token}
    roles = {role: token for role, token in named.items() if token is not None}
    if not os.fspath(path):
        raise TokenlabError("The path is empty. Name a file or a folder to write.")
    try:
        is_folder = os.fspath(path).endswith(("/", os.sep)) or _names_a_folder(target)
        (_write_folder if is_folder else _write_file)(tokenizer, target, roles, overwrite)
    except OSError as error:
        raise TokenlabError(
            f"Cannot export to {target}: {error.strerror or error}. Choose another name."
        ) from None


def _write_file(
    tokenizer: BPETokenizer, target: Path, roles: dict[str, str], overwrite: bool
) -> None:
    if target.suffix.lower() not in (".tiktoken", ".json"):
        raise TokenlabError(
            f"Cannot tell a format from {target}. End it in .tiktoken or .json, "
            "or in / for a folder."
        )
    if roles:
        raise TokenlabError("Only a folder can name end and padding tokens. Leave off the suffix.")
    is_table = target.suffix.lower() == ".tiktoken"
    text = _table(tokenizer) if is_table else json.dumps(_document(tokenizer), ensure_ascii=False)
    _check_free(target, overwrite)
    _check_no_other_settings(target, tokenizer)
    write_atomically(target, text.encode())
    if is_table and tokenizer.special_tokens:
        notice = "A .tiktoken file has no place for special tokens. Give tiktoken.Encoding these:"
        print(notice, tokenizer.added_tokens.special_ids, file=sys.stderr)


def _names_a_folder(path: Path) -> bool:
    """The end of a name such as mine-v1.2 is no suffix."""
    is_file_name = path.suffix.lower() in (".tiktoken", ".json")
    return not is_file_name and (path.is_dir() or not path.suffix[1:].isalpha())


def _write_folder(
    tokenizer: BPETokenizer, folder: Path, roles: dict[str, str], overwrite: bool
) -> None:
    distinct = dict.fromkeys(map(checked_text, roles.values()))
    wanted = checked_spellings(list(distinct), "end_token and pad_token")
    lacking = [token for token in wanted if token not in tokenizer.special_tokens]
    new = {token: id for id, token in enumerate(lacking, max(tokenizer.vocab) + 1)}
    document = _document(tokenizer, new)
    for name in model_folder.TOKENIZER, model_folder.SETTINGS:
        _check_free(folder / name, overwrite)
    added = [*tokenizer.added_tokens, *(AddedToken(id, t, True, False) for t, id in new.items())]
    spellings = [token.content for token in added]
    model_folder.check_side_files(folder, tokenizer, spellings)
    settings = SETTINGS | model_folder.kept_settings(tokenizer, folder, spellings) | roles
    # With this list, transformers lets no older file of the folder's overrule the settings.
    listed = {t.id: {k: v for k, v in t._asdict().items() if k != "id"} for t in added}
    files = {
        model_folder.TOKENIZER: json.dumps(document, ensure_ascii=False).encode(),
        model_folder.SETTINGS: json.dumps(settings | {"added_tokens_decoder": listed}).encode(),
    }
    model_folder.check_beside_a_model(folder, files)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TokenlabError(
            f"Cannot make the folder {folder}: {error.strerror}. Choose another name."
        ) from None
    write_together(folder, files)
    for token, id in new.items():
        notice = f"Added {token!r} as ID {id}. A model trained without it has no row for it."
        print(notice, file=sys.stderr)


def _check_no_other_settings(path: Path, tokenizer: BPETokenizer) -> None:
    """A file of this name is half of a folder's tokenizer."""
    settings = path.with_name(model_folder.SETTINGS)
    is_half = path.name == model_folder.TOKENIZER and os.path.lexists(settings)
    if is_half and not model_folder.holds(path.parent, tokenizer):
        raise TokenlabError(
            f"{settings} belongs to another tokenizer, and would be applied to this one. "
            f"Export to the folder {path.parent}{os.sep} to replace both, or choose another name."
        )


def _check_free(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise TokenlabError(
            f"{path} already exists. Choose another name, or pass overwrite=True or --force."
        )


def _bpe(tok: TokenizerOrName) -> BPETokenizer:
    if not isinstance(tokenizer := resolve(tok), BPETokenizer):
        raise TokenlabError(f"Cannot export {tokenizer!r}: it is not byte-level BPE. Use save().")
    return tokenizer


def _table(tokenizer: BPETokenizer) -> str:
    to_tiktoken(tokenizer)  # refuses what tiktoken would encode differently
    return write_table(writing.ordinary_ids(tokenizer))


def _document(tokenizer: BPETokenizer, new_special: dict[str, int] | None = None) -> Json:
    try:
        document = writing.as_document(tokenizer)
    except Unsupported as cause:
        remedy = (
            "Use save(), or train one with a named pattern and special tokens like <|end|> "
            "that the training text lacks."
            if tokenizer.origin.starts_from == "bytes"
            else "Give transformers the .model file itself, and compare the IDs as lesson 16 does."
        )
        raise TokenlabError(
            f"Hugging Face's format cannot hold {tokenizer!r}: {cause}. {remedy}"
        ) from None
    try:
        return writing.with_special(document, tokenizer, new_special) if new_special else document
    except Unsupported as cause:
        raise TokenlabError(f"Cannot add a token: {cause}. Choose one like <|end|>.") from None
