"""tiktoken's kind of vocabulary: a list of pieces, in which a piece's rank is its ID."""

from base64 import b64decode, b64encode
from collections.abc import Mapping

from tokenlab.bpe import BPETokenizer, Pair
from tokenlab.errors import TokenlabError
from tokenlab.fast import bpe_fast
from tokenlab.support.added import AddedToken, AddedTokens
from tokenlab.support.origin import Origin
from tokenlab.support.progress import collector_paused

_NOT_IN_UTF8 = {0xC0, 0xC1, *range(0xF5, 256)}  # no text has these bytes


class RankTable(Origin):
    """Where a tokenizer came from a .tiktoken file."""

    @property
    def table(self) -> str:
        return write_table(self.ids)


def write_table(ids: Mapping[bytes, int]) -> str:
    """The text of a .tiktoken file.

    >>> write_table({b"!": 0, b" the": 262, b"": 263})
    'IQ== 0\\nIHRoZQ== 262\\n= 263\\n'
    """
    return "".join(f"{b64encode(piece).decode() or '='} {id}\n" for piece, id in ids.items())


def read_table(table: str) -> dict[bytes, int]:
    """The ID of each piece in the text of a .tiktoken file, read as leniently as tiktoken does."""
    ids: dict[bytes, int] = {}
    for number, line in enumerate(table.splitlines(), start=1):
        if not line.strip():
            continue
        try:
            spelling, rank = line.split()
            piece, id = b64decode(spelling), int(rank)
        except ValueError:
            raise TokenlabError(
                f"Line {number} is {line!r:.40}, and should be base64, a space and a rank."
            ) from None
        if id < 0:
            raise TokenlabError(f"Line {number} has a negative rank.")
        if id >= bpe_fast.NEVER:
            raise TokenlabError(f"Line {number} has a rank too large for tiktoken's 32 bits.")
        ids[piece] = id
    check_bytes(ids)
    return ids


def check_bytes(ids: Mapping[bytes, int]) -> None:
    """Refuse a table that could not start every text."""
    missing = [value for value in range(256) if bytes([value]) not in ids]
    if not _NOT_IN_UTF8.issuperset(missing):
        raise TokenlabError(f"It lacks {len(missing)} of the 256 bytes, such as {missing[0]}.")


def implied_merges(ids: Mapping[bytes, int]) -> dict[Pair, int]:
    """The merges that do just what tiktoken does, in order, each with the ID that it makes.

    tiktoken has no merges. It joins the two neighbours that spell the piece of lowest rank. But
    until a piece is made, its bytes merge as they would alone, so it always comes from the same
    two halves. Encode it with the merges of all shorter pieces, and those halves are left.
    """
    byte_ids = [ids.get(bytes([value]), bpe_fast.NEVER) for value in range(256)]
    new_ids: dict[Pair, int] = {}
    with collector_paused():
        for piece in sorted(ids, key=len):
            parts = bpe_fast.apply_merges([byte_ids[value] for value in piece], new_ids)
            if len(parts) == 2 and bpe_fast.NEVER not in parts:
                new_ids[parts[0], parts[1]] = ids[piece]
    return {pair: new_ids[pair] for pair in sorted(new_ids, key=new_ids.__getitem__)}


def from_ranks(
    ids: dict[bytes, int], pattern: str | None, special: Mapping[str, int], name: str = ""
) -> BPETokenizer:
    """The tokenizer for a table of ranks, given the two things that the table leaves out."""
    vocab = {id: piece for piece, id in ids.items()}
    if len(vocab) < len(ids) or not vocab.keys().isdisjoint(special.values()):
        raise TokenlabError("Each piece and each special token needs an ID of its own.")
    added = AddedTokens(AddedToken(id, token, True, False) for token, id in special.items())
    merges = implied_merges(ids)
    origin = RankTable(
        kind="tiktoken",
        ids=ids,
        vocab=vocab | added.vocab,
        added=added,
        byte_ids=tuple(ids.get(bytes([value])) for value in range(256)),
        merged_ids=tuple(merges.values()),
        looks_up_whole=True,
        follows_its_ids=True,
        skips_merges=len(merges) < sum(len(piece) > 1 for piece in ids),
    )
    tokens = tuple(special)
    return BPETokenizer(tuple(merges), pattern, special_tokens=tokens, name=name, origin=origin)
