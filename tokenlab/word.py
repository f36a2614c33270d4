"""One token for each word or punctuation mark. Lesson 02."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import regex

from tokenlab.base import Tokenizer
from tokenlab.fast.split_fast import in_stretches
from tokenlab.split import count_chunks
from tokenlab.support import checks
from tokenlab.support.constants import UNKNOWN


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
    unknown_id: ClassVar[int] = 0

    def __post_init__(self) -> None:
        checks.check_and_store(self, entries=checks.checked_spellings(self.entries, "entries"))

    @classmethod
    def train(cls, texts: str | Iterable[str], vocab_size: int | None = None) -> Self:
        """Keep every chunk of the texts, or the commonest that fit in `vocab_size`."""
        room = None if vocab_size is None else checks.room_left(vocab_size, 1, UNKNOWN)
        cut = in_stretches(cls(entries=()).split)  # even an empty tokenizer knows how to split
        return cls(tuple(by_frequency(count_chunks(texts, cut))[:room]))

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
