"""The pipeline that every tokenizer shares: normalize, split, encode each chunk; then decode."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from types import MappingProxyType
from typing import NamedTuple

import regex

from tokenlab.chunk_cache import ChunkCache
from tokenlab.errors import TokenlabError, checked_id_list, checked_spellings, checked_text
from tokenlab.split import any_of

UNKNOWN = "[UNK]"


class Token(NamedTuple):
    """An entry of a vocabulary. The piece is bytes, since a token can be part of a character."""

    id: int
    piece: bytes


@dataclass(frozen=True, kw_only=True, repr=False)
class Tokenizer(ABC):
    """Turns text into IDs and back. Each kind supplies `pieces` and `encode_chunk`."""

    special_tokens: Sequence[str] = ()
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        checked_text(self.name)
        special_tokens = checked_spellings(self.special_tokens, "special_tokens")
        object.__setattr__(self, "special_tokens", special_tokens)  # the class is frozen

    # The vocabulary

    @abstractmethod
    def pieces(self) -> Sequence[bytes]:
        """The ordinary pieces, in the order of their IDs."""

    @property
    def vocab(self) -> Mapping[int, bytes]:
        """The piece for each ID, special tokens included."""
        return MappingProxyType(self._vocab)

    @property
    def vocab_size(self) -> int:
        """The number of entries, special tokens included."""
        return len(self._vocab)

    @property
    def unknown_id(self) -> int | None:
        """The ID that stands in for text outside the vocabulary, if there is one."""
        return None

    @cached_property
    def _special_ids(self) -> dict[str, int]:
        first = len(self.pieces()) if self.special_tokens else 0
        return {token: id for id, token in enumerate(self.special_tokens, first)}

    @cached_property
    def _vocab(self) -> dict[int, bytes]:
        special = {id: token.encode() for token, id in self._special_ids.items()}
        return dict(enumerate(self.pieces())) | special

    # The stages, each callable alone

    def normalize(self, text: str) -> str:
        """Tidy the text before it is cut. Most tokenizers leave it alone."""
        return text

    def split(self, text: str) -> list[str]:
        """Cut the text into chunks, which no token may cross."""
        return [text] if text else []

    @abstractmethod
    def encode_chunk(self, chunk: str) -> Sequence[int]:
        """The IDs of one chunk."""

    def join(self, pieces: Iterable[bytes]) -> bytes:
        """Put pieces back together."""
        return b"".join(pieces)

    # The pipeline

    def encode(self, text: str, special: bool = False) -> list[int]:
        """The IDs of a text. A special token's spelling is ordinary text unless `special`."""
        text = checked_text(text)
        ids = []
        for position, part in enumerate(self._special_search.split(text) if special else [text]):
            if position % 2:  # ordinary text and special tokens come by turns
                ids.append(self._special_ids[part])
            else:
                chunks = self.split(self.normalize(part))
                self._cache.extend(ids, chunks, self._encode_chunks)  # most chunks are repeats
        return ids

    def tokenize(self, text: str, special: bool = False) -> list[Token]:
        """Like `encode`, with each ID's piece beside it."""
        return [Token(id, self._vocab[id]) for id in self.encode(text, special)]

    def decode(self, ids: Iterable[int]) -> str:
        """The text of some IDs. Bytes that are not valid UTF-8 come out as U+FFFD."""
        pieces = map(self._piece, checked_id_list(ids))
        # One character's bytes can lie in several tokens, so join first and decode once.
        return self.join(pieces).decode("utf-8", errors="replace")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the tokenizer to one JSON file, which `tokenlab.load` reads."""
        from tokenlab.saved import save  # that module imports every kind of tokenizer

        save(self, path)

    @cached_property
    def _cache(self) -> ChunkCache:
        return ChunkCache()

    def _encode_chunks(self, chunks: list[str]) -> Iterable[Sequence[int]]:
        return map(self.encode_chunk, chunks)

    @cached_property
    def _special_search(self) -> regex.Pattern[str]:
        return any_of(self.special_tokens)

    def _piece(self, id: int) -> bytes:
        if id in self._vocab:
            return self._vocab[id]
        raise TokenlabError(
            f"{id!r:.40} is not an ID of {self!r}, whose highest is {max(self._vocab)}. "
            "Decode IDs with the tokenizer that made them."
        )

    def __repr__(self) -> str:
        kind = f"{type(self).__name__} {self.name!r}" if self.name else type(self).__name__
        return f"<{kind}: {self.vocab_size:,} entries>"
