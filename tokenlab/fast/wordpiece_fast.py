"""A faster twin of `wordpiece.learn_merges`. Read that first.

The slow trainer counts and scores everything again after each merge. This one recounts only the
words that change, rescores only the pairs that share a piece with the merge, and keeps a heap.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import pairwise

Pair = tuple[str, str]


def learn_merges(words: Mapping[tuple[str, ...], int]) -> Iterator[tuple[Pair, Fraction]]:
    """Yield each pair to merge, with its score, until no pair is left."""
    cuts, frequencies = [list(word) for word in words], list(words.values())
    pieces: Counter[str] = Counter()
    pairs: Counter[Pair] = Counter()
    words_with: defaultdict[Pair, set[int]] = defaultdict(set)  # some go stale
    pairs_with: defaultdict[str, set[Pair]] = defaultdict(set)

    def count(number: int, change: int) -> None:
        for piece in cuts[number]:
            pieces[piece] += change
        for pair in pairwise(cuts[number]):
            pairs[pair] += change
            words_with[pair].add(number)
            for piece in pair:
                (pairs_with[piece].add if pairs[pair] else pairs_with[piece].discard)(pair)

    for number, frequency in enumerate(frequencies):
        count(number, frequency)
    # Two unequal scores differ by at least 1 / total**4. Scaled by that, they stay unequal as
    # whole numbers, which compare far faster than fractions.
    scale = pieces.total() ** 4

    def entry(pair: Pair) -> tuple[int, Pair]:
        return -(scale * pairs[pair] // (pieces[pair[0]] * pieces[pair[1]])), pair

    heap = sorted(map(entry, pairs))
    while heap:
        _, best = top = heappop(heap)
        if not pairs[best] or top != entry(best):
            continue
        left, right = best
        yield best, Fraction(pairs[best], pieces[left] * pieces[right])
        new = left + right.removeprefix("##")
        for number in list(words_with[best]):
            count(number, -frequencies[number])
            cut, i = cuts[number], 0
            while i < len(cut) - 1:
                if cut[i] == left and cut[i + 1] == right:
                    cut[i : i + 2] = [new]
                i += 1
            count(number, frequencies[number])
        for pair in pairs_with[left] | pairs_with[right] | pairs_with[new]:
            heappush(heap, entry(pair))
        if len(heap) > 4 * len(pairs):  # most of it is out of date
            heap = [entry(pair) for pair in +pairs]
            heapify(heap)
