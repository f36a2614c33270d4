import numpy as np
import pytest

from tokenlab.measure import predict
from tokenlab.sources.bundled import sample

pytestmark = pytest.mark.network


def favourites(lesson, probabilities):
    return [lesson.spell(lesson.tok.vocab[id]) for id in np.argsort(-probabilities)[:8]]


def test_the_table(lesson):
    rows, width = lesson.table.shape
    lesson.says(f"a row of {width} numbers")
    lesson.says(f"has {rows:,} entries too")
    assert lesson.HEADS == lesson.LAYERS == 12
    assert {"␣raspberry", "␣peach"} <= set(lesson.neighbours(" strawberry"))
    assert all(word.endswith("day") for word in lesson.neighbours(" Monday"))
    assert all("connect" in word.lower() for word in lesson.neighbours(" connect"))
    lesson.says(f"1×3 + 2×4 = {np.array([1, 2]) @ np.array([3, 4])}")


def test_the_page_agrees_with_the_package(lesson):
    text = sample("sentence")
    ids = lesson.tok.encode(text)
    assert lesson.surprises(ids) == pytest.approx(predict.token_bits(lesson.weights, ids), abs=1e-3)
    expected = predict.bits_per_byte(lesson.weights, ids, text)
    assert lesson.bits_per_byte(ids, text) == pytest.approx(expected, abs=1e-3)


def test_once_upon_a(lesson):
    lesson.says(f"`␣time` gets {lesson.predict('Once upon a')[lesson.id_of[b' time']]:.0%}")
    first, *rest = favourites(lesson, lesson.predict("Once upon a "))
    lesson.says(f"The favourite is now `{first}`")
    assert "‹U+00A0›" in rest and not {"time", "␣time"} & set(rest)
    assert lesson.cut(lesson.tok, "Once upon a time") == "Once│␣upon│␣a│␣time"
    assert "␣a│␣│vern│" in lesson.cut(lesson.tok, "Once upon a vernal day")
    assert lesson.story[["␣a", "␣time"]].max() < 0.1
    lesson.says(f"`{lesson.story.idxmax()}` costs the most")


def test_the_trailing_space(lesson):
    extra = lesson.extra
    lesson.says(f"harm in all {(extra > 0).sum()} sentences")
    assert len(extra) == len(lesson.sentences) == 24
    lesson.says(f"between {extra.min():.0f} and {extra.max():.0f} bits")
    lesson.says(f"with a median of {extra.median():.0f}.")
    assert 200_000 < 2 ** extra.median() < 1_000_000


def test_healing(lesson):
    link = lesson.predict("The link is http:")
    lesson.says(f"gives it only {link[lesson.id_of[b'//']]:.0%}")
    assert favourites(lesson, link)[0] == "␣//"
    assert favourites(lesson, lesson.probabilities)[0] == "://"
    assert (lesson.bits["no space"] - lesson.bits["healed"]).between(-1e-3, 0.5).all()
    lesson.says("gets {as typed} of the 24 right. Healed, it gets {healed}.".format(**lesson.right))


def test_try_this(lesson):
    def both(prompt):
        healed = lesson.heal(lesson.weights, prompt)[1]
        return favourites(lesson, lesson.predict(prompt)), favourites(lesson, healed)

    typed, healed = both("We grew up in the United Sta")
    lesson.says(f"It was `{typed[0]}`, and now it is `{healed[0]}`")
    assert lesson.predict("Thank you very")[lesson.id_of[b" much"]] > 0.98
    typed, healed = both("Thank you very ")
    assert "␣much" not in typed and healed[0] == "␣much"
    lesson.says(f"`␣ea` is two tokens, `{lesson.cut(lesson.tok, ' ea')}`")
    assert lesson.heal(lesson.weights, "The sun rises in the ea")[1][lesson.id_of[b" east"]] == 0


def test_other_ids(lesson):
    text, (own, single, wrong) = sample("farm"), lesson.costs.loc["farm paragraph"]
    lesson.says(f"needs {own:.1f} bits per byte")
    lesson.says(f"single bytes takes {single:.1f}")
    lesson.says(f"The wrong tokenizer's {wrong:.1f}")
    ids = {name: encode(text) for name, encode in lesson.encoders.items()}
    assert [lesson.tok.decode(each) == text for each in ids.values()] == [True, True, False]
    each = wrong * len(text.encode()) / len(ids["wrong tokenizer"])
    lesson.says(f"about {each:.0f} bits, not far from the {np.log2(lesson.VOCAB_SIZE):.1f}")
    lesson.says(f"with {len(ids['single bytes']) / len(ids['canonical']):.0f} times the tokens")
    assert (lesson.costs.min(axis="columns") == lesson.costs["canonical"]).all()


def test_under_trained_tokens(lesson):
    assert lesson.suspects[:3] == [40241, 30905, 39752]
    pieces = [lesson.tok.vocab[id] for id in lesson.suspects[:3]]
    lesson.says("`{}`, `{}` and `{}` come first".format(*(piece.decode() for piece in pieces)))
    for id, piece in zip(lesson.suspects, pieces, strict=False):
        longest = max((other for other in lesson.id_of if piece in other), key=len)
        assert longest != piece and lesson.tok.encode(longest.decode()) == [lesson.id_of[longest]]
        assert any(id in pair for pair in lesson.tok.merges)
    assert (lesson.ranked < 0.01).sum() == 12
    lesson.says(f"Twelve tokens are within 0.01, while the median is {lesson.ranked.median():.2f}")
    lesson.says(f"about {round(lesson.famous, -2)}th")
    repeats = list(lesson.repeats.values())
    assert len(repeats) == 6 and max(repeats[:3]) < 10
    for bits in repeats[3:]:
        lesson.says(f"The suspects cost {bits:.0f} each")


def test_length(lesson):
    linear, attention = lesson.layer_work(lesson.WINDOW, lesson.table.shape[1])
    lesson.says(f"only {attention / (linear + attention):.0%} of the work even at 1,024 tokens")
    lesson.says("a line that is not far from straight")
    per_token = lesson.work / lesson.work.index  # the clock's line varies, and no test is timed
    assert per_token.is_monotonic_increasing and per_token[1024] < 1.15 * per_token[16]
