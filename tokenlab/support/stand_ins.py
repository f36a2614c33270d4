r"""Making `regex` agree with tiktoken and `tokenizers` about what each character is.

Their patterns know Unicode 16, and `regex` knows later versions: to it U+088F is a letter, and to
them it is nothing yet. So a pattern is run on a copy of the text in which each such character has
a stand-in, and the text itself is cut at the places that are found.
"""

import re
import sys
from collections.abc import Callable
from functools import cache, lru_cache

import regex

_CATEGORIES = "Cn Co Cs Cc Cf Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Z"
_CATEGORY = regex.compile("|".join(rf"(?P<{name}>\p{{{name}}})" for name in _CATEGORIES.split()))
_BEYOND_LATIN = re.compile("[^\0-\u024f\u2000-\u205f]")  # the second range is punctuation


def with_stand_ins(text: str, pattern: str = "") -> str:
    r"""The copy to match against. A character that the pattern itself names stays as it is.

    >>> regex.findall(r"\p{L}", with_stand_ins("é\u088f草"))
    ['é', '草']
    """
    if text.isascii() or not _BEYOND_LATIN.search(text):
        return text
    changes = {
        ord(character): stand_in
        for character in set(text)
        if (stand_in := _stand_in(character))
        and character not in pattern
        and f"{ord(character):04x}" not in pattern.lower()
    }
    return text.translate(changes) if changes else text


@lru_cache(maxsize=2**16)
def _stand_in(character: str) -> str:
    """Nothing, or the next character that is to `regex` what this one is to the libraries.

    A near one is taken so that it lies in the same ranges, such as a block of emoji.
    """
    ours = str(next(_CATEGORY.finditer(character)).lastgroup)
    if ours in ("Cn", "Co", "Cs") or _their_test(ours)(character):  # those three were never more
        return ""
    theirs = next(name for name in _CATEGORIES.split() if _their_test(name)(character))
    later = regex.finditer(rf"\p{{{theirs}}}", _all_characters(), pos=ord(character))
    return next((match[0] for match in later if _their_test(theirs)(match[0])), "")


@cache
def _their_test(category: str) -> Callable[[str], bool]:
    from tokenizers import Regex, normalizers

    remover = normalizers.Replace(Regex(rf"\p{{{category}}}"), "")
    return lambda character: not remover.normalize_str(character)


@cache
def _all_characters() -> str:
    return "".join(map(chr, range(sys.maxunicode + 1)))
