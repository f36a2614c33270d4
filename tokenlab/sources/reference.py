"""Handing a vocabulary to the tiktoken library, which is the reference in lessons."""

import os
import sys
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from tokenlab.bpe import BPETokenizer
from tokenlab.errors import TokenlabError, VocabularyUnavailable
from tokenlab.sources import published
from tokenlab.sources.download import is_intact, store, tiktoken_path
from tokenlab.sources.huggingface import HuggingFaceBPE
from tokenlab.sources.named import NOTICE, TokenizerOrName, label, resolve
from tokenlab.sources.ranked import TiktokenBPE, write_table
from tokenlab.split import PATTERNS, compile_pattern

if TYPE_CHECKING:
    import tiktoken

GPT2_URLS = {
    "vocab.json": f"{published.OPENAI}/gpt-2/encodings/main/encoder.json",
    "merges.txt": f"{published.OPENAI}/gpt-2/encodings/main/vocab.bpe",
}
_TRIAL = "We'll pay 12345, or $6.70: café_au_lait!\r\n\n  草莓\t🍓 \n"


def to_tiktoken(tok: TokenizerOrName) -> "tiktoken.Encoding":
    """A tiktoken.Encoding that gives the same IDs. Nothing more is downloaded."""
    import tiktoken

    tokenizer = resolve(tok)
    try:
        if not isinstance(tokenizer, BPETokenizer):
            raise TokenlabError("it is not byte-level BPE")
        if isinstance(tokenizer, HuggingFaceBPE):
            _check_stages(tokenizer)
        special = tokenizer._special_ids
        if any(b.startswith(a) for a, b in pairwise(sorted(special))):
            raise TokenlabError("one special token begins another, and it might take the shorter")
        ranks, pattern = _ranks(tokenizer), tiktoken_pattern(tokenizer.pattern)
        try:
            encoding = tiktoken.Encoding(
                label(tokenizer), pat_str=pattern, mergeable_ranks=ranks, special_tokens=special
            )
        except (ValueError, OverflowError) as error:
            raise TokenlabError(f"it rejects the pattern or an ID ({error})") from None
        if encoding.encode_ordinary(_TRIAL) != tokenizer.encode(_TRIAL):
            raise TokenlabError("it reads the pattern differently")
    except TokenlabError as cause:
        raise TokenlabError(
            f"tiktoken cannot hold {tokenizer!r}: {cause}. Use its own encode(), "
            "or pass a BPETokenizer trained with a named pattern."
        ) from None
    return encoding


def fetch_for_tiktoken(name: str) -> None:
    """Make `tiktoken.get_encoding(name)` need no network, or raise `VocabularyUnavailable`.

    tiktoken's own download has no time-out, and its cache is a temporary folder unless
    TIKTOKEN_CACHE_DIR is set. So this sets it, for this process.
    """
    if name not in (names := ["gpt2", *published.ENCODINGS, *published.VARIANTS]):
        raise TokenlabError(f"No encoding is named {name!r:.40}. Use one of: {', '.join(names)}.")
    if name == "gpt2":
        paths = [gpt2_for_tiktoken(filename) for filename in GPT2_URLS]
    else:
        paths = [published.encoding_file(name)]
    os.environ["TIKTOKEN_CACHE_DIR"] = str(paths[0].parent)


def prepare_tiktoken(name: str) -> bool:
    """Like `fetch_for_tiktoken`, but it prints a notice and returns False if a file is missing."""
    try:
        fetch_for_tiktoken(name)
    except VocabularyUnavailable as error:
        print(f"{NOTICE}{name}, for tiktoken. {error}", file=sys.stderr)
        return False
    return True


def gpt2_for_tiktoken(filename: str) -> Path:
    """Copy one of GPT-2's two files from the hub to where tiktoken looks for it."""
    path = tiktoken_path(GPT2_URLS[filename])
    if not is_intact(path, published.GPT2_HASHES[filename]):
        store(path, published.gpt2_file(filename).read_bytes())
    return path


def ordinary_ids(tokenizer: BPETokenizer) -> dict[bytes, int]:
    """The ID of each piece that is not a special token."""
    special = set(tokenizer._special_ids.values())
    return {piece: id for id, piece in tokenizer.vocab.items() if id not in special}


def matches_empty_text(pattern: str) -> bool:
    """Whether the pattern makes an empty match anywhere in a varied sample."""
    return any(not match[0] for match in compile_pattern(pattern).finditer(_TRIAL))


def _check_stages(tokenizer: HuggingFaceBPE) -> None:
    if steps := tokenizer.steps("normalizer"):
        raise TokenlabError(f"it has no normalizer, and this one uses {steps[0]['type']}")
    if None in tokenizer.byte_ids:
        raise TokenlabError("it needs all 256 bytes")
    if tokenizer.pattern is None:
        raise TokenlabError("it takes one pattern, and this one has other pre-tokenizers")
    for token in tokenizer.added_tokens:
        if not token.special or token.lstrip or token.rstrip or token.single_word:
            raise TokenlabError(f"it cannot follow the rules of the added token {token.content}")


def _ranks(tokenizer: BPETokenizer) -> dict[bytes, int]:
    """tiktoken sees only pieces and IDs, so the merges must be the ones that those imply."""
    ranks = ordinary_ids(tokenizer)
    if isinstance(tokenizer, TiktokenBPE):
        return ranks
    one_each = len(ranks) == 256 + len(tokenizer.merges)
    if not one_each or TiktokenBPE(table=write_table(ranks)).merges != tokenizer.merges:
        raise TokenlabError("it ranks pieces by ID, which would not give these merges in order")
    return ranks


def tiktoken_pattern(pattern: str | None) -> str:
    """The `pat_str` with which tiktoken cuts text as `split` does."""
    if pattern is None:
        return r"[\s\S]+"
    if pattern in PATTERNS:
        return PATTERNS[pattern]
    if found := regex.search(r"\\[Z1-9]|\\.(*SKIP)(*FAIL)|\[[^\]]*\](*SKIP)(*FAIL)|\$", pattern):
        raise TokenlabError(f"it reads {found[0]} in a pattern differently")
    if matches_empty_text(pattern):
        raise TokenlabError("it fails on a pattern that can match empty text")
    return rf"(?:{pattern})|(?:(?!{pattern})[\s\S])+"  # it would drop what the pattern misses
