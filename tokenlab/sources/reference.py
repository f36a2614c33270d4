"""Filling the cache of the tiktoken library, which is the reference in lessons."""

import os
import sys

from tokenlab.errors import TokenlabError, VocabularyUnavailable
from tokenlab.formats.writing import tiktoken_pattern
from tokenlab.sources import published
from tokenlab.sources.export import to_tiktoken
from tokenlab.sources.named import NOTICE

__all__ = ["fetch_for_tiktoken", "prepare_tiktoken", "tiktoken_pattern", "to_tiktoken"]


def fetch_for_tiktoken(name: str) -> None:
    """Make `tiktoken.get_encoding(name)` need no network, or raise `VocabularyUnavailable`.

    tiktoken's own download has no time-out, and its cache is a temporary folder unless
    TIKTOKEN_CACHE_DIR is set. So this sets it, for this process.
    """
    if name not in (names := ["gpt2", *published.ENCODINGS, *published.VARIANTS]):
        raise TokenlabError(f"No encoding is named {name!r:.40}. Use one of: {', '.join(names)}.")
    if name == "gpt2":
        paths = [published.gpt2_for_tiktoken(filename) for filename in published.GPT2_URLS]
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
