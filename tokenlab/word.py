"""One token for each word or punctuation mark. Lesson 02."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import regex

from tokenlab.base import UNKNOWN, Tokenizer
from tokenlab.errors import check_vocab_size, checked_spellings
from tokenlab.split import count_chunks
from tokenlab.split_fast import in_stretches


def split_words(text: str) -> list[str]:
    """Words and single punctuation marks. Whitespace is dropped.

    >>> split_words("Ripe,  red!")
    ['Ripe', ',', 'red', '!']
    """
    return regex.findall(r"\w+|[^\w\s]", text)


def by_frequency(counts: Counter[str]) -> list[str]:
    """The commonest first. Ties go alphabetically, so the order of the texts does not matter."""
    return sorted(counts, key=lambda entry: (-counts[entry], entry))


@dataclass(frozen=True, repr=False)
class LookupTokenizer(Tokenizer):
    """Looks each chunk up whole. `[UNK]` is ID 0, and the entries follow from 1."""

    entries: tuple[str, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "entries", checked_spellings(self.entries, "entries"))

    @classmethod
    def train(cls, texts: str | Iterable[str], vocab_size: int | None = None) -> Self:
        """Keep every chunk of the texts, or the commonest that fit in `vocab_size`."""
        if vocab_size is not None:
            check_vocab_size(vocab_size, 1, UNKNOWN)
        entries = by_frequency(count_chunks(texts, in_stretches(cls(()).split)))
        return cls(tuple(entries if vocab_size is None else entries[: vocab_size - 1]))

    @property
    def unknown_id(self) -> int:
        return 0

    def pieces(self) -> list[bytes]:
        return [entry.encode() for entry in (UNKNOWN, *self.entries)]

    def encode_chunk(self, chunk: str) -> list[int]:
        return [self._ids.get(chunk, self.unknown_id)]

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {entry: id for id, entry in enumerate(self.entries, start=1)}


class WordTokenizer(LookupTokenizer):
    """Keeps case and loses whitespace: `decode` puts one space between every two tokens."""

    def split(self, text: str) -> list[str]:
        return split_words(text)

    def join(self, pieces: Iterable[bytes]) -> bytes:
        return b" ".join(pieces)
