"""What a tokenizer that was trained elsewhere brings with it: its own IDs, and its own stages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from tokenlab.errors import TokenlabError
from tokenlab.support.added import AddedTokens

Pair = tuple[int, int]


@dataclass(frozen=True, kw_only=True, repr=False)
class Origin:
    """The defaults change nothing, and are those of a tokenizer that was trained here."""

    kind: str = ""  # in the saved format
    ids: dict[bytes, int] = field(default_factory=dict)  # of the model's own pieces
    vocab: dict[int, bytes] = field(default_factory=dict)  # those, and the added tokens
    added: AddedTokens = field(default_factory=AddedTokens)
    splits: bool = False  # whether `split` takes the place of the tokenizer's own
    document: Mapping[str, Any] = field(default_factory=dict)  # the tokenizer.json, if there is one
    folder: Path | None = field(default=None, compare=False)  # where its settings lie, if local

    # For BPE
    starts_from: ClassVar[str] = "bytes"
    byte_ids: tuple[int | None, ...] = tuple(range(256))  # None where the vocabulary lacks a byte
    merged_ids: tuple[int, ...] = ()
    # For each merge that ties with an earlier one: their rank, and the ID that it makes.
    shared_ranks: dict[Pair, int] = field(default_factory=dict)
    tied: dict[Pair, int] = field(default_factory=dict)
    looks_up_whole: bool = False  # a chunk that is a piece needs no merging
    follows_its_ids: bool = False  # the merges were worked out from the IDs, as tiktoken has it
    skips_merges: bool = False  # some text becomes an entry that merging would not give

    # For Unigram
    special_scores: dict[str, float] = field(default_factory=dict)

    def steps(self, stage: str) -> list[Mapping[str, Any]]:
        """The file's components for "normalizer", "pre_tokenizer" or "decoder", in order."""
        return []

    def normalize(self, text: str) -> str:
        return text

    def split(self, text: str) -> list[str]:
        return [text] if text else []

    def join(self, pieces: Iterable[bytes]) -> bytes:
        """Put pieces together, and undo whatever `split` wrote in place of spaces."""
        return b"".join(pieces)

    def pieces(self) -> list[bytes]:
        return sorted(self.ids, key=self.ids.__getitem__)

    def symbols(self, chunk: str) -> tuple[int, ...]:
        """The IDs that BPE starts a chunk as. A byte that has none is dropped."""
        ids = map(self.byte_ids.__getitem__, as_bytes(chunk))
        return tuple([id for id in ids if id is not None])

    def look_up(self, chunk: str) -> tuple[int, ...]:
        """The chunk's IDs, where the merges do not decide them. Otherwise nothing."""
        id = self.ids.get(as_bytes(chunk)) if self.looks_up_whole else None
        return () if id is None else (id,)

    def merge_once(
        self, word: tuple[int, ...], ranks: Mapping[Pair, int], rank: int
    ) -> tuple[int, ...]:
        """The word after a rank's leftmost merge, where a step makes only one. Else nothing."""
        return ()

    def check_history(self, merges: Sequence[Pair], owner: object) -> None:
        """Refuse unless undoing the last merges gives the tokenizer as it once stood."""
        made, in_order = self.vocab.keys() - self.merged_ids, not self.skips_merges
        for pair, new in zip(merges, self.merged_ids, strict=False):
            in_order = in_order and new not in made and made.issuperset(pair)
            made.add(new)
        if not in_order:
            raise TokenlabError(
                f"{owner!r} has entries that are not made by one merge of two earlier ones, "
                "so it has no smaller sizes. Use compare() to measure it as it is."
            )

    def truncate(self, merges: int) -> Self:
        """Without the entries that later merges make. Every other entry keeps its ID."""
        dropped = set(self.merged_ids[merges:])
        tied = {pair: id for pair, id in self.tied.items() if id not in dropped}
        return replace(
            self,
            ids={piece: id for piece, id in self.ids.items() if id not in dropped},
            vocab={id: piece for id, piece in self.vocab.items() if id not in dropped},
            merged_ids=self.merged_ids[:merges],
            shared_ranks={pair: self.shared_ranks[pair] for pair in tied},
            tied=tied,
        )


TRAINED = Origin()


def as_bytes(chunk: str) -> bytes:
    """A file's pre-tokenizers can cut a character in two, and surrogateescape carries each half."""
    return chunk.encode("utf-8", "surrogateescape")
