from widget_checks import WIDGETS

from tokenlab.display.html import ORANGE


def test_the_slider_runs_from_single_bytes_to_one_patch():
    widget = WIDGETS["patching"]()
    slider = widget.controls["threshold"]
    slider.value = slider.min
    assert "10 bytes in 10 patches: 1.0 bytes per patch" in widget.view.value
    assert widget.view.value.count(f"{ORANGE}cc") == 10
    slider.value = slider.max
    assert "10 bytes in 1 patch: 10.0 bytes per patch" in widget.view.value
    assert f"{ORANGE}cc" not in widget.view.value
