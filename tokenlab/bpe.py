"""Byte-pair encoding: start from bytes, and keep merging the commonest pair. Lessons 04 and 05.

The functions here are the whole algorithm. `bpe_fast` has a faster twin of `learn_merges` and of
`apply_merges`, with the same results, and the tokenizer calls those.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import Self

from tokenlab import bpe_fast
from tokenlab.base import Tokenizer
from tokenlab.bpe_many import Merger
from tokenlab.errors import TokenlabError, check_vocab_size, checked_merges
from tokenlab.progress import run_steps
from tokenlab.split import check_pattern, compile_pattern, count_chunks, each_chunk

Pair = tuple[int, int]
Word = tuple[int, ...]  # a chunk of text, as the tokens it is cut into so far


def count_pairs(words: Mapping[Word, int]) -> Counter[Pair]:
    """How often each pair of neighbours occurs, given how often each word does.

    >>> count_pairs({(1, 2, 3): 5, (2, 3): 1})
    Counter({(2, 3): 6, (1, 2): 5})
    """
    counts: Counter[Pair] = Counter()
    for word, frequency in words.items():
        for pair in pairwise(word):
            counts[pair] += frequency
    return counts


def best_pair(counts: Mapping[Pair, int]) -> Pair:
    """The pair with the highest count; among equals, the one with the smallest IDs.

    >>> best_pair({(1, 2): 5, (3, 1): 6, (2, 3): 6})
    (2, 3)
    """
    return min(counts, key=lambda pair: (-counts[pair], pair))


def merge(word: Word, pair: Pair, new: int) -> Word:
    """The word with each occurrence of the pair replaced by `new`, from left to right.

    >>> merge((1, 1, 1, 2), (1, 1), 9)
    (9, 1, 2)
    """
    merged, i = [], 0
    while i < len(word):
        if word[i : i + 2] == pair:
            merged.append(new)
            i += 2
        else:
            merged.append(word[i])
            i += 1
    return tuple(merged)


def learn_merges(words: Mapping[Word, int]) -> Iterator[tuple[Pair, int]]:
    """Yield each pair to merge, with its count, until no pair is left. New IDs start at 256.

    >>> list(learn_merges({(1, 2, 3): 5, (2, 3): 1}))
    [((2, 3), 6), ((1, 256), 5)]
    """
    new = 256
    while counts := count_pairs(words):
        pair = best_pair(counts)
        yield pair, counts[pair]
        words = {merge(word, pair, new): frequency for word, frequency in words.items()}
        new += 1


def build_vocab(merges: Iterable[Pair]) -> list[bytes]:
    """The piece for each ID: the 256 bytes, then one for each merge.

    >>> build_vocab([(97, 98), (256, 99)])[256:]
    [b'ab', b'abc']
    """
    vocab = [bytes([value]) for value in range(256)]
    for left, right in merges:
        vocab.append(vocab[left] + vocab[right])
    return vocab


def apply_merges(word: Word, new_ids: Mapping[Pair, int]) -> Iterator[Word]:
    """Yield the word, then the word after each merge that applies, earliest learned first.

    >>> list(apply_merges((1, 2, 3), {(2, 3): 256, (1, 2): 257}))
    [(1, 2, 3), (1, 256)]
    """
    yield word
    while known := [pair for pair in pairwise(word) if pair in new_ids]:
        pair = min(known, key=lambda pair: new_ids[pair])
        word = merge(word, pair, new_ids[pair])
        yield word


def count_words(
    texts: str | Iterable[str], pattern: str | None, special_tokens: Sequence[str] = ()
) -> dict[Word, int]:
    """Each distinct chunk of the texts, as bytes, with how often it occurs.

    >>> count_words("a b b", "cl100k")
    {(97,): 1, (32, 98): 2}
    """
    check_pattern(pattern)
    chunks = count_chunks(texts, lambda text: each_chunk(text, pattern), special_tokens)
    return {tuple(chunk.encode()): frequency for chunk, frequency in chunks.items()}


@dataclass(frozen=True, repr=False)
class BPETokenizer(Tokenizer):
    """Byte-level BPE. IDs are the 256 bytes, then the merges in order, then special tokens."""

    merges: tuple[Pair, ...]
    pattern: str | None = "cl100k"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "merges", checked_merges(self.merges))
        if self.pattern is not None:
            compile_pattern(self.pattern)

    @classmethod
    def train(
        cls,
        texts: str | Iterable[str],
        vocab_size: int = 1000,
        pattern: str | None = "cl100k",
        special_tokens: Sequence[str] = (),
    ) -> Self:
        """Learn merges from the texts until there are `vocab_size` entries or no pairs."""
        untrained = cls((), pattern, special_tokens=special_tokens)
        wanted = untrained._merges_that_fit(vocab_size)
        steps = bpe_fast.learn_merges(count_words(texts, pattern, untrained.special_tokens))
        merges = tuple(pair for pair, _ in run_steps(islice(steps, wanted), "Merging", wanted))
        trained = replace(untrained, merges=merges)
        if len(trained.merges) < wanted:
            notice = (
                f"Training stopped at {trained.vocab_size:,} entries: no pair is left to merge."
            )
            print(notice, file=sys.stderr)
        return trained

    def truncate(self, vocab_size: int) -> Self:
        """The tokenizer that training would have given, had it stopped at `vocab_size`."""
        wanted = self._merges_that_fit(vocab_size)
        if wanted > len(self.merges):
            raise TokenlabError(
                f"Cannot truncate {self!r} to {vocab_size:,}. "
                f"Use {self.vocab_size} or less, or train a larger tokenizer."
            )
        return replace(self, merges=self.merges[:wanted])

    @cached_property
    def merged_ids(self) -> tuple[int, ...]:
        """The ID that each of the `merges` makes."""
        return tuple(range(256, 256 + len(self.merges)))

    def pieces(self) -> list[bytes]:
        return build_vocab(self.merges)

    def split(self, text: str) -> list[str]:
        return list(each_chunk(text, self.pattern))

    def encode_steps(self, chunk: str) -> Iterator[Word]:
        """Yield the chunk's IDs as single bytes, then after each merge."""
        return apply_merges(tuple(chunk.encode()), self._new_ids)

    def encode_chunk(self, chunk: str) -> Sequence[int]:
        return bpe_fast.apply_merges(chunk.encode(), self._new_ids)

    def _encode_chunks(self, chunks: list[str]) -> Iterable[Sequence[int]]:
        if type(self) is not BPETokenizer:  # a subclass may have its own `encode_chunk`
            return super()._encode_chunks(chunks)
        return Merger(self._new_ids).merge([chunk.encode() for chunk in chunks])

    @cached_property
    def _new_ids(self) -> dict[Pair, int]:
        return {pair: new for new, pair in enumerate(self.merges, start=256)}

    def _merges_that_fit(self, vocab_size: int) -> int:
        fixed = 256 + len(self.special_tokens)
        contents = "the 256 bytes" + (" and the special tokens" if self.special_tokens else "")
        check_vocab_size(vocab_size, fixed, contents)
        return vocab_size - fixed
