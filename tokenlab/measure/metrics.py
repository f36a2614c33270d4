"""Counting the tokens that a tokenizer needs, and what it loses."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from os import PathLike
from typing import TYPE_CHECKING

from tokenlab.base import Tokenizer
from tokenlab.errors import checked_texts
from tokenlab.sources.huggingface import HuggingFaceBPE, HuggingFaceTokenizer
from tokenlab.sources.named import TokenizerOrName, available, label
from tokenlab.split import PATTERNS
from tokenlab.split_fast import stretches

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["vocabulary", "tokens", "characters per token", "unknown %", "round trip"]
PART = 500_000  # characters that are encoded at a time
NEAR = 200  # characters on each side of a cut, which must encode apart as they do together


def compare(
    tokenizers: Iterable[TokenizerOrName] | Mapping[str, TokenizerOrName],
    text: str | Iterable[str],
) -> "pd.DataFrame":
    """A row for each tokenizer, measured on a text or on several. A dict's keys name the rows.

    A vocabulary that cannot be had gets a notice in place of its row. If a tokenizer lacks some
    bytes, one more column counts those that are dropped.
    """
    import pandas as pd

    texts = list(checked_texts(text))
    if isinstance(tokenizers, str | PathLike) or not isinstance(tokenizers, Iterable):
        tokenizers = [tokenizers]
    wanted: Iterable[tuple[str | None, TokenizerOrName]]
    wanted = (
        tokenizers.items() if isinstance(tokenizers, Mapping) else zip(repeat(None), tokenizers)
    )
    named = []
    for name, tok in wanted:
        found, notices = available([tok])
        named += [(label(tokenizer) if name is None else name, tokenizer) for tokenizer in found]
        for notice in notices:
            print(notice, file=sys.stderr)
    rows = [_measure(tokenizer, texts) for _, tokenizer in named]
    table = pd.DataFrame(rows, index=[name for name, _ in named], columns=COLUMNS)
    dropped = [_dropped_bytes(tokenizer, texts) for _, tokenizer in named]
    if any(count is not None for count in dropped):
        table["bytes dropped"] = [count or 0 for count in dropped]
    return table


def _dropped_bytes(tokenizer: Tokenizer, texts: list[str]) -> int | None:
    if isinstance(tokenizer, HuggingFaceBPE) and None in tokenizer.byte_ids:
        parts = (part for text in texts for part in separable_parts(tokenizer, text))
        return sum(map(tokenizer.dropped_bytes, parts))
    return None


def _measure(tokenizer: Tokenizer, texts: list[str]) -> tuple[int, int, float, float, bool]:
    tokens, unknown, round_trip = 0, 0, True
    for text in texts:
        done, before = 0, list[int]()
        for ids in map(tokenizer.encode, separable_parts(tokenizer, text)):
            tokens += len(ids)
            unknown += 0 if tokenizer.unknown_id is None else ids.count(tokenizer.unknown_id)
            if round_trip:  # whether a space comes first can depend on the token before
                decoded = tokenizer.decode(before + ids).removeprefix(tokenizer.decode(before))
                round_trip, done = text.startswith(decoded, done), done + len(decoded)
                before = ids[-1:]
        round_trip = round_trip and done == len(text)
    return (
        tokenizer.vocab_size,
        tokens,
        round(sum(map(len, texts)) / tokens, 2) if tokens else 0.0,
        round(100 * unknown / tokens, 2) if tokens else 0.0,
        round_trip,
    )


def separable_parts(tokenizer: Tokenizer, text: str) -> Iterator[str]:
    """Yield a long text in parts whose IDs, end to end, are those of the whole.

    The chunks and IDs of a whole text would take some 25 times its memory.
    """
    pattern = getattr(tokenizer, "pattern", "cl100k")
    if pattern not in PATTERNS and not isinstance(tokenizer, HuggingFaceTokenizer):
        yield text  # someone's own pattern can look any distance ahead
        return
    start = cut = 0
    for stretch in stretches(text, PART):
        cut += len(stretch)
        left, right, encode = stretch[-NEAR:], text[cut : cut + NEAR], tokenizer.encode
        if not right or encode(left) + encode(right) == encode(left + right):
            yield text[start:cut]
            start = cut
