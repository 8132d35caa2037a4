import gc
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from ipywidgets import Widget
from matplotlib.artist import Artist
from PIL import Image

from lessonlib.views import explorer as module
from lessonlib.views.controls import choice, slider
from lessonlib.views.drawing import points
from lessonlib.views.explorer import Explorer
from lessonlib.views.panels import paragraph
from tests.views.driving import drive, press


class Dot(Explorer):
    has_panel = True

    def __init__(self, fails_at=None):
        self.fails_at, self.backgrounds, self.draws = fails_at, [], 0
        super().__init__(
            x=slider("x", 0, 10, 2),
            top=choice("Top", [10, 20]),
            buttons={"Home": lambda: self.set(x=2, top=10)},
        )

    def background(self, ax, top):
        self.backgrounds.append(top)
        ax.set(xlim=(0, 10), ylim=(0, top))

    def draw(self, ax, x, top):
        self.draws += 1
        points(ax, x, 5, "red", size=12)
        ax.bar([x], [1], color="blue")
        if x == self.fails_at:
            raise ZeroDivisionError
        return f"x < {x + 1}", paragraph("<script>")


def red_columns(explorer):
    pixels = np.asarray(Image.open(BytesIO(explorer.image.value))).astype(int)
    return np.nonzero((pixels[..., 0] - pixels[..., 1] > 200).any(axis=0))[0]


def test_the_picture_follows_the_control_and_leaves_no_trail():
    dot = Dot()
    first = bytes(dot.image.value)
    dot.controls["x"].value = 8
    expected, _ = dot.picture.axes[0].transData.transform((8, 5))
    assert np.abs(red_columns(dot) - expected).max() < 20
    dot.controls["x"].value = 2
    assert bytes(dot.image.value) == first


def test_each_background_is_drawn_once_and_before_it_is_needed():
    dot = Dot()
    assert dot.backgrounds == [10, 20]
    list(drive(dot))
    assert dot.backgrounds == [10, 20]


def test_moving_two_controls_redraws_once():
    dot = Dot()
    dot.set(x=9, top=20)
    press(dot.buttons["Home"])
    assert (dot.draws, dot.values) == (3, {"x": 2, "top": 10})


def test_the_driver_finds_a_fault_at_the_end_of_a_range_and_the_explorer_survives_it():
    dot = Dot(fails_at=10)
    with pytest.raises(ZeroDivisionError):
        list(drive(dot))
    dot.set(x=2)
    assert bytes(dot.image.value) == bytes(Dot().image.value)


def test_the_driver_finds_a_fault_behind_a_button():
    dot = Dot(fails_at=5)
    dot.set = lambda **_: 1 / 0
    with pytest.raises(ZeroDivisionError):
        press(dot.buttons["Home"])


def test_artists_do_not_pile_up():
    def alive():
        gc.collect()
        return sum(issubclass(type(thing), Artist) for thing in gc.get_objects())

    dot = Dot()
    before = alive()
    list(drive(dot))
    assert alive() <= before


def test_running_a_cell_again_closes_what_it_made_before(monkeypatch):
    def run(cell, number):
        request = {"metadata": {"cellId": cell}, "header": {"msg_id": number}}
        monkeypatch.setattr(module, "get_ipython", lambda: SimpleNamespace(parent_header=request))
        return Dot(), Dot()

    def open_widgets():
        return sum(issubclass(type(it), Widget) and bool(it.comm) for it in gc.get_objects())

    gc.collect()
    other, first = run("other", 1), run("this", 2)
    count = open_widgets()
    second = run("this", 3)
    assert open_widgets() == count
    assert [dot.image.comm is None for dot in (*other, *first, *second)] == [0, 0, 1, 1, 0, 0]


def test_a_reader_with_no_kernel_gets_the_picture_and_the_words(monkeypatch):
    shown = []
    monkeypatch.setattr(module, "display", lambda bundle, **_: shown.append(bundle))
    Dot()._ipython_display_()
    picture, words = shown
    assert all("application/vnd.jupyter.widget-view+json" in bundle for bundle in shown)
    assert Image.open(BytesIO(picture["image/png"])).size == (1040, 640)
    assert words["text/plain"] == "x < 3"
    assert words["text/html"] == "<p>&lt;script&gt;</p><p>x &lt; 3</p>"
