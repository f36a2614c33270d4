"""Counts only. What the lesson says about time is in its figures, and no test is timed."""

from collections import Counter
from itertools import islice

import pytest

from tokenlab.display.widgets.visits import MOST_MERGES, visits
from tokenlab.sources.bundled import sample

pytestmark = pytest.mark.network  # getting ready for any lesson after 06 fetches the vocabularies


def visited(lesson, text, pattern):
    words = lesson.count_words(text, pattern)
    merges = [pair for pair, _ in islice(lesson.learn_merges(words), MOST_MERGES)]
    return lesson.pd.DataFrame(visits(words, merges))


def test_every_trainer_gives_the_reference(lesson):
    lesson.says(f"its first {len(lesson.reference)} steps")
    for trainer in list(lesson.trainers.values())[1:]:
        assert lesson.run(trainer, lesson.words, 200) == lesson.reference
        assert all(list(trainer(w)) == list(lesson.learn_merges(w)) for w in lesson.awkward)
    lesson.says(f"All agree on all {len(lesson.awkward)} corpora")


def test_visits(lesson):
    every, holding, places = lesson.visited.sum()
    lesson.says(f"one visit in {every / holding:.0f} would be left")
    assert places < holding
    lesson.says(f"Only {len(lesson.build_index(lesson.words)[tuple(b'qu')])} of the words")
    assert lesson.visited["words with the pair"].tail(100).max() < every / 200 / 10


def test_try_this(lesson):
    farm = visited(lesson, sample("farm"), "cl100k")
    (every, holding, _), (every_late, holding_late, _) = farm.iloc[0], farm.iloc[-1]
    lesson.says(f"Merge 1 needs {holding} of the {every} tokens")
    lesson.says(f"merge {len(farm)} only {holding_late} of {every_late}.")
    lesson.says(f"`{(chinese := '我们喜欢草莓也喜欢蓝莓')}`")
    for table in visited(lesson, sample("farm"), None), visited(lesson, chinese, "cl100k"):
        assert table["every word"].equals(table["words with the pair"])


def test_places(lesson):
    first, second = lesson.find_pairs(lesson.history["at first"])[2, 3]
    lesson.says(f"starts at places {first} and {second}")
    start = lesson.tokens.index(257)
    lesson.says(f"token 257 covers places {start} to {start + lesson.sizes[257] - 1}")


def test_the_cache(lesson):
    lesson.says(f"{lesson.hits / len(lesson.chunks):.0%} of the chunks need no merging")
    assert Counter(lesson.ids) == lesson.count_tokens(lesson.tok, lesson.held_out)


def test_the_curve(lesson):
    lesson.says(f"encode {len(lesson.curve):,} times")
    uses = lesson.merge_uses([(1, 2), (256, 3)], {257: 4, 256: 1})
    lesson.says(f"it was made {uses[0]} times")
    assert lesson.curve.equals(lesson.length_curve(lesson.tok, lesson.held_out))
    assert lesson.curve[list(lesson.slow_way)].to_dict() == lesson.slow_way
