from itertools import pairwise

import pytest

from tokenlab.course.practice.lesson_13 import EXERCISES, threshold_for_budget
from tokenlab.sources.bundled import sample

pytestmark = pytest.mark.slow


def patches(lesson, text, threshold):
    return lesson.cut_patches(text.encode(), lesson.reader.entropies(text), threshold)


def test_the_toy_model(lesson):
    assert lesson.followers[("ripe",)] == {"berries": 2, "plums": 1}
    fallback = lesson.followers[()]
    lesson.says(f"`ripe` counts {fallback['ripe']}")
    lesson.says(f"`berries` counts {fallback['berries']}")
    assert sum(lesson.after_ripe.values()) == pytest.approx(1)
    assert min(lesson.after_ripe.values()) > 0
    assert max(lesson.after_ripe, key=lesson.after_ripe.get) == "berries"
    steps = zip(lesson.path[1:], lesson.bits, strict=True)
    assert [word for word, bits in steps if bits > 2] == ["sell", "plums"]
    lesson.says(f"blind guessing would score {len(lesson.entries)}")
    assert round(2 ** (sum(lesson.bits) / len(lesson.bits))) == 4


def test_the_package_is_a_twin_of_the_page(lesson):
    assert lesson.DISCOUNT == 0.75
    model = lesson.NgramModel.train(lesson.ByteTokenizer(), lesson.world)
    followers = lesson.count_ngrams([lesson.world.encode()], 3, end=256)
    ours = [lesson.probability(followers, tuple(b"e "), id, 257) for id in range(257)]
    assert model.next_probabilities(b"we ").tolist() == pytest.approx(ours)


def test_the_contest(lesson):
    perplexity = list(lesson.perplexity.values())
    assert perplexity == sorted(perplexity)
    lesson.says(f"Bytes score {perplexity[0]:.1f} and the largest vocabulary {perplexity[-1]:.0f}")
    bits = lesson.results["bits per byte"]
    lesson.says(f"need {bits[256]:.2f} bits per byte, and 4,096 entries need {bits[4096]:.2f}")
    assert bits.idxmax() == 256 and 0 < bits[16_384] - bits[4096] < 0.01
    shorter = 1 - lesson.scores[16_384].tokens / lesson.scores[4096].tokens
    lesson.says(f"makes the text {shorter:.0%} shorter")


def test_the_cheat(lesson):
    (alone, whole), (bpe_alone, bpe_whole) = (row.values() for row in lesson.charges.values())
    lesson.says(f"A new record, at {alone:.2f} bits per byte")
    lesson.says(f"the cheat needs {whole:.2f}")
    assert alone < lesson.results["bits per byte"].min() and whole > bpe_whole
    assert bpe_alone == pytest.approx(bpe_whole, abs=1e-3)


def test_the_trials(lesson):
    assert sum(map(len, lesson.excerpts)) / len(lesson.excerpts) == pytest.approx(5000, rel=0.05)
    by_amount = dict(list(lesson.trials.groupby("excerpts")))
    for rows in by_amount.values():
        small, large = rows["1,024 entries"], rows["4,096 entries"]
        assert len(rows) == 4 and max(small.min(), large.min()) < min(small.max(), large.max())
    assert (by_amount[20]["difference"] > 0.02).all()
    assert (by_amount[60]["difference"].abs() < 0.02).all()
    assert (by_amount[200]["difference"] < -0.02).all()


def test_the_confound(lesson):
    bpe = lesson.results.loc[1024]
    assert round(2 * bpe["bytes per token"]) == 6
    bits, by_reach = bpe["bits per byte"], lesson.by_reach
    lesson.says(f"needs {by_reach[6]:.2f} bits per byte, against {bits:.2f} for 1,024 entries")
    assert 0.9 < (by_reach[2] - by_reach[6]) / (by_reach[2] - bits) < 1


def test_entropy(lesson):
    assert (lesson.entropy([0.5] * 2), lesson.entropy([0.25] * 4)) == (1, 2)
    assert lesson.entropy_after(b"the governm") < 0.01 and lesson.entropy_after(b"the ") > 4
    assert lesson.reader.entropies(lesson.data.decode()).tolist() == pytest.approx(lesson.entropies)
    after = list(zip(lesson.data, lesson.entropies[1:], strict=False))
    assert all(bits > 2.5 for byte, bits in after if byte == ord(" "))
    cut = lesson.cut_patches(lesson.data, lesson.entropies, 2.5)
    assert {b"The ", b"government ", b"the "} <= set(cut)
    assert not any(patch.startswith(b" ") for patch in cut)


def test_patch_sizes(lesson):
    assert all(a < b for a, b in pairwise(lesson.patch_size.values()))
    lesson.says(f"a patch averages about {lesson.patch_size[3]:.0f} bytes")
    assert round(lesson.results["bytes per token"][16_384]) == round(lesson.patch_size[3])


def test_try_this(lesson):
    assert len(patches(lesson, sample(), 0)) == len(sample().encode())
    assert len(patches(lesson, sample(), 8.5)) == 1
    assert patches(lesson, "The government", 2.5) == [b"The ", b"government"]
    assert len(patches(lesson, "The strawberry", 2.5)) >= 4
    assert not any("\u4e00" <= c <= "\u9fff" for c in set("".join(lesson.training)))
    for text in sample(), "草莓":
        chinese = [patch for patch in patches(lesson, text, 2.5) if not patch.isascii()]
        assert b"".join(chinese) == "草莓".encode() and len(chinese) == 6


def test_crossing_spaces(lesson):
    assert all(len(lesson.big.split(pair.replace("␣", " "))) == 2 for pair in lesson.crossing)
    saved = sum(ids.count(lesson.newest) for ids in lesson.encoded)
    lesson.says(f"saves {saved} tokens, while `␣of␣the` would save {lesson.crossing['␣of␣the']:,}")


def test_the_budget_exercise_agrees_with_the_page(lesson):
    for entropies, budget in EXERCISES["threshold_for_budget"].cases:
        data = bytes(len(entropies))
        fit = [t for t in [0, *entropies] if len(lesson.cut_patches(data, entropies, t)) <= budget]
        assert threshold_for_budget(entropies, budget) == min(fit)


def test_the_worked_probability(lesson):
    assert round(lesson.probability(lesson.followers, (), "berries", len(lesson.entries)), 3) == 0.1
    lesson.says(f"(1.25 + 0.15) ÷ 3, or {lesson.after_ripe['berries']:.2f}")


def test_the_middle_amount(lesson):
    middle = lesson.trials[lesson.trials["excerpts"] == 60]["difference"]
    assert middle.between(0, 0.02).all()
    lesson.says("With 60 the smaller still wins, narrowly")
