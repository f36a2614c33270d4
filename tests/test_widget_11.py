from widget_checks import reads

from tokenlab import ByteTokenizer, load
from tokenlab.display.widgets.near_twins import near_twins


def make(first="the people", second="the pe\u043eple"):
    return near_twins([load("course"), ByteTokenizer()], first, second)


def test_marks_the_tokens_and_names_the_characters_that_differ():
    widget = make()
    assert "First: 2 tokens, 1 not shared" in reads(widget)
    assert "U+006F LATIN SMALL LETTER O Second \u043e U+043E CYRILLIC" in reads(widget)
    widget.controls["tokenizer"].index = 1
    assert "Second: 11 tokens, 2 not shared" in reads(widget)
    assert widget.view.value.count("font-weight:bold") == 3


def test_an_insertion_leaves_the_rest_shared():
    text = reads(make("of the people", "of\u200b the people"))
    assert "First: 3 tokens, 0 not shared" in text
    assert "First none" in text and "ZERO WIDTH SPACE" in text


def test_identical_texts():
    assert "The texts are identical" in reads(make("jam", "jam"))


def test_the_same_letters_in_another_order():
    text = reads(make("form", "from"))
    assert "do not line up" in text and "lacks" not in text and "LATIN SMALL LETTER R" in text
