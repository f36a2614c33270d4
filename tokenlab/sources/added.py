"""The added tokens of a tokenizer.json, which are found in the text before it is split."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import regex

from tokenlab.split import any_of


class AddedToken(NamedTuple):
    id: int
    content: str
    special: bool = False
    normalized: bool = True  # looked for in the normalized text, not the raw
    lstrip: bool = False  # swallows the whitespace before it
    rstrip: bool = False
    single_word: bool = False  # not found inside a word


def read_added(listed: Iterable[Mapping[str, Any]], vocab: Mapping[str, int]) -> list[AddedToken]:
    """Like Hugging Face, take each ID from the vocabulary or count on, whatever the file says."""
    tokens: dict[str, AddedToken] = {}
    new = len(vocab)
    for token in (AddedToken(**fields) for fields in listed):
        if token.content in tokens:
            tokens[token.content] = token._replace(id=tokens[token.content].id)
        elif token.content:
            tokens[token.content] = token._replace(id=vocab.get(token.content, new))
            new += token.content not in vocab
    return list(tokens.values())


class Finder:
    """Finds tokens by their spellings: leftmost first, and there the longest."""

    def __init__(self, tokens: Mapping[str, AddedToken]) -> None:
        self.tokens = tokens
        self.pattern = any_of(filter(None, tokens))

    def cut(self, text: str, special: bool) -> Iterator[str | int]:
        """Yield the IDs of the tokens found, and the text between them."""
        done = 0
        for match in self.pattern.finditer(text) if self.tokens else ():
            token, (start, end) = self.tokens[match[0]], match.span()
            neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
            if token.special and not special:
                continue
            if token.single_word and regex.search(r"\w", neighbours):
                continue
            while token.lstrip and start > done and regex.match(r"\s", text[start - 1]):
                start -= 1
            while token.rstrip and regex.match(r"\s", text[end : end + 1]):
                end += 1
            if start > done:
                yield text[done:start]
            yield token.id
            done = end
        if text[done:]:
            yield text[done:]
