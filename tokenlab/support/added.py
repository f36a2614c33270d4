"""The search for added tokens, which are found whole before a text is split.

Special tokens are the usual kind. A tokenizer.json can add others, and give each its own rules.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, Self

import regex

from tokenlab.support.stand_ins import with_stand_ins


class AddedToken(NamedTuple):
    id: int
    content: str
    special: bool = False  # looked for only when asked
    normalized: bool = True  # looked for in the normalized text, not the raw
    lstrip: bool = False  # swallows the whitespace before it
    rstrip: bool = False
    single_word: bool = False  # not found inside a word


class Continuation(str):
    """Text that follows an added token. Some tokenizers mark only the very start of a text."""


def any_of(spellings: Iterable[str]) -> regex.Pattern[str]:
    """A pattern for any of the spellings: the leftmost first, and there the longest."""
    longest_first = sorted(filter(None, spellings), key=len, reverse=True)
    return regex.compile(_as_a_tree(longest_first, depth=32) or "(*FAIL)")


def _as_a_tree(spellings: list[str], depth: int) -> str:
    """What spellings share is matched once: Gemma has thousands that start with <unused."""
    if depth == 0 or len(spellings) == 1:
        return "|".join(map(regex.escape, spellings))
    endings = defaultdict(list)
    for spelling in spellings:
        endings[regex.escape(spelling[:1])].append(spelling[1:])
    branches = {first: _as_a_tree(rests, depth - 1) for first, rests in endings.items()}
    return "|".join(f"{first}(?:{rest})" if rest else first for first, rest in branches.items())


class AddedTokens(tuple[AddedToken, ...]):
    """Some are looked for in the raw text, and the others once it is normalized."""

    _finders: "tuple[_Finder, _Finder] | None" = None

    @classmethod
    def numbered(cls, special_tokens: Iterable[str], first_id: int) -> Self:
        """Special tokens with no rules of their own, and IDs that count up."""
        numbers = enumerate(special_tokens, first_id)
        return cls(AddedToken(id, token, special=True, normalized=False) for id, token in numbers)

    @property
    def special_ids(self) -> dict[str, int]:
        return {token.content: token.id for token in self if token.special}

    @property
    def vocab(self) -> dict[int, bytes]:
        return {token.id: token.content.encode() for token in self}

    def cut(
        self, text: str, special: bool, normalize: Callable[[str], str] = str
    ) -> Iterator[str | int]:
        """Yield the IDs of the tokens found, and the normalized text between them."""
        first, second = self._finders = self._finders or (
            _Finder({token.content: token for token in self if not token.normalized}),
            _Finder({normalize(token.content): token for token in self if token.normalized}),
        )
        started = False
        for raw in first.cut(text, special):
            parts = second.cut(normalize(raw), special) if isinstance(raw, str) else [raw]
            for part in parts:
                yield Continuation(part) if started and isinstance(part, str) else part
                started = True


class _Finder:
    def __init__(self, tokens: Mapping[str, AddedToken]) -> None:
        self.tokens = tokens
        self.all_special = all(token.special for token in tokens.values())
        self.pattern = any_of(tokens)

    def cut(self, text: str, special: bool) -> Iterator[str | int]:
        done, worth_looking = 0, self.tokens and (special or not self.all_special)
        for match in self.pattern.finditer(text) if worth_looking else ():
            token, (start, end) = self.tokens[match[0]], match.span()
            neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
            if token.special and not special:
                continue
            if token.single_word and regex.search(r"\w", with_stand_ins(neighbours)):
                continue
            while token.lstrip and start > done and regex.match(r"\s", text[start - 1]):
                start -= 1
            while token.rstrip and regex.match(r"\s", text[end : end + 1]):
                end += 1
            if start > done:
                yield text[done:start]
            yield token.id
            done = end
        if done < len(text):
            yield text[done:]
