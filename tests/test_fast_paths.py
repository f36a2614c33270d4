"""Each fast path against its slow twin, with thresholds lowered so that small inputs take it."""

import gc
import tracemalloc
import weakref
from functools import partial
from itertools import count, product
from random import Random
from unittest.mock import patch

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from tokenlab import (
    BPETokenizer,
    CharTokenizer,
    UnigramTokenizer,
    WordPieceTokenizer,
    WordTokenizer,
    bpe,
    bpe_batch,
    bpe_fast,
    bpe_many,
    chunk_cache,
    compare,
    load,
    progress,
    split_fast,
    wordpiece,
    wordpiece_fast,
)
from tokenlab.errors import TokenlabError
from tokenlab.measure import stored_text
from tokenlab.sources.bundled import sample
from tokenlab.sources.ranked import TiktokenBPE, write_table
from tokenlab.split import PATTERNS, split

repetitive = st.text("aaab é", max_size=80)
named = pytest.mark.parametrize("name", PATTERNS)
TRAINERS = [BPETokenizer, WordPieceTokenizer, UnigramTokenizer]


def slowly(tok, text):
    return [id for chunk in tok.split(text) for id in list(tok.encode_steps(chunk))[-1]]


@given(st.lists(repetitive, max_size=6), st.integers(0, 12))
def test_a_head_start_changes_no_merge(texts, head_start):
    words = bpe.count_words(texts * 2 + texts[:2], None)
    with patch.multiple(bpe_fast, LARGE=0, HEAD_START=head_start):
        assert list(bpe_fast.learn_merges(words)) == list(bpe.learn_merges(words))


@given(repetitive, repetitive, st.sampled_from([0, 1000]))
def test_the_heap_and_the_scan_equal_the_readable_encoder(training, text, short):
    tok = BPETokenizer.train(training, 290, None)
    with patch.object(bpe_fast, "SHORT", short):
        assert tok.encode(text) == slowly(tok, text)


@given(repetitive, st.lists(repetitive), st.sampled_from([1, 7, 1009]))
def test_merging_together_equals_the_readable_encoder(training, texts, slots):
    tok = BPETokenizer.train(training, 290, None)
    merger = bpe_many.Merger(tok._new_ids)
    with patch.object(bpe_many, "MANY", 0), patch.object(bpe_batch, "SLOTS", slots):
        for _ in range(2):  # the second time, the table has answers in it
            merged = merger.merge([text.encode() for text in texts])
            assert merged == [slowly(tok, text) for text in texts]


@pytest.mark.parametrize("seed", range(20))
def test_every_encoder_agrees_on_ranks_in_no_sensible_order(seed):
    rng = Random(seed)
    longer = [bytes(piece) for n in (2, 3, 4) for piece in product(b"ab", repeat=n)]
    pieces = [bytes([value]) for value in range(256)] + rng.sample(longer, 18)
    ranks = rng.sample(range(bpe_fast.NEVER), len(pieces))
    tok = TiktokenBPE(table=write_table(dict(zip(pieces, ranks, strict=True))), pattern=None)
    texts = ["".join(rng.choices("ab", k=rng.randint(1, 30))) for _ in range(50)]
    scanned = [list(tok.encode_chunk(text)) for text in texts]
    with patch.object(bpe_many, "MANY", 0):
        assert [list(ids) for ids in tok._encode_chunks(texts)] == scanned
    with patch.object(bpe_fast, "SHORT", 0):
        assert [list(tok.encode_chunk(text)) for text in texts] == scanned


def test_a_rank_that_tiktoken_cannot_hold_is_refused():
    ids = {bytes([value]): value for value in range(256)} | {b"ab": 2**32}
    with pytest.raises(TokenlabError, match="too large"):
        TiktokenBPE(table=write_table(ids))


@named
@given(
    text=st.text("aZsLl'1.,;\"，。、²_/   \n\r\t\x1c\x85\xa0\u3000é\u0301草", max_size=60)
    | st.text()
)
def test_splitting_by_stretches_equals_the_pattern(name, text):
    for size in 1, 5:
        with patch.object(split_fast, "STRETCH", size):
            assert split(text, name) == regex.findall(PATTERNS[name], text)


@named
def test_the_ascii_pattern_agrees_on_every_two_characters(name):
    for a, b in product(map(chr, range(128)), repeat=2):
        text = f"{a}{b}{b}'{a}{b} {a}"
        assert split(text, name) == regex.findall(PATTERNS[name], text)


@given(st.lists(repetitive), st.integers(0, 40))
def test_the_cache_changes_no_id_and_keeps_its_bound(texts, bound):
    tok = BPETokenizer.train(texts, 270)
    with patch.multiple(chunk_cache, MOST_CHARACTERS=bound, BATCH=3):
        for text in texts * 2:
            assert tok.encode(text) == slowly(tok, text)
            assert sum(map(len, tok._cache.known)) <= bound


def test_changing_the_result_does_not_change_the_cache():
    load("course").encode("strawberry").clear()
    assert len(load("course").encode("strawberry")) == 4


@given(st.text("ab#", max_size=12), st.sets(st.text("ab#", min_size=1, max_size=4), min_size=8))
def test_the_fast_longest_match_equals_the_readable_one(word, stems):
    for prefix in "##", "":
        vocab = stems | {prefix + stem for stem in sorted(stems)[::2]} | {"a", prefix + "b"}
        fast = wordpiece_fast.longest_match(word, wordpiece_fast.beginnings(vocab), prefix)
        assert fast == wordpiece.longest_match(word, vocab, prefix)


@pytest.mark.parametrize("kind", TRAINERS)
def test_training_lets_go_of_each_text(kind):
    class Text(str):  # a plain string cannot be watched
        pass

    watched = []

    def texts():
        for number in range(20):
            assert sum(ref() is not None for ref in watched) <= 2
            text = Text(f"ripe berries {number}")
            watched.append(weakref.ref(text))
            yield text

    kind.train(texts(), 300)
    assert len(watched) == 20


@pytest.mark.parametrize("kind", TRAINERS)
@pytest.mark.parametrize(
    ("seconds_a_step", "disable", "shown"), [(2, "", True), (2, "1", False), (0, "", False)]
)
def test_only_slow_work_shows_a_bar(kind, seconds_a_step, disable, shown, capsys, monkeypatch):
    expected = kind.train(sample("farm"), 270)
    capsys.readouterr()
    monkeypatch.setattr(progress, "monotonic", count(0, seconds_a_step).__next__)
    monkeypatch.setenv("TQDM_DISABLE", disable)
    assert kind.train(sample("farm"), 270) == expected
    out, err = capsys.readouterr()
    assert not out and ("Merging" in err or "Pruning" in err) == shown


@pytest.mark.parametrize("collecting", [True, False])
def test_an_interrupt_in_training_leaves_the_collector_as_it_was(collecting):
    def interrupt(*_):
        assert not gc.isenabled()
        raise KeyboardInterrupt

    (gc.enable if collecting else gc.disable)()
    try:
        with patch.object(bpe_fast, "merge_at", interrupt), pytest.raises(KeyboardInterrupt):
            BPETokenizer.train("abab", 300)
        assert gc.isenabled() == collecting
    finally:
        gc.enable()


def test_an_interrupt_in_encoding_leaves_the_tokenizer_right():
    tok, text = load("course").truncate(1000), sample("farm")
    interrupt = patch.object(bpe_many, "apply_merges", side_effect=[[1], KeyboardInterrupt])
    with interrupt, pytest.raises(KeyboardInterrupt):
        tok.encode(text)
    assert tok.encode(text) == slowly(tok, text)


LONG_TEXT_KINDS = {
    "course": lambda text: load("course"),
    "unsplit": lambda text: BPETokenizer.train(text, 280, None),
    "by position": lambda text: BPETokenizer.train(text, 280, "(?s).{7}"),
    "words": WordTokenizer.train,
    "characters": lambda text: CharTokenizer.train(text, 5),
    "wordpiece": lambda text: WordPieceTokenizer.train(text, 40),
    "unigram": lambda text: UnigramTokenizer.train(text, 40),
}


@pytest.mark.parametrize("make", LONG_TEXT_KINDS.values(), ids=LONG_TEXT_KINDS)
@settings(max_examples=30)
@given(text=st.text("ab  ,\n草。", max_size=80) | st.just("a ab b ab a"))
def test_measuring_in_parts_equals_measuring_whole(make, text):
    tok = make(text)
    ids = tok.encode(text)
    with patch.object(stored_text, "PART", 3):
        row = compare([tok], text).iloc[0]
    assert (row["tokens"], row["round trip"]) == (len(ids), tok.decode(ids) == text)
    assert row["unknown %"] == round(100 * ids.count(tok.unknown_id) / (len(ids) or 1), 2)


def test_a_long_text_is_never_held_as_a_list_of_chunks(monkeypatch):
    monkeypatch.setattr(stored_text, "PART", 25_000)
    text, tok = "ripe berries, red plums. " * 20_000, load("course")
    compare([tok], "imports come first")
    for work in partial(compare, [tok]), BPETokenizer.train, WordTokenizer.train:
        tracemalloc.start()
        work(text)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 4 * len(text)  # such a list takes over 12 times
