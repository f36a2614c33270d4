"""Fixtures for the tests of real vocabularies."""

import json
import random
from functools import cache

import pytest

from tokenlab.sources import corpora
from tools.vocabularies import fetch_all

# Every character here was assigned long ago, so that no library's Unicode version matters.
FRAGMENTS = [
    *"aAbeEiIsStTzZ019 .,!?'\"-_$€#@/\\<>|[]{}()^`~+=%&*;:",
    *"     \t\n\n\r\x0b\x0c\x00\x01\x1c\x1f\x7f\x85\xa0\xad\u1680\u2003\u2028\u202f\u3000",
    *"\u200b\u200c\u200d\u200e\ufeff\ufffd\ufe0f\ue000\u0301\u0308\u0323\u0345\u20dd\u093e\u094d",
    *"éÉßẞſİıǅΣσςЖжאبकก한가\u1112\u1161\u11ab草莓鬱あカｶﾞＡ１²½Ⅷ٣ﬁ™…—«’。▁Ġ\uf900\U00020000\U0001d400",
    *"🍓👩🏽🇫🇷❤",
    *[
        "the",
        " the",
        " violin",
        "Hello",
        " WORLD",
        "camelCase",
        "ΟΔΟΣ",
        "e\u0302\u0323",
        "##",
        "12345",
    ],
    *["'s", "'LL", "'ve", "\r\n", "    ", "\n\n", "a" * 101, "<|endoftext|>", "<|im_start|>", "<|"],
    *["<s>", "</s>", "＜/s＞", "<unk>", "<mask>", "[MASK]", "[UNK]", "<extra_id_1>", "<tool_call>"],
]


@pytest.fixture(scope="session")
def fetched():
    """Fill the caches, and give the names that could not be had."""
    return fetch_all()


@pytest.fixture(scope="session")
def awkward():
    rng = random.Random(0)
    return ["", *("".join(rng.choices(FRAGMENTS, k=rng.randint(1, 14))) for _ in range(3000))]


@pytest.fixture(scope="session")
def texts(awkward):
    """English, code, part of every locale, and the awkward texts."""
    english = [text[:10_000] for text in list(corpora.english().values())[::25]]
    code = [text[:5000] for text in list(corpora.code().values())[::30]]
    translations = []
    for locale in corpora.all_locales():
        messages = corpora.messages(locale)
        spread = messages[:: max(1, len(messages) // 50)]
        translations.append("\n".join(message.translated for message in spread))
    return english + code + translations + awkward


@pytest.fixture(scope="session")
def reference():
    """The one place that knows the API of `tokenizers`: a file's path gives its `encode`."""
    from tokenizers import Tokenizer

    @cache
    def encoder(path):
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.no_truncation()
        tokenizer.no_padding()

        def encode(text, special=True):
            tokenizer.encode_special_tokens = not special
            return tokenizer.encode(text, add_special_tokens=False).ids

        return encode

    return encoder


@pytest.fixture(scope="session")
def assert_agrees():
    def check(ours, theirs, texts):
        for text in texts:
            assert ours(text) == theirs(text), f"The IDs differ on {text[:200]!a}"

    return check


@pytest.fixture
def write_json(tmp_path):
    def write(document):
        path = tmp_path / f"tokenizer-{len(list(tmp_path.iterdir()))}.json"
        path.write_text(json.dumps(document))
        return path

    return write
