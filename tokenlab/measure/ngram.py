"""A small language model for any tokenizer, to judge the tokenizer by. Lesson 13.

`count_ngrams` and `probability` are the whole model, with Kneser-Ney smoothing. `Counts` is their
faster twin, with the same results, and `NgramModel` calls that.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from numbers import Integral
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tokenlab.base import Tokenizer
from tokenlab.errors import TokenlabError
from tokenlab.sources.named import TokenizerOrName, resolve
from tokenlab.support.checks import checked_ids, checked_texts

Context = tuple[int, ...]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

DISCOUNT = 0.75
STOP = 256  # ends the bytes of a gap
GAP_BASE = 2**20  # room for the bytes, STOP and the hints
GAP_SAMPLE = 3_000_000  # about the most tokens whose gaps are counted: each takes a Python step


def count_ngrams(
    texts: Iterable[Sequence[int]], order: int, end: int
) -> dict[Context, Counter[int]]:
    """What follows each context of fewer than `order` IDs. `end` marks both ends of a text.

    >>> count_ngrams([[1, 1]], order=2, end=9)
    {(9,): Counter({1: 1}), (): Counter({1: 2, 9: 1}), (1,): Counter({1: 1, 9: 1})}
    """
    followers: dict[Context, Counter[int]] = defaultdict(Counter)
    for ids in texts:
        padded = (*[end] * (order - 1), *ids, end)
        for i in range(order - 1, len(padded)):
            for length in reversed(range(order)):
                seen = followers[padded[i - length : i]]
                seen[padded[i]] += 1
                if seen[padded[i]] > 1:  # shorter contexts are for surprises, so count only those
                    break
    return dict(followers)


def probability(
    followers: Mapping[Context, Counter[int]], context: Context, id: int, size: int
) -> float:
    """Take a little from each count, and share that out as a shorter context would.

    With no context left, all `size` IDs get equal shares, so that nothing is impossible.

    >>> probability({(): Counter({0: 3, 1: 1})}, (), 2, size=3)
    0.125
    """
    shorter = probability(followers, context[1:], id, size) if context else 1 / size
    if not (seen := followers.get(context)):
        return shorter
    return (max(seen[id] - DISCOUNT, 0) + DISCOUNT * len(seen) * shorter) / seen.total()


def pack(ids: Sequence[int] | Integers, order: int, base: int) -> Integers:
    """The n-gram that ends at each ID, as the digits of one number. The top digit is the padding.

    >>> pack([1, 2, 9], order=2, base=10).tolist()
    [91, 12, 29]
    """
    padded = np.concatenate([np.full(order - 1, base - 1), np.asarray(ids, dtype=np.int64)])
    ngrams = np.zeros(len(ids), dtype=np.int64)
    for start in range(order):
        ngrams = ngrams * base + padded[start : start + len(ids)]
    return ngrams


class Counts:
    """Packed n-grams in sorted order, where all those that share a context lie side by side."""

    def __init__(self, ngrams: Iterable[Integers], order: int, base: int, size: int) -> None:
        longer = np.concatenate(list(ngrams))
        self.base, self.size, self.total = base, size, len(longer)
        self.tables: list[tuple[Integers, Integers]] = []  # n-grams, and their running counts
        for length in range(order, 0, -1):
            distinct, counts = np.unique(longer % base**length, return_counts=True)
            self.tables.insert(0, (distinct, np.concatenate([[0], counts.cumsum()])))
            longer = distinct

    def probabilities(self, ngrams: Integers) -> Floats:
        """The probability of each n-gram's last ID, given the others."""
        ngrams, repeats = np.unique(ngrams, return_inverse=True)
        result = np.full(len(ngrams), 1 / self.size)
        for length, (distinct, running) in enumerate(self.tables, start=1):
            ngram = ngrams % self.base**length
            context = ngram - ngram % self.base
            bounds = [context, context + self.base, ngram, ngram + 1]
            first, last, here, after = np.searchsorted(distinct, bounds)
            count, total = running[after] - running[here], running[last] - running[first]
            shares = np.maximum(count - DISCOUNT, 0) + DISCOUNT * (last - first) * result
            np.divide(shares, total, out=result, where=total > 0)
        return result[repeats]


def spelling(tok: Tokenizer, id: int) -> bytes:
    """What an ID says of the text for certain: nothing if unknown, and no "##" or guessed space."""
    if id == tok.unknown_id:
        return b""
    piece = tok.vocab[id]
    second = tok.join([piece, piece])[len(tok.join([piece])) :]
    return piece if second == piece else second.strip()


def find_gaps(tok: Tokenizer, ids: Iterable[int], text: str) -> list[bytes]:
    """The bytes that the IDs leave out: a gap before each token, and one after the last.

    >>> from tokenlab import WordTokenizer
    >>> find_gaps(WordTokenizer(("ripe", "!")), [1, 0, 2], "ripe  fig!")
    [b'', b'', b'  fig', b'']
    """
    data, done, gaps = text.encode(), 0, []
    spell = cache(lambda id: spelling(tok, id))
    for piece in map(spell, ids):
        if (start := data.find(piece, done)) < 0:
            raise TokenlabError(
                f"{tok!r} rewrites the text {text!r:.40}, so its IDs are not a code for it. "
                "Use a tokenizer that does not normalize, or normalize the texts first and "
                "measure every tokenizer on those."
            )
        gaps.append(data[done:start])
        done = start + len(piece)
    return [*gaps, data[done:]]


class Score(NamedTuple):
    """What it takes to send some texts to someone who has the model."""

    tokens: int  # with one for the end of each text
    bytes: int
    token_bits: float
    gap_bits: float  # for whatever the tokenizer lost

    @property
    def perplexity(self) -> float:
        """Per token, and blind to the gaps, so it cannot compare two tokenizers."""
        return float(2 ** (self.token_bits / self.tokens))

    @property
    def bits_per_byte(self) -> float:
        """The length of a lossless code for the texts, over their size in UTF-8."""
        return (self.token_bits + self.gap_bits) / self.bytes


@dataclass(frozen=True, repr=False, eq=False)
class NgramModel:
    """Predicts each token from the `order - 1` before it."""

    tok: Tokenizer
    order: int
    end: int  # one more than the highest ID: the symbol for the end of a text
    counts: Counts
    texts: tuple[str, ...]

    @classmethod
    def train(cls, tok: TokenizerOrName, texts: str | Iterable[str], order: int = 3) -> Self:
        """Count the n-grams of the texts. None crosses from one text to the next."""
        tok = resolve(tok)
        size = max(tok.vocab) + 2
        highest = max(n for n in range(63) if size**n < 2**63)  # a packed n-gram must fit
        if not isinstance(order, Integral) or not 1 <= order <= highest:
            raise TokenlabError(f"order is {order!r:.40}. For {tok!r}, use 1 to {highest}.")
        if not (texts := tuple(checked_texts(texts))):
            raise TokenlabError("There is nothing to train on. Pass at least one text.")
        ngrams = (pack([*tok.encode(text), size - 1], order, size) for text in texts)
        return cls(tok, int(order), size - 1, Counts(ngrams, order, size, size), texts)

    def next_probabilities(self, ids: Iterable[int]) -> Floats:
        """The probability of each ID, and last of the end, in a text that begins with these."""
        ids = checked_ids(ids, self.tok.vocab, self.tok)
        return self._after(self._pack([*ids, 0])[-1])

    def entropies(self, text: str) -> Floats:
        """How unsure the model is, in bits, just before it sees each token of the text."""
        ids = self.tok.encode(text)
        contexts, repeats = np.unique(self._pack([*ids, 0])[:-1] - ids, return_inverse=True)
        return np.array([-p @ np.log2(p) for p in map(self._after, contexts)])[repeats]

    def token_bits(self, text: str) -> Floats:
        """The surprise at each token of the text, and last at its end."""
        ids = self.tok.encode(text)
        return -np.log2(self.counts.probabilities(self._pack([*ids, self.end])))

    def score(self, texts: str | Iterable[str]) -> Score:
        """Measure the model on held-out texts, charging for every byte of them."""
        tokens, size, token_bits, gap_bits = 0, 0, 0.0, 0.0
        for text in checked_texts(texts):
            ids = self.tok.encode(text)
            tokens, size = tokens + len(ids) + 1, size + len(text.encode())
            token_bits += _bits(self.counts, self._pack([*ids, self.end]))
            gap_bits += 1  # to say whether gaps follow
            if self.tok.decode(ids) != text:
                gaps = self._pack_gaps(ids, text)
                gap_bits += _bits(self._gap_counts, gaps)
        if not size:
            raise TokenlabError("The texts have no bytes to measure. Pass some held-out text.")
        return Score(tokens, size, token_bits, gap_bits)

    def _pack(self, ids: Sequence[int]) -> Integers:
        return pack(ids, self.order, self.end + 1)

    def _after(self, context: int) -> Floats:
        return self.counts.probabilities(int(context) + np.arange(self.end + 1))

    @cached_property
    def _gap_counts(self) -> Counts:
        """A second model, a trigram that spells out gaps. Lossless tokenizers never need it."""
        sample = self.texts[:: 1 + self.counts.total // GAP_SAMPLE]
        ngrams = (self._pack_gaps(self.tok.encode(text), text) for text in sample)
        return Counts(ngrams, 3, GAP_BASE, size=STOP + 1)

    def _pack_gaps(self, ids: Sequence[int], text: str) -> Integers:
        """Each gap is a hint, its bytes and STOP. The hint is free: the IDs were sent first."""
        unknown, previous, symbols = self.tok.unknown_id, self.end, []
        for id, gap in zip([*ids, self.end], find_gaps(self.tok, ids, text), strict=True):
            if id != unknown:  # what [UNK] hides lies in the gap after it
                hint = previous if previous == unknown else id
                symbols += [min(STOP + 1 + hint, GAP_BASE - 1), *gap, STOP]
            previous = id
        ngrams = pack(symbols, 3, GAP_BASE)
        return ngrams[ngrams % GAP_BASE <= STOP]

    def __repr__(self) -> str:
        return f"<NgramModel of order {self.order} over {self.tok!r}>"


def _bits(counts: Counts, ngrams: Integers) -> float:
    return float(-np.log2(counts.probabilities(ngrams)).sum())
