"""SentencePiece's normalizer: a table of replacements, packed as a double-array trie."""

import struct
from base64 import b64decode
from collections.abc import Callable
from functools import lru_cache

import regex


def precompiled(precompiled_charsmap: str | None) -> Callable[[str], str]:
    """The table is a length, that many bytes of trie, then replacements that each end in NUL."""
    if not precompiled_charsmap:
        return lambda text: text
    data = b64decode(precompiled_charsmap, validate=True)
    size = int.from_bytes(data[:4], "little")
    if not 1024 <= size <= len(data) - 4 or size % 1024 or data[-1] != 0:
        raise ValueError("precompiled_charsmap is cut short")
    units, replacements = struct.unpack_from(f"<{size // 4}I", data, 4), data[4 + size :]

    def shortest_match(text: str) -> str | None:
        position = _offset(units[0])
        for byte in text.encode().partition(b"\0")[0]:
            position ^= byte
            unit = units[position]
            if unit & 0x800000FF != byte:  # the label, unless bit 31 marks a value
                return None
            position ^= _offset(unit)
            if unit & 0x100:
                start = units[position] & 0x7FFFFFFF
                return replacements[start : replacements.index(0, start)].decode()
        return None

    @lru_cache(maxsize=2**16)
    def replace(grapheme: str) -> str:
        # Hugging Face's rule, which is not SentencePiece's: a match takes the whole grapheme.
        if len(grapheme.encode()) < 6 and (whole := shortest_match(grapheme)) is not None:
            return whole
        return "".join(c if (new := shortest_match(c)) is None else new for c in grapheme)

    return lambda text: "".join(map(replace, regex.findall(r"\X", text)))


def _offset(unit: int) -> int:
    return unit >> 10 << (8 if unit & 0x200 else 0)
