"""Reading a SentencePiece .model file of BPE with byte fallback. See docs/real-tokenizers.md."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import regex

from tokenlab.bpe import BPETokenizer
from tokenlab.errors import TokenlabError, VocabularyUnavailable
from tokenlab.fast import bpe_fast
from tokenlab.formats.fallback import BYTE_ENTRIES, MARK, ByteFallback, byte_ids_of, piece_of
from tokenlab.formats.faults import Unsupported, faults_named
from tokenlab.support.added import AddedToken, AddedTokens, any_of
from tokenlab.support.checks import checked_text
from tokenlab.support.constants import INSTALL_WORK
from tokenlab.support.origin import Pair
from tokenlab.support.progress import collector_paused

# How every such file starts: the first entry of a list, with its piece, then its score or type.
SIGNATURE = regex.compile(rb"(?s)\n.{1,2}\n.{2,130}?[\x15\x18]")
TYPES = {1: "normal", 2: "special", 3: "special", 4: "whole", 6: "byte"}  # by the file's number


class Row(NamedTuple):
    id: int
    entry: str
    score: float
    type: str


@dataclass(frozen=True, kw_only=True, repr=False)
class SentencePieceModel(ByteFallback):
    """Where a tokenizer came from a .model file."""

    rows: tuple[Row, ...]
    dummy_prefix: bool
    # An entry can hold a character that is no entry itself. It takes part in merges under a
    # passing ID, and falls back on bytes if it is still alone at the end.
    passing_ids: dict[str, int]
    every_merge: tuple[dict[Pair, int], dict[Pair, int]]  # as `implied_merges` gives them

    def normalize(self, text: str) -> str:
        return (MARK if text and self.dummy_prefix else "") + text.replace(" ", MARK)

    def split(self, text: str) -> list[str]:
        chunks: list[str] = []
        for place, part in enumerate(self._finder.split(text) if self._whole else [text]):
            chunks += [part] if place % 2 else self.words(part)
        return chunks

    def look_up(self, chunk: str) -> tuple[int, ...]:
        if chunk in self._whole:
            return (self._whole[chunk],)
        if not self.passing_ids or self.passing_ids.keys().isdisjoint(chunk):
            return ()
        passing = {self.passing_ids[c]: c for c in chunk if c in self.passing_ids}
        word: list[int] = []
        for character in chunk:
            id = self.passing_ids.get(character)
            word += self.symbols(character) if id is None else [id]
        made, ranks = self.every_merge
        ids: list[int] = []
        for id in bpe_fast.apply_merges(word, ranks, tied=made):
            ids += self.symbols(passing[id]) if id in passing else [id]
        return tuple(ids)

    def join(self, pieces: Iterable[bytes]) -> bytes:
        return b"".join(pieces).removeprefix(b" " if self.dummy_prefix else b"")

    def truncate(self, merges: int) -> Self:
        smaller = super().truncate(merges)
        return replace(smaller, rows=tuple(row for row in self.rows if row.id in smaller.vocab))

    @cached_property
    def _whole(self) -> dict[str, int]:
        return {row.entry: row.id for row in self.rows if row.type == "whole"}

    @cached_property
    def _finder(self) -> regex.Pattern[str]:
        return regex.compile(f"({any_of(self._whole).pattern})")


def from_bytes(data: bytes, name: str) -> BPETokenizer:
    """The tokenizer in a .model file."""
    try:
        from google.protobuf.message import DecodeError
        from sentencepiece import sentencepiece_model_pb2
    except ImportError:
        cause = f"A SentencePiece model is read with sentencepiece and protobuf. {INSTALL_WORK}"
        raise VocabularyUnavailable(cause) from None
    model = vars(sentencepiece_model_pb2)["ModelProto"]()  # made as that module is imported
    try:
        model.ParseFromString(data)
    except DecodeError:
        model.Clear()
    if not model.HasField("normalizer_spec"):  # the settings come after the entries
        raise TokenlabError("It is a SentencePiece model that is cut short or damaged.")
    with faults_named("sentencepiece"):
        _check_settings(model)
    rows = [(id, e.piece, e.score, TYPES[e.type]) for id, e in enumerate(model.pieces)]
    return from_rows(rows, model.normalizer_spec.add_dummy_prefix, name)


def _check_settings(model: Any) -> None:
    trainer, normalizer = model.trainer_spec, model.normalizer_spec
    kind = trainer.ModelType.Name(trainer.model_type).lower()
    not_followed = {
        f"model_type={kind}": kind != "bpe",
        "byte_fallback=False": not trainer.byte_fallback,
        f"normalization_rule_name={normalizer.name:.40}": normalizer.precompiled_charsmap,
        "remove_extra_whitespaces=True": normalizer.remove_extra_whitespaces,
        "escape_whitespaces=False": not normalizer.escape_whitespaces,
        "treat_whitespace_as_suffix=True": trainer.treat_whitespace_as_suffix,
        "denormalization_rule_tsv": model.denormalizer_spec.precompiled_charsmap,
        "entries of the type UNUSED": any(entry.type not in TYPES for entry in model.pieces),
    }
    if found := [setting for setting, is_set in not_followed.items() if is_set]:
        raise Unsupported(" and ".join(found))


@faults_named("sentencepiece")
def from_rows(rows: Sequence[Sequence[Any]], dummy_prefix: bool, name: str) -> BPETokenizer:
    """The tokenizer with these entries, each given as a `Row` is."""
    table = _checked(rows, dummy_prefix)
    special = [row for row in table if row.type == "special"]
    ordinary = {row.entry: row.id for row in table if row.type != "special"}
    added = AddedTokens(AddedToken(row.id, row.entry, True, False) for row in special)
    to_make = [row for row in table if row.type == "normal" and len(row.entry) > 1]
    lacking = sorted({character for row in to_make for character in row.entry} - ordinary.keys())
    passing = {c: id for id, c in enumerate(lacking, max(row.id for row in table) + 1)}
    every_merge = implied_merges(to_make, ordinary | passing)
    is_listed = set(passing.values()).isdisjoint
    made, ranks = ({p: n for p, n in merges.items() if is_listed(p)} for merges in every_merge)
    first: dict[int, int] = {}  # the place of the first merge with each rank
    shared = {}
    for place, (pair, rank) in enumerate(ranks.items()):
        if first.setdefault(rank, place) != place:
            shared[pair] = first[rank]
    origin = SentencePieceModel(
        kind="sentencepiece",
        rows=table,
        dummy_prefix=dummy_prefix,
        passing_ids=passing,
        every_merge=every_merge if passing else ({}, {}),
        ids={entry.encode(): id for entry, id in ordinary.items()},
        vocab={row.id: piece_of(row.entry) for row in table} | added.vocab,
        added=added,
        splits=True,
        byte_ids=byte_ids_of(ordinary),
        merged_ids=tuple(made.values()),
        shared_ranks=shared,
        tied={pair: made[pair] for pair in shared},
        skips_merges=len(made) < len(to_make),
    )
    tokens = tuple(added.special_ids)
    return BPETokenizer(tuple(made), None, special_tokens=tokens, name=name, origin=origin)


def implied_merges(rows: list[Row], ids: dict[str, int]) -> tuple[dict[Pair, int], dict[Pair, int]]:
    """The ID that each merge makes and its rank, best first. Equal scores have equal ranks.

    The file has scores and no merges, and these are found as `ranked.implied_merges` finds them.
    """
    rank_of = {score: n for n, score in enumerate(sorted({r.score for r in rows}, reverse=True))}
    made: dict[Pair, int] = {}
    ranks: dict[Pair, int] = {}
    with collector_paused():
        for row in sorted(rows, key=lambda row: len(row.entry)):
            parts = bpe_fast.apply_merges([ids[c] for c in row.entry], ranks, tied=made)
            if len(parts) == 2:
                made[parts[0], parts[1]], ranks[parts[0], parts[1]] = row.id, rank_of[row.score]
    order = sorted(made, key=ranks.__getitem__)
    return {pair: made[pair] for pair in order}, {pair: ranks[pair] for pair in order}


def _checked(rows: Any, dummy_prefix: object) -> tuple[Row, ...]:
    def is_row(row: Any) -> bool:
        if not isinstance(row, list | tuple) or list(map(type, row)) != [int, str, float, str]:
            return False
        id, entry, score, kind = row
        is_text = entry != "" and checked_text(entry) == entry
        fits = kind in TYPES.values() and (kind == "byte") == (entry in BYTE_ENTRIES)
        return id >= 0 and is_text and fits and not math.isnan(score)

    if not (isinstance(rows, list) and all(map(is_row, rows)) and type(dummy_prefix) is bool):
        raise TokenlabError("One of its entries or settings is malformed.")
    if not len({row[0] for row in rows}) == len({row[1] for row in rows}) == len(rows):
        raise TokenlabError("An entry or an ID is listed twice.")
    return tuple(Row(*row) for row in rows)
