import re
from fractions import Fraction

import pytest
from widget_checks import reads

from tokenlab import BPETokenizer, compare
from tokenlab.course.practice.lesson_08 import avoid_dead_ends, join_wordpieces, spread_labels

pytestmark = pytest.mark.network


def panels(lesson, text, merges):
    """The widget's two sides, count and score, as plain text."""
    return reads(lesson.widgets.merge_rules(text, merges)).split("By score")


def test_the_toy_scores(lesson):
    pieces = lesson.Counter(p for word in lesson.Counter(lesson.words).elements() for p in word)
    e, s = pieces["##e"], pieces["##s"]
    score = lesson.scores["##e│##s"]
    lesson.says(f"`##e` occurs {e} times and `##s` {s} times")
    lesson.says(f"{score * e * s:.0f} ÷ ({e} × {s}), or {score:.3f}")
    assert set(lesson.ranked.index[:2]) == {"w│##i", "##i│##d"}
    assert [pieces[piece] for piece in ("w", "##i", "##d", "##s", "##t")] == [3, 3, 3, 9, 9]
    exact = lesson.score_pairs(lesson.words)
    lesson.says(f"is {exact['w', '##i']}, and 9 ÷ (9 × 9) is only {exact['##s', '##t']}")


def test_the_toy_vocabulary(lesson):
    assert len(lesson.steps) == 8 and {"wid", "low", "##er", "##est"} <= lesson.vocab
    cuts = [lesson.longest_match(w, lesson.vocab) for w in ("lowest", "wider", "lowly", "slow")]
    assert cuts == [["low", "##est"], ["wid", "##er"], None, None]
    assert set("slow") <= set("".join(lesson.toy)) and "s" not in lesson.vocab


def test_score_against_count(lesson):
    def lengths(tok):
        return [len(tok.encode(word)) for word in ("XXXIV", "people", "the")]

    assert lengths(lesson.by_score) == [1, 6, 2]
    lesson.says("`XXXIV` is one token, *people* is six, and even *the* is two")
    assert lengths(lesson.by_count) == [4, 1, 1] and lengths(lesson.bert)[1:] == [1, 1]
    score, count = lesson.table.loc["by score"], lesson.table.loc["by count"]
    assert score["vocabulary"] == count["vocabulary"] == 8192
    lesson.says(f"needs {score['tokens'] / count['tokens']:.1f} times as many tokens")
    lesson.says(f"at {score['characters per token']} characters per token")


def test_by_count_it_is_level_with_bpe_as_the_next_lesson_says(lesson):
    bpe = compare([BPETokenizer.train(lesson.training, 8192)], lesson.held_out)["tokens"].item()
    assert lesson.table["tokens"]["by count"] == pytest.approx(bpe, rel=0.02)


def test_what_the_score_spends_its_entries_on(lesson):
    curve = lesson.curves["by score"]
    assert curve[4096] > 0.99 * curve[256]
    listed = {name: "".join(stage) for name, stage in lesson.stages.items()}
    assert all(text.isupper() == name.startswith("by score") for name, text in listed.items())
    assert any(set(entry) <= set("IVX") for entry in lesson.stages["by score, from merge 25"])
    assert round(lesson.unused["by score"]) == 80 and lesson.unused["by count"] < 20
    lesson.says("Four in five are never used")
    assert lesson.score_pairs({("a", "##b"): 100_000})["a", "##b"] == Fraction("0.00001")


def test_try_this(lesson):
    def learned(panel):
        return panel.split("Learned in")[1].split("The text now")[0].split()

    farm = lesson.sample("farm")
    assert ["the" in learned(panels(lesson, farm, n)[0]) for n in (2, 3)] == [False, True]
    lesson.says("It has `the` after three merges")
    assert "the" not in learned(panels(lesson, farm, 60)[1])
    for merges in range(10, 61, 10):
        count, score = (int(re.search(r"(\d+) tokens", p)[1]) for p in panels(lesson, farm, merges))
        assert count < score
    count, score = panels(lesson, "the the the the the ox", 0)
    assert "Next: ##h + ##e" in count and "Next: o + ##x , with score 1 " in score
    count, score = panels(lesson, "the " * 5 + "ox " * 6, 0)
    assert "Next: o + ##x" in count and "Next: ##h + ##e" in score


def test_bert(lesson):
    bert, cased = lesson.bert, lesson.cased
    assert lesson.cut(bert, "strawberries") == "straw│##berries"
    assert bert.split(lesson.tidy) == ["two", "creme", "brulees", ",", "草", "莓", "!"]
    assert all(lesson.encode(text) == bert.encode(text) for text in lesson.texts)
    lesson.says(f"BERT has {bert.vocab_size:,} entries")
    assert lesson.cut(bert, "strawberry 🍓") == "strawberry│[UNK]"
    assert lesson.cut(bert, "strawberry🍓") == "[UNK]"
    assert bert.encode("Café") == bert.encode("CAFE") == [lesson.id_of["cafe"]]
    for a, b in lesson.twins:
        assert bert.encode(a) == bert.encode(b) and cased.encode(a) != cased.encode(b)
        assert bert.unknown_id not in bert.encode(a)
    assert cased.decode(cased.encode(lesson.program)).startswith("if ripe : price = 3 . 50")


def test_the_exercises_examples(lesson):
    lesson.says(f'gives `"{join_wordpieces(["the", "low", "##est"])}"`')
    assert spread_labels(["Ad", "##a", "ran"], ["name", "verb"]) == ["name", "name", "verb"]
    vocab = {"a", "ab", "##bc"}
    assert lesson.longest_match("abc", vocab) is None
    assert avoid_dead_ends("abc", vocab) == ["a", "##bc"]
