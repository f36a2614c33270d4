"""Split patterns: the longest named one, and someone's own, which may be mistyped or too slow."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, pairwise

import regex

from tokenlab.errors import TokenlabError
from tokenlab.support.stand_ins import with_stand_ins

# GPT-4o's pattern. It is cl100k's, in split.py, with a closer look at capitals and accents.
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
O200K = "|".join(_O200K)

_LIKE_A_NAME = r"(?i)(gpt|cl\d|[opr]\d+k)[\w-]*"
_ANY_WORD = r"[A-Za-z][\w -]+"


def compiled(pattern: str, named: Mapping[str, str], new: bool = False) -> regex.Pattern[str]:
    """Compile a named pattern or an expression. A mistaken name would silently split nothing.

    For a `new` tokenizer any plain word counts as such a mistake. A saved one must still load.
    """
    remedy = f"Use one of {', '.join(named)}, a regular expression, or None for no splitting."
    if not isinstance(pattern, str):
        raise TokenlabError(f"The pattern {pattern!r} is not a string. {remedy}")
    if pattern not in named and regex.fullmatch(_ANY_WORD if new else _LIKE_A_NAME, pattern):
        literal = f"To cut at that very word, write (?:{pattern})."
        raise TokenlabError(f"No pattern is named {pattern!r}. {remedy} {literal}")
    try:
        return regex.compile(named.get(pattern, pattern))
    except regex.error as error:
        raise TokenlabError(f"The pattern {pattern!r} is not valid: {error}. {remedy}") from None


def check(pattern: str | None, named: Mapping[str, str], new: bool = False) -> None:
    """Refuse a bad pattern now, and not when it is first used."""
    if pattern is not None:
        compiled(pattern, named, new)


def matches_and_gaps(text: str, pattern: regex.Pattern[str]) -> Iterator[str]:
    """Yield what the pattern matches and what it misses, in order."""
    cuts: Iterable[int] = chain([0], chain.from_iterable(spans(text, pattern)), [len(text)])
    if pattern.flags & regex.REVERSE:
        cuts = sorted(cuts)
    return (text[start:end] for start, end in pairwise(cuts) if start < end)


def spans(text: str, pattern: regex.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each match, unless the pattern takes too long."""
    seconds = 2 + len(text) / 100_000
    try:
        for match in pattern.finditer(with_stand_ins(text, pattern.pattern), timeout=seconds):
            yield match.span()
    except TimeoutError:
        raise TokenlabError(
            f"The pattern {pattern.pattern!r:.60} was stopped after {seconds:.0f} seconds. "
            "It tries too many ways to match, as (a|aa)+ does. Simplify it, or use a named one."
        ) from None
