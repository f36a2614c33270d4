"""The incremental decoder: however a stream is cut, its pieces join to `decode`'s result."""

from itertools import pairwise
from random import Random

import pytest

from tokenlab import (
    ByteTokenizer,
    CharTokenizer,
    TokenlabError,
    UnigramTokenizer,
    WordPieceTokenizer,
    WordTokenizer,
    load,
)
from tokenlab.extras.stream import IncrementalDecoder, decode_stream
from tokenlab.formats.components import spell_bytes
from tokenlab.formats.huggingface import from_document

TEXT = "banana bandana,  草莓 ## é🍓▁\n"
METASPACE = {"type": "Metaspace", "replacement": "▁"}


def marked_bytes():
    """The space mark itself is cut across three tokens, and one piece is empty."""
    pieces = [*(bytes([value]) for value in range(256)), b""]
    steps = [METASPACE, {"type": "ByteLevel", "add_prefix_space": False}]
    vocab = {spell_bytes(piece): id for id, piece in enumerate(pieces)}
    splitter = {"type": "Sequence", "pretokenizers": steps}
    return from_document({"pre_tokenizer": splitter, "model": {"vocab": vocab, "merges": []}})


def marked_unigram():
    vocab = [[entry, -1.0] for entry in ["<unk>", "▁", "▁b", "an", "a", "草"]]
    return from_document({"pre_tokenizer": METASPACE, "model": {"vocab": vocab, "unk_id": 0}})


MAKERS = {
    "byte": ByteTokenizer,
    "char": lambda: CharTokenizer.train(TEXT, 8),
    "word": lambda: WordTokenizer.train(TEXT),
    "bpe": lambda: load("course"),
    "wordpiece": lambda: WordPieceTokenizer.train(TEXT, 24),
    "unigram": lambda: UnigramTokenizer.train(TEXT, 18),
    "marked bytes": marked_bytes,
    "marked unigram": marked_unigram,
}
REAL = ["gpt2", "google-bert/bert-base-uncased", "google-t5/t5-small"]


@pytest.mark.parametrize(
    "name", [*MAKERS, *(pytest.param(name, marks=pytest.mark.network) for name in REAL)]
)
def test_pieces_join_to_decode_wherever_the_stream_is_cut(name):
    tok = MAKERS[name]() if name in MAKERS else load(name)
    rng, every, decoder = Random(0), list(tok.vocab), IncrementalDecoder(tok)
    for _ in range(400):
        ids = tok.encode("".join(rng.choices(TEXT, k=rng.randrange(12))))
        assert "\ufffd" not in "".join(decode_stream(tok, ids))
        for _ in range(rng.randrange(4)):  # a model can emit any ID anywhere
            ids.insert(rng.randint(0, len(ids)), rng.choice([*rng.sample(every, 2), every[-1]]))
        ids = ids[: rng.randint(len(ids) // 2, len(ids))]
        cuts = [0, *sorted(rng.choices(range(len(ids) + 1), k=rng.randrange(6))), len(ids)]
        fed = [decoder.feed(ids[start:end]) for start, end in pairwise(cuts)]
        assert "".join(fed) + decoder.finish() == tok.decode(ids)
        assert "".join(decode_stream(tok, ids)) == tok.decode(ids)


def test_broken_utf8_is_replaced_just_as_decode_replaces_it():
    rng, tok = Random(0), ByteTokenizer()
    for _ in range(3000):
        ids = rng.choices(b"a\x80\x8f\x90\xa0\xbf\xc0\xc2\xe0\xe2\xed\xf0\xf4\xff", k=7)
        assert "".join(decode_stream(tok, ids)) == tok.decode(ids)


def test_a_character_comes_out_with_its_last_byte():
    assert list(decode_stream(ByteTokenizer(), "🍓a".encode())) == ["", "", "", "🍓", "a"]
    assert list(decode_stream(ByteTokenizer(), "é🍓".encode()[:3])) == ["", "é", "", "\ufffd"]


@pytest.mark.parametrize("ids", [[0xA9, 999], [1.5], "é", 7])
def test_bad_ids_are_refused_and_leave_the_stream_as_it_was(ids):
    decoder = IncrementalDecoder(ByteTokenizer())
    decoder.feed([0xC3])
    with pytest.raises(TokenlabError, match="ID"):
        decoder.feed(ids)
    assert decoder.feed([0xA9]) == "é"


def test_a_name_is_not_a_tokenizer():
    with pytest.raises(TokenlabError, match="load"):
        IncrementalDecoder("course")
