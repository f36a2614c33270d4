"""WordPiece: merge the pair that most belongs together, and encode by longest match. Lesson 08.

`wordpiece_fast` has a faster twin of `learn_merges`, with the same results, and training calls it.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Self

from tokenlab.base import Tokenizer
from tokenlab.errors import TokenlabError
from tokenlab.fast import wordpiece_fast
from tokenlab.fast.split_fast import in_stretches
from tokenlab.split import count_chunks
from tokenlab.support import checks
from tokenlab.support.constants import UNKNOWN
from tokenlab.support.progress import progress, report_shortfall
from tokenlab.word import split_words

Pair = tuple[str, str]
Word = tuple[str, ...]  # a word, as the pieces it is cut into so far


def characters(word: str) -> Word:
    """The word as single characters. `##` marks those that continue it.

    >>> characters("red")
    ('r', '##e', '##d')
    """
    return (word[0], *("##" + character for character in word[1:]))


def score_pairs(words: Mapping[Word, int]) -> dict[Pair, Fraction]:
    """Each pair's count, divided by the counts of its two pieces. Fractions keep ties exact.

    >>> score_pairs({("a", "##b"): 5, ("c", "##b"): 1, ("a",): 5})
    {('a', '##b'): Fraction(1, 12), ('c', '##b'): Fraction(1, 6)}
    """
    pieces: Counter[str] = Counter()
    pairs: Counter[Pair] = Counter()
    for word, frequency in words.items():
        for piece in word:
            pieces[piece] += frequency
        for pair in pairwise(word):
            pairs[pair] += frequency
    return {(a, b): Fraction(count, pieces[a] * pieces[b]) for (a, b), count in pairs.items()}


def merge(word: Word, pair: Pair) -> Word:
    """The word with each occurrence of the pair joined, from left to right.

    >>> merge(("b", "##r", "##r", "##r"), ("##r", "##r"))
    ('b', '##rr', '##r')
    """
    merged, i = [], 0
    while i < len(word):
        if word[i : i + 2] == pair:
            merged.append(pair[0] + pair[1].removeprefix("##"))
            i += 2
        else:
            merged.append(word[i])
            i += 1
    return tuple(merged)


def learn_merges(words: Mapping[Word, int]) -> Iterator[tuple[Pair, Fraction]]:
    """Yield each pair to merge, with its score, until no pair is left.

    Among equal scores, the first pair by spelling wins: left piece, then right, by code point.

    >>> list(learn_merges({("a", "##b"): 5, ("c", "##b"): 1, ("a",): 5}))
    [(('c', '##b'), Fraction(1, 6)), (('a', '##b'), Fraction(1, 10))]
    """
    while scores := score_pairs(words):
        pair = min(scores, key=lambda pair: (-scores[pair], pair))
        yield pair, scores[pair]
        words = {merge(word, pair): frequency for word, frequency in words.items()}


def count_words(
    texts: str | Iterable[str], word_limit: int = 100, special_tokens: Sequence[str] = ()
) -> dict[Word, int]:
    """Each distinct word short enough to encode, as characters, with how often it occurs.

    >>> count_words("go, go")
    {('g', '##o'): 2, (',',): 1}
    """
    words = count_chunks(texts, in_stretches(split_words), special_tokens)
    return {characters(word): count for word, count in words.items() if len(word) <= word_limit}


def longest_match(
    word: str, vocab: Container[str], prefix: str = "##", longest: int = 100
) -> list[str] | None:
    """Keep taking the longest piece that fits. At a dead end, give up on the whole word.

    >>> vocab = {"be", "ber", "##r", "##ry"}
    >>> longest_match("berry", vocab), longest_match("berries", vocab)
    (['ber', '##ry'], None)
    """
    pieces, start = [], 0
    while start < len(word):
        for end in range(min(len(word), start + longest), start, -1):
            piece = (prefix if start else "") + word[start:end]
            if piece in vocab:
                break
        else:
            return None
        pieces.append(piece)
        start = end
    return pieces


@dataclass(frozen=True, repr=False)
class WordPieceTokenizer(Tokenizer):
    """IDs are the entries in order, then special tokens. Keeps case and loses whitespace."""

    entries: tuple[str, ...]
    unknown: str = UNKNOWN
    prefix: str = "##"  # marks a piece that continues a word
    word_limit: int = 100  # a word with more characters is unknown

    def __post_init__(self) -> None:
        entries = checks.checked_entries(self.entries, self.unknown)
        checks.check_and_store(self, entries=entries, prefix=checks.checked_text(self.prefix))
        if type(self.word_limit) is not int or self.word_limit < 1:
            raise TokenlabError(f"word_limit is {self.word_limit!r:.40}. Pass 1 or more.")

    @classmethod
    def train(
        cls, texts: str | Iterable[str], vocab_size: int = 1000, special_tokens: Sequence[str] = ()
    ) -> Self:
        """Learn pieces from the texts until there are `vocab_size` entries or no pairs."""
        untrained = cls((UNKNOWN,), special_tokens=special_tokens)
        words = count_words(texts, untrained.word_limit, untrained.special_tokens)
        alphabet = sorted({piece for word in words for piece in word})
        contents = f"{UNKNOWN}, any special tokens and {len(alphabet):,} one-character pieces"
        checks.room_left(vocab_size, untrained.vocab_size + len(alphabet), contents)
        wanted = vocab_size - len(untrained.special_tokens)
        entries = dict.fromkeys([UNKNOWN, *alphabet])
        steps = progress(wordpiece_fast.learn_merges(words), "Merging", wanted - len(entries))
        for (left, right), _ in steps:
            if len(entries) == wanted:
                break
            entries[left + right.removeprefix("##")] = None
        trained = replace(untrained, entries=tuple(entries))
        cause = "no pair is left to merge"
        if not words:
            cause += f". The texts have no word of {untrained.word_limit} characters or fewer"
        report_shortfall(trained.vocab_size, vocab_size, cause)
        return trained

    @property
    def unknown_id(self) -> int:  # type: ignore[override]  # it varies, where the others' is fixed
        return self._ids[self.unknown]

    def pieces(self) -> list[bytes]:
        return [entry.encode() for entry in self.entries]

    def split(self, text: str) -> list[str]:
        return self.origin.split(text) if self.origin.splits else split_words(text)

    def encode_chunk(self, chunk: str) -> list[int]:
        if len(chunk) > self.word_limit:
            return [self.unknown_id]
        pieces = longest_match(chunk, self._ids, self.prefix, self._longest)
        return [self.unknown_id] if pieces is None else [self._ids[piece] for piece in pieces]

    def join(self, pieces: Iterable[bytes]) -> bytes:
        """One space between words. A first piece keeps its prefix: it has nothing to continue."""
        prefix, parts = self.prefix.encode(), list(pieces)
        rest = [p.removeprefix(prefix) if p.startswith(prefix) else b" " + p for p in parts[1:]]
        return super().join(parts[:1] + rest)

    @cached_property
    def _ids(self) -> dict[str, int]:
        loaded = {piece.decode(): id for piece, id in self.origin.ids.items()}  # it can have gaps
        return loaded or {entry: id for id, entry in enumerate(self.entries)}

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.entries))
