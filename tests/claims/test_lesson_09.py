import math
import re
from itertools import pairwise

import pytest
from widget_checks import reads

from tokenlab.course.practice.lesson_09 import boundary_share, shares_with_alpha
from tokenlab.display.widgets.lattice import best_cuts

pytestmark = pytest.mark.network


def test_the_bag_of_tiles(lesson):
    chances = lesson.chances(lesson.probs)
    assert sum(lesson.tiles.values()) == 10 and chances.idxmax() == "s│eat"
    assert best_cuts("seat", lesson.scores)[2] == len(lesson.cuts) == 4
    lesson.says(f"0.1 × 0.1 = {chances['sea│t']:.2f}")
    lesson.says(f"0.2 × 0.2 is {chances['s│eat']:.2f}")
    lesson.says(f"This has {chances['s│e│at']:.3f}")
    best, second = map(math.log, chances[:2])
    lesson.says(f"`s│eat` has {best:.1f}, and `sea│t` has {second:.1f}")


def test_viterbi_by_hand(lesson):
    assert lesson.viterbi("seat", lesson.scores) == ["s", "eat"]
    assert lesson.viterbi("sea", lesson.scores) == ["sea"]
    last_arcs = [start for start, end in lesson.lattice("seat", lesson.probs) if end == 4]
    assert len(last_arcs) == 3
    for gap in last_arcs:
        so_far = sum(lesson.scores[p] for p in lesson.viterbi("seat"[:gap], lesson.scores))
        piece = "seat"[gap:]
        lesson.says(
            f"`{piece}` comes from gap {gap}, for {so_far:.1f} - {-lesson.scores[piece]:.1f}"
        )


def test_expected_counts_by_hand(lesson):
    total, counts = lesson.before[-1], lesson.expected_counts({"seat": 1}, lesson.probs)
    assert total == pytest.approx(lesson.after[0]) == lesson.chances(lesson.probs).sum()
    lesson.says(
        f"add up to {total:.4f}, so `s│eat` gets 0.04 ÷ {total:.4f}, or {counts['eat']:.3f}"
    )
    lesson.says(f"{counts['eat']:.3f} of an `eat`, and {counts['sea']:.3f} of a `sea`")
    before, after, probs = lesson.before, lesson.after, lesson.probs
    lesson.says(f"{before[0]:g} (`before[0]`) × {probs['sea']} (the arc) × {after[3]:g} (`after")
    lesson.says(f"so it is {probs['sea']} + {before[2]:g} × {probs['a']}")


def test_em_and_pruning(lesson):
    assert list(lesson.history.idxmax(axis="columns")) == ["s│eat"] * 2 + ["sea│t"] * 6
    lesson.says("after two steps `sea│t` is ahead")
    climb = [lesson.corpus_score(lesson.toy, guess) for guess in lesson.guesses]
    assert all(earlier < later for earlier, later in pairwise(climb))
    lesson.says(f"climbs from {climb[0]:.1f} to {climb[-1]:.1f}")
    loss = lesson.losses(lesson.expected_counts(lesson.toy, lesson.guesses[-1]))
    assert loss["sea"] > 100 and loss["eat"] < 0.1
    assert len(lesson.verbs) == 16 and "wal" in lesson.candidates(lesson.verbs)
    assert {p for p in lesson.kept if len(p) > 1} == {"walk", "jump", "play", "cook", "ed", "ing"}


def test_try_this(lesson):
    def read(word, without=""):
        widget = lesson.widgets.lattice_paths(lesson.unigram, word)
        widget.controls["without"].value = without
        text = reads(widget)
        rows = re.findall(r" (.+?) (-[\d.]+) ([\d.]+)%", text.split("Share")[1])
        return re.search(r"\d+ paths", text)[0], rows

    paths, ((whole, score, share), *_) = read("government")
    assert (whole, share) == ("␣government", "100.0")
    lesson.says(f"There are {paths}")
    _, ((cut, lower, _), *_) = read("government", "government")
    lesson.says(f"`{cut.replace(' ', '│')}`, and the score falls from {score} to {lower}")
    first, second, *_ = (float(row[2]) for row in read("strawberry")[1])
    lesson.says(f"a share of {first:.0f}%, and the runner-up has {second:.0f}%")


def test_sampling_and_dropout(lesson):
    best = [drawn["s│eat"] for drawn in lesson.draws.values()]
    assert best == sorted(best, reverse=True)
    assert all(200 < times < 300 for times in lesson.draws["alpha 0"].values())
    runs = [
        lesson.apply_merges(tuple("seat"), lesson.merges, 0.3, lesson.Random(s)) for s in (0, 1, 4)
    ]
    assert ["│".join(list(run)[-1]) for run in runs] == ["sea│t", "s│e│at", "s│e│a│t"]
    for tok, encodings in (lesson.unigram, lesson.sampled), (lesson.course, lesson.dropped):
        assert len(set(map(tuple, encodings))) > 2
        assert {tok.decode(ids) for ids in encodings} == {lesson.phrase}


def test_sentencepiece(lesson):
    t5 = lesson.t5
    assert t5.encode("Hello Hello") == 2 * t5.encode("Hello")
    assert lesson.ours == [token.piece.decode() for token in t5.tokenize(lesson.sample("farm"))]
    assert t5.decode(t5.encode("a\n    {①ﬁ}")) == "a <unk>1fi<unk>"
    sentence = "我忘记了用户名和密码"
    assert lesson.cut(lesson.chinese, sentence) == "我│忘记│了│用户名│和│密码"
    assert not any(sentence in message for message in lesson.messages)
    assert lesson.chinese.unknown_id in lesson.chinese.encode("草莓")


def test_three_algorithms(lesson):
    bpe, wordpiece, unigram = lesson.table["tokens"]
    assert unigram == pytest.approx(bpe, rel=0.01) and wordpiece > 3 * bpe
    lesson.says("their lengths are within 1%")
    assert set(lesson.table["vocabulary"]) == {8192} and set(lesson.table["unknown %"]) == {0}
    assert list(lesson.table["round trip"]) == [True, False, False]
    assert set("".join(lesson.held_out)) - set(lesson.unigram.entries)
    assert lesson.cut(lesson.unigram, "草莓") == "[UNK]"
    assert (lesson.unknown.loc["BPE"] == 0).all() and (lesson.unknown[1:] > 0).all(axis=None)


def test_morphemes(lesson):
    words = ["".join(parts) for parts in lesson.labelled]
    assert len(set(words)) == len(words) == 160 and all(map(str.isalpha, words))
    assert all(len(parts) > 1 and all(parts) for parts in lesson.labelled)
    for tok in lesson.three.values():
        assert ["".join(lesson.pieces_of(tok, parts)) for parts in lesson.labelled] == words
    found, right = (lesson.agreed[column] for column in lesson.agreed)
    lesson.says(f"WordPiece finds {found['WordPiece, by score']:.0f}%")
    lesson.says(f"Unigram finds {found['Unigram']:.0f}% to BPE's {found['BPE']:.0f}%")
    lesson.says(f"as often: {right['Unigram']:.0f}% to {right['BPE']:.0f}%")
    assert right.max() < 50 and (found / right)["Unigram"] > (found / right)["BPE"]


def test_the_exercises_examples(lesson):
    for alpha in 1, 0:
        lesson.says(f"`{[round(share, 1) for share in shares_with_alpha([0.04, 0.01], alpha)]}`")
    lesson.says(f"about {boundary_share('seat', lesson.probs, 1):.3f}")
