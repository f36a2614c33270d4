import numpy as np
import pytest
import regex

from tokenlab import load
from tokenlab.course.practice.lesson_10 import tokens_read

pytestmark = pytest.mark.network

OLD, MIDDLE, NEW = "gpt2", "cl100k_base", "o200k_base"


def test_one_question(lesson):
    english, hindi = lesson.in_english, lesson.in_hindi
    assert len(hindi) < len(english)
    assert 4.5 < len(lesson.gpt2.encode(hindi)) / len(lesson.gpt2.encode(english)) < 5
    assert np.median([len(lesson.gpt2.encode(letter)) for letter in hindi]) == 2


def test_the_languages(lesson):
    assert len(lesson.parallel) >= 50
    for twice in "Serbian", "Chinese", "Norwegian":
        assert sum(name.startswith(twice) for name in lesson.parallel) == 2
    unnamed = set(lesson.corpora.all_locales()) - set(lesson.widgets.LANGUAGES)
    assert all("_" in locale for locale in unnamed)  # only regional variants
    lesson.says(f"We have {len(lesson.everything['Burmese'])} usable messages in Burmese")
    assert "shn" not in lesson.corpora.all_locales()


def test_the_bootstrap(lesson):
    figure = lesson.premiums[OLD]["Hindi"]
    lesson.says(f"That {figure:.2f} rests on just {len(lesson.hindi)} messages")
    assert np.mean(abs(np.array(lesson.tries) - figure) < 0.5) > 0.9
    assert 6.5 < lesson.intervals[OLD]["Hindi"][0] < 7 < lesson.intervals[OLD]["Hindi"][1] < 8
    for name, column in lesson.premiums.items():
        for language, (low, high) in lesson.intervals[name].items():
            assert low < column[language] < high


def test_the_premiums(lesson):
    premiums = lesson.premiums
    latin, others = premiums[~lesson.non_latin], premiums[lesson.non_latin]
    assert all(lesson.intervals[name][key][0] > 1 for name in latin for key in latin.index)
    assert {"Indonesian", "Spanish", "Portuguese", "German"} <= set(latin[NEW].nsmallest(7).index)
    assert others[OLD].median() > 2 * latin[OLD].median()
    assert (others[OLD] / others[NEW]).median() > 2 * (latin[OLD] / latin[NEW]).median()
    lesson.says(f"{premiums[OLD].idxmax()} took {premiums[OLD].max():.0f} times")
    assert round(premiums[NEW]["Malayalam"]) == 2
    lesson.says(f"the worst premium of all is {premiums[NEW].max():.1f}")
    lesson.says(f"still pays {premiums[NEW].median():.1f} times")
    low, high = lesson.intervals[NEW]["Chinese"]
    assert low < 1 < high


def test_serbian(lesson):
    latin, cyrillic = (row for _, row in lesson.serbian.iterrows())
    assert cyrillic[OLD] > 2 * latin[OLD]
    assert 0 < (cyrillic - latin)[NEW] < (cyrillic - latin)[OLD] / 5


def test_beside_the_published_figures(lesson):
    table = lesson.beside.set_index(["language", "tokenizer"])
    off = table["ours"] / table["published"] - 1
    assert len(off) == 12 and off[["Portuguese", "German", "Hindi"]].abs().max() < 0.04
    assert off[["Japanese", "Arabic"]].between(-0.1, 0).all() and off["Chinese"].max() < -0.1
    chinese = table.loc["Chinese", MIDDLE]
    lesson.says(f"{chinese['ours']:.2f}, where they found {chinese['published']}")
    assert lesson.intervals[MIDDLE]["Chinese"][1] < chinese["published"] - 0.5


def test_domain(lesson):
    tok = load(MIDDLE)
    assert [len(tok.encode(word)) for word in lesson.software.split()] == [1] * 5
    assert min(len(tok.encode(word)) for word in lesson.orchard.split()) == 3


def test_prose_code_and_json(lesson):
    for name in MIDDLE, NEW:
        change = lesson.density[name] / lesson.density[OLD]
        assert 0.95 < change["English prose"] < 1
        assert change[["Python code", "JSON"]].between(0.45, 0.55).all()
    assert 1 / 4 < lesson.by_form[NEW]["CSV"] / lesson.by_form[NEW]["indented JSON"] < 1 / 3
    plain, escaped = lesson.token_counts(lesson.plain), lesson.token_counts(lesson.escaped)
    lesson.says(f"from {plain[NEW]} tokens to {escaped[NEW]}")
    assert escaped[NEW] > plain[OLD]


def test_the_bill_and_the_window(lesson):
    assert np.allclose(
        lesson.bill.loc["Hindi"] / lesson.bill.loc["English"], lesson.premiums.loc["Hindi"]
    )
    assert round(100 / lesson.share[NEW]["English"]) == 4 and lesson.share[MIDDLE]["Hindi"] > 100
    assert round(tokens_read([(20, 80)] * 40) / tokens_read([(20, 80)] * 20)) == 4


def test_try_this(lesson):
    armenian = lesson.premiums.loc["Armenian"]
    assert armenian[MIDDLE] > armenian[OLD]
    assert round(armenian[OLD]) == round(armenian[MIDDLE]) == 9
    lesson.says(f"then drops to {armenian[NEW]:.1f}")
    old, middle, new = (2 ** int(n).bit_length() for n in lesson.tokens.loc["Malayalam"])
    assert old == middle
    lesson.says(f"{old:,} under the older two, and {new:,} under")
    pair = ["Bees visit the strawberry farm.", "蜜蜂来到草莓农场。"]
    english, chinese = (lesson.token_counts(text)[MIDDLE] for text in pair)
    for text in pair:
        lesson.says(f"`{text}`")
    lesson.says(f"{chinese} tokens against {english}, a premium of {chinese / english:.2f}")


def test_moving_the_gap(lesson):
    lesson.says(f"{len(lesson.cyrillic)} languages that are written in Cyrillic")
    for locale in lesson.cyrillic:
        text = "".join(lesson.corpora.translations([locale]).values())
        assert len(regex.findall(r"\p{Cyrillic}", text)) > len(text) / 2
    catalogues = lesson.corpora.translations(lesson.cyrillic)
    assert lesson.corpora.hold_out(catalogues)[1] == [catalogues["auth"]]
    english, cyrillic = (lesson.mix[column].tolist() for column in ("English", "Cyrillic"))
    assert english == sorted(set(english)) and cyrillic == sorted(set(cyrillic), reverse=True)
    lesson.says(f"the premium is {cyrillic[0] / english[0]:.1f}, much as")
    assert abs(cyrillic[0] / english[0] - lesson.premiums[OLD]["Russian"]) < 0.3
    lesson.says(f"cuts the Cyrillic by {1 - cyrillic[1] / cyrillic[0]:.0%}")
    lesson.says(f"only {english[1] / english[0] - 1:.0%} longer")
    lesson.says(f"At 16 copies the premium is {cyrillic[-1] / english[-1]:.1f}")
    lesson.says(f"saved the Cyrillic {cyrillic[-2] - cyrillic[-1]} tokens")
    lesson.says(f"cost the English {english[-1] - english[-2]}")
