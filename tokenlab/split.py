"""Splitting: cutting text into chunks, which no token may cross."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, pairwise
from operator import length_hint

import regex

from tokenlab.errors import TokenlabError, checked_texts
from tokenlab.progress import progress
from tokenlab.split_fast import find_chunks

# The patterns of three GPT generations. At each position, the first line that matches wins.
# \p{L} is a letter of any script, \p{N} a digit, \s whitespace. A second + means "never give back".
_GPT2 = [
    r"'(?:[sdmt]|ll|ve|re)",  # the end of a contraction: 's 'll
    r" ?\p{L}++",  # a word, with the space before it
    r" ?\p{N}++",  # a number of any length
    r" ?[^\s\p{L}\p{N}]++",  # a run of punctuation
    r"\s++$",  # whitespace that ends the text
    r"\s+(?!\S)",  # whitespace, less the last space, which goes to the next word
    r"\s",
]
_CL100K = [
    r"'(?i:[sdmt]|ll|ve|re)",  # contractions in capitals too
    r"[^\r\n\p{L}\p{N}]?+\p{L}++",  # a word, with one space or punctuation mark before it
    r"\p{N}{1,3}+",  # at most three digits, and no space
    r" ?[^\s\p{L}\p{N}]++[\r\n]*+",  # punctuation, with the line breaks after it
    r"\s++$",
    r"\s*[\r\n]",  # whitespace up to a line break
    r"\s+(?!\S)",
    r"\s",
]
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"  # \p{M}: accents and vowel signs stay in their word
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_O200K = [
    f"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}",  # a word; camelCase is cut before the capital
    f"{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}",  # a word in capitals
    r"\p{N}{1,3}",
    r" ?[^\s\p{L}\p{N}]+[\r\n/]*",
    r"\s*[\r\n]+",
    r"\s+(?!\S)",
    r"\s+",
]
PATTERNS = {"gpt2": "|".join(_GPT2), "cl100k": "|".join(_CL100K), "o200k": "|".join(_O200K)}
_REMEDY = f"Use one of {', '.join(PATTERNS)}, a regular expression, or None for no splitting."


def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Compile one of the named patterns, or a regular expression."""
    if not isinstance(pattern, str):
        raise TokenlabError(f"The pattern {pattern!r} is not a string. {_REMEDY}")
    if regex.fullmatch(r"(?i)(gpt|cl\d|[opr]\d+k)[\w-]*", pattern) and pattern not in PATTERNS:
        raise TokenlabError(f"No pattern is named {pattern!r}. {_REMEDY}")
    try:
        return regex.compile(PATTERNS.get(pattern, pattern))
    except regex.error as error:
        raise TokenlabError(f"The pattern {pattern!r} is not valid: {error}. {_REMEDY}") from None


def check_pattern(pattern: str | None) -> None:
    """Refuse a mistaken name: it is a valid expression too, and would silently split nothing.

    This is for new tokenizers. A saved one with such a pattern must still load.
    """
    if pattern is not None:
        compile_pattern(pattern)
        if pattern not in PATTERNS and regex.fullmatch(r"[A-Za-z][\w -]+", pattern):
            literal = f"To cut at that very word, write (?:{pattern})."
            raise TokenlabError(f"No pattern is named {pattern!r}. {_REMEDY} {literal}")


def split(text: str, pattern: str | None) -> list[str]:
    """Cut text into chunks that join back into it. What the pattern misses is a chunk too.

    >>> split("We'll pay 12345.", "cl100k")
    ['We', "'ll", ' pay', ' ', '123', '45', '.']
    """
    return list(each_chunk(text, pattern))


def each_chunk(text: str, pattern: str | None) -> Iterator[str]:
    """The chunks one by one: a list of them takes many times the memory of the text."""
    if pattern is None:
        return iter([text] if text else [])
    if pattern in PATTERNS:  # these miss nothing
        return find_chunks(text, compile_pattern(pattern))  # a faster findall
    return _matches_and_gaps(text, compile_pattern(pattern))


def _matches_and_gaps(text: str, pattern: regex.Pattern[str]) -> Iterator[str]:
    with time_limit(pattern, text) as seconds:
        spans = (match.span() for match in pattern.finditer(text, timeout=seconds))
        cuts: Iterable[int] = chain([0], chain.from_iterable(spans), [len(text)])
        if pattern.flags & regex.REVERSE:
            cuts = sorted(cuts)
        yield from (text[start:end] for start, end in pairwise(cuts) if start < end)


@contextmanager
def time_limit(pattern: regex.Pattern[str], text: str) -> Iterator[float]:
    """Give the seconds that someone's own expression may take, and explain it if they run out."""
    seconds = 2 + len(text) / 100_000
    try:
        yield seconds
    except TimeoutError:
        raise TokenlabError(
            f"The pattern {pattern.pattern!r:.60} was stopped after {seconds:.0f} seconds. "
            "It tries too many ways to match, as (a|aa)+ does. Simplify it, or use a named one."
        ) from None


def any_of(spellings: Iterable[str]) -> regex.Pattern[str]:
    """A search for any of the spellings: the leftmost first, and there the longest."""
    longest_first = sorted(spellings, key=len, reverse=True)
    return regex.compile(f"({'|'.join(map(regex.escape, longest_first)) or '(*FAIL)'})")


def count_chunks(
    texts: str | Iterable[str],
    cut: Callable[[str], Iterable[str]],
    special_tokens: Sequence[str] = (),
) -> Counter[str]:
    """Count the distinct chunks that `cut` finds, holding one text at a time.

    A special token is not counted. It ends one text and begins another.
    """
    counts: Counter[str] = Counter()
    total, special = 1 if isinstance(texts, str) else length_hint(texts), any_of(special_tokens)
    for text in progress(checked_texts(texts), "Counting", total):
        for part in islice(special.splititer(text), 0, None, 2) if special_tokens else [text]:
            counts.update(cut(part))
    return counts
