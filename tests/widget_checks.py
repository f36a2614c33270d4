"""Checks that every widget has to pass."""

import html
import re

import ipywidgets as w

from tokenlab.display.widgets.bills import PriceBox

AWKWARD = {
    "empty": "",
    "spaces": " \n\t ",
    "emoji": "🍓👩‍👩‍👧",
    "right-to-left": "שלום مرحبا \u202eabc",
    "script": '<script>alert(1)</script><img src=x onerror="alert(1)">',
    "surrogate": "a\ud83c",
    "100 KB": "ripe berries, 草莓 1048576\n" * 3500,
    "one long word": "a" * 100_000,
}


def reads(widget):
    """The view's text, with one space wherever it has markup or whitespace."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", widget.view.value)).split())


def other_values(control):
    """Values to move a control to, each different from the one before."""
    if isinstance(control, PriceBox):
        return ["2"]
    if isinstance(control, w.Text | w.Textarea):
        return ["The 12 people's berries"]
    if isinstance(control, w.Checkbox):
        return [not control.value]
    if hasattr(control, "options"):
        values = list(control._options_values)
        return [value for value in values if value != control.value]
    if hasattr(control, "max"):
        return [value for value in (control.min, control.max) if value != control.value]
    return [control.value + 1]


def assert_drawn(widget):
    view = widget.view.value
    assert view and "Unexpected" not in view
    assert "<script" not in view and "<img" not in view and "\u202e" not in view
    assert len(view) < 400_000


def assert_every_control_matters(make):
    for name in make().controls:
        widget = make()
        views = {widget.view.value}
        for value in other_values(widget.controls[name]):
            widget.controls[name].value = value
            assert_drawn(widget)
            views.add(widget.view.value)
        assert len(views) > 1, f"{name} changes nothing"


def assert_survives(widget, text):
    boxes = [box for box in widget.controls.values() if type(box) in (w.Text, w.Textarea)]
    assert boxes
    for box in boxes:
        box.value = text
        assert_drawn(widget)
