"""The pipeline that every tokenizer shares: normalize, split, encode each chunk; then decode."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from tokenlab.fast.cache import Cache
from tokenlab.support import checks, progress, schema, spans
from tokenlab.support.added import AddedTokens
from tokenlab.support.origin import TRAINED, Origin


class Token(NamedTuple):
    """An entry of a vocabulary. The piece is bytes, since a token can be part of a character."""

    id: int
    piece: bytes


@dataclass(frozen=True, kw_only=True, repr=False)
class Tokenizer(ABC):
    """Read `encode` and `decode` first. Each kind supplies `pieces` and `encode_chunk`."""

    special_tokens: Sequence[str] = ()  # markers, such as <|endoftext|>
    name: str = field(default="", compare=False)
    origin: Origin = field(default=TRAINED, hash=False)  # changes nothing unless loaded
    unknown_id: ClassVar[int | None] = None  # stands in for text outside the vocabulary

    def __post_init__(self) -> None:
        checks.check_and_store(self)

    def encode(self, text: str, special: bool = False) -> list[int]:
        """The IDs of a text. A special token's spelling is ordinary text unless `special`."""
        ids: list[int] = []
        cache = self._cache
        for part in self.parts(text, special):
            if isinstance(part, int):  # a special token's ID
                ids.append(part)
            else:
                for chunk in progress.with_bar_if_many(self.split(part)):
                    ids += cache[chunk]  # encode_chunk(chunk), remembered for next time
        return ids

    def parts(self, text: str, special: bool = False) -> Iterator[str | int]:
        """Yield the normalized text. If `special`, cut it at special tokens and yield their IDs."""
        return self.added_tokens.cut(checks.checked_text(text), special, self.normalize)

    def tokenize(self, text: str, special: bool = False) -> list[Token]:
        """Like `encode`, with each ID's piece beside it."""
        return [Token(id, self._vocab[id]) for id in self.encode(text, special)]

    def offsets(self, text: str, special: bool = False) -> list[tuple[int, int]]:
        """For each ID that `encode` gives, the start and end of its characters in the text."""
        return spans.offsets(self, text, special)

    def decode(self, ids: Iterable[int]) -> str:
        """The text of some IDs. Bytes that are not valid UTF-8 come out as U+FFFD."""
        pieces = (self._vocab[id] for id in checks.checked_ids(ids, self._vocab, self))
        # One character's bytes can lie in several tokens, so join first and decode once.
        return self.join(pieces).decode("utf-8", errors="replace")

    def normalize(self, text: str) -> str:
        """Tidy the text before it is cut. Tokenizers that are trained here leave it alone."""
        return self.origin.normalize(text)

    def split(self, text: str) -> list[str]:
        """Cut the text into chunks, which no token may cross."""
        return [text] if text else []

    @abstractmethod
    def encode_chunk(self, chunk: str) -> Sequence[int]:
        """The IDs of one chunk."""

    def join(self, pieces: Iterable[bytes]) -> bytes:
        """Put pieces back together."""
        return self.origin.join(pieces)

    @abstractmethod
    def pieces(self) -> Sequence[bytes]:
        """The ordinary pieces, in the order of their IDs."""

    @property
    def vocab(self) -> Mapping[int, bytes]:
        """The piece for each ID, special tokens included."""
        return MappingProxyType(self._vocab)  # read-only

    @property
    def vocab_size(self) -> int:
        """The number of entries, special tokens included."""
        return len(self._vocab)

    @cached_property
    def added_tokens(self) -> AddedTokens:
        """The tokens that are found whole, before splitting. Ours take the last IDs."""
        return self.origin.added or AddedTokens.numbered(self.special_tokens, len(self.pieces()))

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write one JSON file, which `load` reads. Only `overwrite` replaces any other kind."""
        schema.save(self, path, overwrite)

    @cached_property
    def _vocab(self) -> dict[int, bytes]:
        return self.origin.vocab or (dict(enumerate(self.pieces())) | self.added_tokens.vocab)

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self.encode_chunk)

    def __repr__(self) -> str:
        kind = f"{type(self).__name__} {self.name!r}" if self.name else type(self).__name__
        return f"<{kind}: {self.vocab_size:,} entries>"
