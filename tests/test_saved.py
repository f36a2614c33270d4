import errno
import json
import os
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenlab import BPETokenizer, ByteTokenizer, CharTokenizer, TokenlabError, WordTokenizer, load

TRAINERS = [
    WordTokenizer.train,
    CharTokenizer.train,
    lambda text: ByteTokenizer(special_tokens=["<end>"]),
    lambda text: BPETokenizer.train(text, 270, r"\S+", ["<end>"]),
    lambda text: BPETokenizer.train(text, 270, None),
]
VERSION_1 = {"format": "tokenlab", "version": 1, "special_tokens": ["<end>"], "name": "mine"}
BPE = VERSION_1 | {"kind": "bpe", "merges": [[97, 98], [32, 256]], "pattern": "cl100k"}

WORDPIECE = {
    "kind": "wordpiece",
    "entries": ["[UNK]", "a", "##b"],
    "unknown": "[UNK]",
    "prefix": "##",
    "word_limit": 100,
}
UNIGRAM = {
    "kind": "unigram",
    "entries": ["[UNK]", "ab", " "],
    "scores": [None, -1.0, -2.0],
    "unknown": "[UNK]",
    "pattern": "cl100k",
}
TIKTOKEN = {
    "kind": "tiktoken",
    "table": "".join(f"{b64encode(bytes([n])).decode()} {n}\n" for n in range(256)) + "YWI= 256\n",
    "special_ids": [300],
    "pattern": "gpt2",
}
HUGGING_FACE = {
    "format": "tokenlab",
    "version": 1,
    "kind": "huggingface-wordpiece",
    "name": "",
    "document": {
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "added_tokens": [
            {
                "id": 0,
                "content": "<end>",
                "special": True,
                "normalized": False,
                "lstrip": False,
                "rstrip": False,
                "single_word": False,
            }
        ],
        "model": {
            "type": "WordPiece",
            "vocab": {"<end>": 0, "ab": 1},
            "unk_token": "<end>",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    },
}


@given(st.sampled_from(TRAINERS), st.text(), st.text())
def test_save_then_load_changes_no_id(tmp_path_factory, train, training, text):
    path = tmp_path_factory.getbasetemp() / "round trip 草莓.json"
    (tok := train(training)).save(path)
    text = f"{training}<end>{text}"
    assert load(path) == tok
    assert load(path).encode(text, special=True) == tok.encode(text, special=True)


@pytest.mark.parametrize(
    ("document", "ids"),
    [
        (BPE, [256, 257, 258]),
        (VERSION_1 | {"kind": "byte"}, [97, 98, 32, 97, 98, 256]),
        (VERSION_1 | {"kind": "word", "entries": ["x", "ab"]}, [2, 2, 3]),
        (VERSION_1 | {"kind": "char", "entries": ["b", "a"]}, [2, 1, 0, 2, 1, 3]),
        (VERSION_1 | WORDPIECE, [1, 2, 1, 2, 3]),
        (VERSION_1 | UNIGRAM, [1, 2, 1, 3]),
        (VERSION_1 | TIKTOKEN, [256, 32, 256, 300]),
        (HUGGING_FACE, [1, 1, 0]),
    ],
)
def test_files_of_version_1_open(tmp_path, document, ids):
    (tmp_path / "old.json").write_text(json.dumps(document))
    assert load(tmp_path / "old.json").encode("ab ab<end>", special=True) == ids


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(BPE)[:-9], "cut short.*Restore it"),
        ("", "cut short"),
        ("[]", "tok.save"),
        (json.dumps(BPE | {"version": 99}), "version 99.*Update the course"),
        (json.dumps(BPE | {"version": None}), "version is missing"),
        (json.dumps(BPE | {"kind": "new"}), "newer tokenlab"),
        (json.dumps(BPE | {"merges": [[97, 999]]}), "not yet made"),
        (json.dumps(BPE | {"extra": 1}), "unknown: extra"),
        (json.dumps(BPE | {"merges": [[id, id] for id in range(255, 300)]}), "spell out more"),
    ],
)
def test_a_bad_file_gets_its_remedy(tmp_path, content, message):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(TokenlabError, match=message):
        load(tmp_path / "bad.json")


def test_a_missing_file_or_folder_gets_its_remedy(tmp_path):
    with pytest.raises(TokenlabError, match=r"absent\.json.*tok\.save"):
        load(tmp_path / "absent.json")
    with pytest.raises(TokenlabError, match="folder that exists"):
        ByteTokenizer().save(tmp_path / "absent" / "tok.json")


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space"), TokenlabError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, failure, raised):
    def fail(_):
        raise failure

    path = tmp_path / "tok.json"
    ByteTokenizer().save(path)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        load("course").save(path)
    assert load(path) == ByteTokenizer()
    assert list(tmp_path.iterdir()) == [path]


SAVED = json.dumps(BPE, separators=(",", ":"))


@pytest.mark.parametrize(
    "content",
    [
        b"My notes\n",
        b"\x89PNG\r\n",
        b'["format", "tokenlab"]',
        b'{"name": "tokenlab", "format": "other"}',
        json.dumps(HUGGING_FACE["document"]).encode(),
        json.dumps({"copy": BPE}).encode(),
        f"{SAVED}\nMy notes on it\n".encode(),
    ],
)
def test_saving_replaces_another_kind_of_file_only_when_told_to(tmp_path, content):
    (path := tmp_path / "mine.json").write_bytes(content)
    with pytest.raises(TokenlabError, match=r"not a file from tok\.save.*overwrite=True"):
        ByteTokenizer().save(path)
    assert path.read_bytes() == content
    ByteTokenizer().save(path, overwrite=True)
    assert load(path) == ByteTokenizer()


@pytest.mark.parametrize(
    "content",
    [b"", SAVED[:-9].encode(), json.dumps(BPE, indent=2, sort_keys=True).encode("utf-16")],
)
def test_saving_replaces_a_saved_tokenizer_or_an_empty_file(tmp_path, content):
    (path := tmp_path / "mine.json").write_bytes(content)
    ByteTokenizer().save(path)
    assert load(path) == ByteTokenizer()


@pytest.mark.parametrize("ending", ["", "/new/"])
def test_saving_as_a_folder_gets_its_remedy(tmp_path, ending):
    with pytest.raises(TokenlabError, match=r"is a folder\. Name a file"):
        ByteTokenizer().save(f"{tmp_path}{ending}", overwrite=True)
    assert not any(tmp_path.iterdir())
