from hypothesis import given
from hypothesis import strategies as st
from widget_checks import reads

from tokenlab import bpe
from tokenlab.display.widgets.visits import visits, work_of_a_merge


def test_counts_and_picks_out_the_pair():
    widget = work_of_a_merge("aaa aab c")
    widget.controls["number"].value = 1
    assert "every word 9 9 words with the pair 7 7 places with the pair 4 4" in reads(widget)
    assert widget.view.value.count("font-weight:bold") == 4
    widget.controls["in_words"].value = False
    assert "every word 9 9 words with the pair 9 9" in reads(widget)


@given(st.text("aab ", max_size=40))
def test_visits_follow_the_readable_trainer(text):
    words = bpe.count_words(text, "cl100k")
    merges = [pair for pair, _ in bpe.learn_merges(words)]
    cuts = list(words)
    for new, (pair, row) in enumerate(zip(merges, visits(words, merges), strict=True), start=256):
        after = [bpe.merge(cut, pair, new) for cut in cuts]
        every = sum(map(len, cuts))
        changed = sum(len(a) for a, b in zip(cuts, after, strict=True) if a != b)
        assert list(row.values()) == [every, changed, 2 * (every - sum(map(len, after)))]
        cuts = after
