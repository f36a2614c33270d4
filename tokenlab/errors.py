"""The errors that tokenlab raises, and the checks on arguments that raise them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from operator import index
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")


class TokenlabError(Exception):
    """Something a user can put right. The message names the cause and the remedy."""


class VocabularyUnavailable(TokenlabError):
    """A file is not in the cache and cannot be downloaded now."""

    cause = ""  # in a few words


def checked_text(text: object) -> str:
    """Return the text, with U+FFFD for any lone surrogate: UTF-8 has no bytes for those."""
    if isinstance(text, bytes | bytearray):
        raise TokenlabError("Expected text but got bytes. Decode them first: data.decode('utf-8').")
    if isinstance(text, float) and text != text:
        raise TokenlabError("Expected text but got NaN, an empty cell. Pass column.dropna().")
    if not isinstance(text, str):
        raise TokenlabError(f"Expected text but got {type(text).__name__}. Pass a string.")
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def checked_texts(texts: object) -> Iterator[str]:
    """Yield each text of an iterable. A single string counts as one text."""
    _refuse_table(texts, "texts", "documents.values()")
    if isinstance(texts, str | bytes | bytearray) or not isinstance(texts, Iterable):
        return iter([checked_text(texts)])
    return map(checked_text, texts)


def _refuse_table(items: object, wanted: str, in_a_dict: str) -> None:
    """Looping over a table or a dict gives its labels, which could pass for texts or IDs."""
    if hasattr(items, "columns"):
        raise TokenlabError(f'Expected {wanted} but got a table. Pass one column: table["name"].')
    if isinstance(items, Mapping):
        raise TokenlabError(f"Expected {wanted} but got a dict. Pass its {wanted}: {in_a_dict}.")


def checked_id_list(ids: Iterable[int]) -> Iterator[int]:
    """Yield the IDs of a flat list, array or tensor as ints. A tokenizer checks their range."""
    _refuse_table(ids, "IDs", 'encoded["input_ids"]')
    if len(shape := tuple(getattr(ids, "shape", [1]))) != 1:
        remedy = "Pass one row, such as ids[0]." if shape else "Put it in a list."
        raise TokenlabError(f"Expected a list of IDs but got an array of shape {shape}. {remedy}")
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        raise TokenlabError(f"Expected IDs but got {ids!r:.40}. Pass a list, as encode() returns.")
    return map(_checked_id, ids)


def _checked_id(id: Any) -> int:
    try:
        return index(id)
    except TypeError:
        remedy = "one list at a time" if isinstance(id, list | tuple) else "whole numbers"
        kind = type(id).__name__
        raise TokenlabError(f"{id!r:.40} is not an ID, but a {kind}. Pass {remedy}.") from None


def check_vocab_size(vocab_size: object, smallest: int, contents: str) -> None:
    """Refuse a size with no room for the `smallest` entries, which `contents` describes."""
    if not isinstance(vocab_size, Integral) or isinstance(vocab_size, bool):
        raise TokenlabError(f"vocab_size is {vocab_size!r}. Pass a whole number, such as 1000.")
    if int(vocab_size) < smallest:
        raise TokenlabError(
            f"vocab_size={vocab_size} has no room for {contents}. Use {smallest} or more."
        )


def checked_spellings(spellings: object, argument: str) -> tuple[str, ...]:
    """Return a list of tokens' spellings as a tuple, if they are distinct and none is empty."""
    if isinstance(spellings, str | bytes) or not isinstance(spellings, Iterable):
        raise TokenlabError(f"{argument} is {spellings!r:.40}. Pass a list of strings.")
    checked = tuple(map(checked_text, spellings))
    if "" in checked or len(set(checked)) < len(checked):
        raise TokenlabError(f"One of the {argument} is empty or listed twice. Remove it.")
    return checked


def checked_merges(merges: Any) -> tuple[tuple[int, int], ...]:
    """Return the merges as tuples, if they are distinct and each joins two earlier IDs."""
    remedy = "List distinct (left ID, right ID) pairs in the order learned, as in [(97, 98)]."
    try:
        checked = tuple((index(left), index(right)) for left, right in merges)
    except (TypeError, ValueError):
        raise TokenlabError(f"The merges are not pairs of whole numbers. {remedy}") from None
    for new, (left, right) in enumerate(checked, start=256):
        if not (0 <= left < new and 0 <= right < new):
            raise TokenlabError(f"Merge {left, right} uses an ID not yet made. {remedy}")
    if len(set(checked)) < len(checked):
        raise TokenlabError(f"A merge is listed twice. {remedy}")
    return checked
