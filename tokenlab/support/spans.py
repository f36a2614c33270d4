"""Which characters of a text each token came from. Lesson 17.

The tokens are laid along the text from left to right. Wherever they do not spell it, the tokenizer
has rewritten it, and no span is guessed.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import regex

from tokenlab.errors import TokenlabError
from tokenlab.support.checks import checked_text

Span = tuple[int, int]

_SPACE = regex.compile(r"[\s▁]")
_SPACES = regex.compile(r"\s*")


class _Rewritten(Exception):
    """The tokens do not spell the text."""


def offsets(tokenizer: Any, text: str, special: bool) -> list[Span]:
    """A (start, end) for each ID. A space that the tokenizer itself adds widens no span."""
    if len(checked_text(text)) != len(text):
        raise TokenlabError(
            "The text holds characters as UTF-16 surrogate pairs. Join them first: "
            'text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").'
        )
    try:
        return list(_in_text(tokenizer, checked_text(text), special))
    except _Rewritten:
        raise TokenlabError(
            f"{tokenizer!r} changes or drops some of this text before cutting it, so its offsets "
            "would not be exact. transformers keeps track of such changes: use "
            "AutoTokenizer.from_pretrained(name)(text, return_offsets_mapping=True)."
        ) from None


def _plain(text: str) -> str:
    """One kind of space for another moves no character."""
    return _SPACE.sub(" ", text)


def _in_text(tokenizer: Any, text: str, special: bool) -> Iterator[Span]:
    source, at = _plain(text), 0
    added = {token.id: token for token in tokenizer.added_tokens}
    prefixes = _plain(tokenizer.normalize("a")).startswith(" ")
    drops_spaces = tokenizer.split("a  b") == tokenizer.split("a b")
    # Alone in a token, an added space covers nothing. Hugging Face gives it the next character.
    least = int(bool(tokenizer.origin.document))
    in_chunk = cache(lambda chunk: _in_chunk(tokenizer, chunk))
    for part in tokenizer.parts(text, special):
        if isinstance(part, int):
            start, at = at, _after_added(added.get(part), source, at)
            yield start, at
            continue
        plain = _plain(part)
        extra = int(prefixes and plain[0] == " " and source.startswith(plain[1:], at))
        if not source.startswith(plain[extra:], at):
            raise _Rewritten
        chunks = tokenizer.split(part)
        places = _in_part(chunks, part, drops_spaces)
        for chunk, (start, first) in zip(chunks, places, strict=True):
            start, first = at + start - extra, at + max(first - extra, 0)
            for left, right in in_chunk(chunk):
                yield max(start + left, first), max(start + right, first + least)
        at += len(plain) - extra
    if at != len(source):
        raise _Rewritten


def _after_added(token: Any, source: str, at: int) -> int:
    """Where an added token ends. Its span takes in any spaces that it swallows."""
    if token is None:
        raise _Rewritten
    before = " *?" if token.lstrip else " ??" if token.normalized else ""
    pattern = before + regex.escape(_plain(token.content)) + " *" * token.rstrip
    if not (match := regex.match(pattern, source, pos=at)):
        raise _Rewritten
    return match.end()


def _in_part(chunks: list[str], text: str, drops_spaces: bool) -> Iterator[Span]:
    """Where each chunk starts, with and without any space that splitting put in front of it."""
    part, joined = _plain(text), _plain("".join(chunks))
    at, done = -(joined == f" {part}" and not drops_spaces), 0
    for chunk in chunks:
        plain, done = joined[done : done + len(chunk)], done + len(chunk)
        if drops_spaces and (spaces := _SPACES.match(text, at)):
            at = spaces.end()
        first = max(at, 0)
        if at >= 0 and not part.startswith(plain, at):  # a space was added, or some were dropped
            spaces = _SPACES.match(part, at)
            at = (spaces.end() if spaces else at) - (len(plain) - len(plain.lstrip(" ")))
            if at < first - 1 or not part.startswith(plain[max(first - at, 0) :], max(at, first)):
                raise _Rewritten
        yield at, first
        at += len(plain)


def _in_chunk(tokenizer: Any, chunk: str) -> list[Span]:
    """The tokens of a split character share its span."""
    ids, vocab = tokenizer.encode_chunk(chunk), tokenizer.vocab
    if len(ids) == 1 and ids[0] == tokenizer.unknown_id:
        return [(0, len(chunk))]
    if tokenizer.origin.starts_from == "characters":
        chunk = chunk.replace("▁", " ")
    data = chunk.encode()
    owners = [place for place, character in enumerate(chunk) for _ in character.encode()]
    continues = getattr(tokenizer, "prefix", "").encode()  # WordPiece's ##
    pieces = [vocab[id].removeprefix(continues if n else b"") for n, id in enumerate(ids)]
    spans, at = [], 0
    for place, (id, piece) in enumerate(zip(ids, pieces, strict=True)):
        if id == tokenizer.unknown_id:  # it covers all up to the next piece
            end = data.find(pieces[place + 1], at + 1) if place + 1 < len(ids) else len(data)
        else:
            end = at + len(piece) if data.startswith(piece, at) else at
        if end <= at:
            raise _Rewritten
        spans.append((owners[at], owners[end - 1] + 1))
        at = end
    if at != len(data):
        raise _Rewritten
    return spans
