"""`offsets`, against Hugging Face's and against the text itself."""

import json
from contextlib import suppress

import pytest
from fallback_files import SPELLINGS, as_document, trained
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

import tokenlab
from tokenlab import TokenlabError, load, sample
from tokenlab.sources.download import hub_file
from tokenlab.sources.published import BERT, BERT_CASED, GPT2, REPOSITORIES, ROBERTA, SMOLLM, T5


def untrimmed(repository):
    document = json.loads(hub_file(repository, "tokenizer.json").read_bytes())
    return Tokenizer.from_str(json.dumps(document | {"post_processor": None}))


@pytest.mark.network
@pytest.mark.parametrize("special", [False, True])
def test_gpt2_has_hugging_faces_offsets(special, fetched, texts):
    theirs = untrimmed(GPT2)
    theirs.encode_special_tokens = not special
    for ours in load("gpt2"), load(GPT2):
        for text in texts:
            assert ours.offsets(text, special) == theirs.encode(text).offsets, ascii(text[:200])


@pytest.mark.network
@pytest.mark.parametrize("repository", [ROBERTA, SMOLLM, BERT, BERT_CASED, T5, REPOSITORIES[-1]])
def test_other_files_have_its_offsets_or_refuse(repository, fetched, awkward):
    ours, theirs, answered = load(repository), untrimmed(repository), 0
    for text in awkward:
        with suppress(TokenlabError):
            assert ours.offsets(text, special=True) == theirs.encode(text).offsets, ascii(text)
            answered += 1
    assert answered > 200


@pytest.mark.network
def test_a_space_that_is_dropped_and_then_marked_is_in_no_span(fetched):
    assert load(T5).offsets("tea time") == [(0, 3), (4, 8)]


@pytest.mark.network
@pytest.mark.parametrize(("name", "text"), [(BERT, "Zoë"), (T5, "ﬁn"), ("qwen2.5", "e\u0301")])
def test_a_rewritten_text_is_refused_with_the_call_that_can(name, text, fetched):
    with pytest.raises(TokenlabError, match="return_offsets_mapping=True"):
        load(name).offsets(text)


def test_the_tokens_of_a_split_character_share_its_span():
    tok = tokenlab.BPETokenizer([(32, 0xC3)], special_tokens=["<s>"])
    assert tok.offsets("a é<s>", special=True) == [(0, 1), (1, 3), (2, 3), (3, 6)]
    assert tok.offsets("") == []


@pytest.mark.parametrize("kind", ["BPE", "Char", "Word", "WordPiece", "Unigram"])
def test_a_trained_tokenizers_spans_hold_its_pieces(kind, awkward):
    tok = getattr(tokenlab, f"{kind}Tokenizer").train(sample(), 300)
    for text in [sample(), *awkward[:1000]]:
        for (id, piece), (start, end) in zip(tok.tokenize(text), tok.offsets(text), strict=True):
            assert start < end
            assert id == tok.unknown_id or piece.removeprefix(b"##") in text[start:end].encode()


def test_a_dummy_prefix_covers_no_character(tmp_path, awkward):
    (path := tmp_path / "a.model").write_bytes(trained())
    ours, theirs = load(path), SentencePieceProcessor(model_proto=trained())
    assert ours.offsets("🍓 the") == [(0, 0), *[(0, 1)] * 4, (1, 5)]
    for text in awkward:
        ends = [end for _, end in ours.offsets(text)]
        prefixes = [theirs.decode(theirs.encode(text)[: n + 1]) for n in range(len(ends))]
        for end, prefix in zip(ends, prefixes, strict=True):
            assert prefix.endswith("\ufffd") or end == len(prefix), ascii(text)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_byte_fallback_spans_cover_the_text_in_order(spelling, write_json, awkward):
    tok = load(path := write_json(as_document(trained(), spelling)))
    theirs = Tokenizer.from_file(str(path))
    for text in [*awkward, "🍓草" * 90 + " the" + "berries," * 30]:
        spans = tok.offsets(text, special=True)
        assert spans == theirs.encode(text).offsets, ascii(text)
        assert len(spans) == len(tok.encode(text, special=True)) and spans == sorted(spans)
        assert {at for span in spans for at in range(*span)} == set(range(len(text)))


def test_text_in_surrogate_pairs_is_refused():
    with pytest.raises(TokenlabError, match="surrogate pairs"):
        load("course").offsets("\ud83c\udf53")
