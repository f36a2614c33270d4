"""tiktoken's kind of vocabulary: a list of pieces, in which a piece's rank is its ID."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from tokenlab import bpe_fast
from tokenlab.base import Tokenizer
from tokenlab.bpe import Pair, Word
from tokenlab.bpe_many import Merger
from tokenlab.errors import TokenlabError, checked_text
from tokenlab.sources.loaded import LoadedBPE, Ranks
from tokenlab.split import compile_pattern


def write_table(ids: Mapping[bytes, int]) -> str:
    """The text of a .tiktoken file.

    >>> write_table({b"!": 0, b" the": 262})
    'IQ== 0\\nIHRoZQ== 262\\n'
    """
    return "".join(f"{b64encode(piece).decode()} {id}\n" for piece, id in ids.items())


def read_table(table: str) -> dict[bytes, int]:
    """The ID of each piece in the text of a .tiktoken file."""
    ids: dict[bytes, int] = {}
    for number, line in enumerate(table.splitlines(), start=1):
        if not line.strip():
            continue
        try:
            spelling, rank = line.split()
            piece, id = b64decode(spelling, validate=True), int(rank)
        except ValueError:
            raise TokenlabError(
                f"Line {number} is {line!r:.40}, and should be base64, a space and a rank."
            ) from None
        if piece in ids or id < 0:
            raise TokenlabError(f"Line {number} repeats a piece, or has a negative rank.")
        if id >= bpe_fast.NEVER:
            raise TokenlabError(f"Line {number} has a rank too large for tiktoken's 32 bits.")
        ids[piece] = id
    if missing := [value for value in range(256) if bytes([value]) not in ids]:
        raise TokenlabError(f"It lacks {len(missing)} of the 256 bytes, such as {missing[0]}.")
    return ids


@dataclass(frozen=True, kw_only=True, repr=False)
class TiktokenBPE(LoadedBPE):
    """Joins the two neighbours that spell the piece of lowest rank."""

    kind = "tiktoken"

    table: str  # the text of a .tiktoken file
    special_ids: tuple[int, ...] = ()  # one for each of the special tokens

    def __post_init__(self) -> None:
        Tokenizer.__post_init__(self)
        if self.pattern is not None:
            compile_pattern(self.pattern)
        ids = self.special_ids
        if not isinstance(ids, list | tuple) or not all(type(i) is int and i >= 0 for i in ids):
            raise TokenlabError(f"special_ids is {ids!r:.40}. List whole numbers.")
        object.__setattr__(self, "special_ids", tuple(ids))
        entries = len(self._ids) + len(set(ids))  # o200k_harmony spells one special ID two ways
        if len(ids) != len(self.special_tokens) or self.vocab_size < entries:
            raise TokenlabError("Each piece and each special token needs an ID of its own.")

    @cached_property  # type: ignore[misc]  # a field of BPETokenizer, here worked out on first use
    def merges(self) -> tuple[Pair, ...]:
        """The file lists none. Encode a piece with the merges before it: two halves are left."""
        new_ids: dict[Pair, int] = {}
        for piece in self.pieces():
            parts = bpe_fast.apply_merges([self._byte_ids[value] for value in piece], new_ids)
            if len(parts) == 2:
                new_ids[parts[0], parts[1]] = self._ids[piece]
        return tuple(new_ids)

    def truncate(self, vocab_size: int) -> Self:
        """The tokenizer without its last merges. Every entry that is left keeps its ID."""
        dropped = set(self.merged_ids[self._merges_that_fit(vocab_size) :])
        kept = {piece: id for piece, id in self._ids.items() if id not in dropped}
        return replace(self, table=write_table(kept))

    @cached_property
    def _ids(self) -> dict[bytes, int]:
        return read_table(checked_text(self.table))

    @cached_property
    def _byte_ids(self) -> list[int]:
        return [self._ids[bytes([value])] for value in range(256)]

    @cached_property
    def _special_ids(self) -> dict[str, int]:
        return dict(zip(self.special_tokens, self.special_ids, strict=True))

    @cached_property
    def _vocab(self) -> dict[int, bytes]:
        special = {id: token.encode() for token, id in self._special_ids.items()}
        return {id: piece for piece, id in self._ids.items()} | special

    def _byte_ranks(self, chunk: str) -> Word:
        return tuple(self._byte_ids[value] for value in chunk.encode())

    @cached_property
    def _ranks(self) -> Ranks:
        ids, vocab = self._ids, self._vocab

        def get(pair: Pair, default: int | None = None) -> int | None:
            return ids.get(vocab[pair[0]] + vocab[pair[1]], default)

        return Ranks(get)

    @cached_property
    def _merger(self) -> Merger:
        return Merger(self._ranks, self._byte_ids)

    def _encode_chunks(self, chunks: list[str]) -> Iterable[Sequence[int]]:
        words = [chunk.encode() for chunk in chunks]
        whole = list(map(self._ids.get, words))
        in_parts = [word for word, id in zip(words, whole, strict=True) if id is None]
        merged = iter(self._merger.merge(in_parts))
        return [next(merged) if id is None else (id,) for id in whole]

    def _ids_of(self, ranks: Sequence[int]) -> Word:
        return tuple(ranks)

    def _whole(self, chunk: str) -> int | None:
        return self._ids.get(chunk.encode())

    def _skips_merges(self) -> bool:
        return 256 + len(self.merges) < len(self._ids)
