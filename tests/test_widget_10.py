import pytest
from widget_checks import PREMIUMS, WIDGETS, reads

from tokenlab.course.plots import premium_chart

make = WIDGETS["bills"]


def test_the_bill_and_the_window():
    widget = make()
    assert "English any 1.00× 2.00 24% German course 2.00× 4.00 49% German" in reads(widget)
    assert "Hindi course 5.00× 10.00 122% does not fit" in reads(widget)
    widget.controls["price"].value = 2.5
    widget.controls["window"].value = 32_768
    widget.controls["language 0"].value = "Tamil"
    assert "Tamil course 9.00× 45.00 55%" in reads(widget)
    assert "German" not in reads(widget) and "does not fit" not in reads(widget)


def test_a_pair_of_your_own():
    widget = make()
    assert "Your pair ByteTokenizer 2.00× 4.00 49%" in reads(widget)
    assert "6 against 3 in ByteTokenizer" in reads(widget)
    widget.controls["english"].value = ""
    assert "Fill in both boxes" in reads(widget) and "Your pair" not in reads(widget)


def test_unticking_tokenizers():
    widget = make()
    widget.controls["use course"].value = False
    assert "course" not in reads(widget) and "Hindi ByteTokenizer" in reads(widget)
    widget.controls["use ByteTokenizer"].value = False
    assert reads(widget) == "Tick a tokenizer."


def test_the_chart_keeps_each_point_and_interval_on_its_own_row():
    intervals = {
        name: {key: (value - 0.25, value + 0.5) for key, value in column.items()}
        for name, column in PREMIUMS.items()
    }
    ax = premium_chart(PREMIUMS, intervals, "Title").ax
    assert [t.get_text() for t in ax.get_yticklabels()] == ["Chinese", "German", "Hindi", "Tamil"]
    assert ax.lines[0].get_xydata().tolist() == [[1.5, 0], [2, 1], [5, 2], [9, 3]]
    assert ax.collections[0].get_segments()[1].tolist() == [[1.75, 1], [2.5, 1]]


@pytest.mark.parametrize(("price", "bill"), [(0.125, "0.25"), (2500, "5,000.00"), (-1, "0.00")])
def test_a_price_is_any_number_from_zero_up(price, bill):
    widget = make()
    widget.controls["price"].value = price
    assert f"English any 1.00× {bill} " in reads(widget)
