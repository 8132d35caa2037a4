import numpy as np
import pytest

from lessonlib import gini
from lessonlib.views import Picture, panels, show_source
from lessonlib.views.drawing import grid, regions
from lessonlib.views.labels import label


def pixel(picture, x, y):
    across, up = picture.axes[0].transData.transform((x, y)).astype(int)
    return np.asarray(picture.agg.buffer_rgba())[-up, across, :3].astype(int)


def test_regions_take_their_class_colour_even_inside_one_another():
    picture = Picture()
    (ax,) = picture.panes()
    mesh = grid(ax)
    island = np.hypot(mesh[..., 0] - 0.5, mesh[..., 1] - 0.5) < 0.2
    regions(ax, mesh, np.where(island, "blue", "orange"), ["blue", "orange", "absent"])
    picture.paint()
    assert (pixel(picture, 0.5, 0.5).argmax(), pixel(picture, 0.1, 0.1).argmax()) == (2, 0)


@pytest.mark.parametrize(("side", "x"), [("left", 0.52), ("right", 0.48)])
def test_a_label_lies_on_the_side_asked_for(side, x):
    picture = Picture()
    (ax,) = picture.panes()
    label(ax, 0.5, 0.5, "        ", ha=side, fill="black")
    picture.paint()
    assert (pixel(picture, x, 0.5).max(), pixel(picture, 1 - x, 0.5).min()) == (0, 255)


def test_a_log_axis_has_plain_numbers():
    picture = Picture()
    (ax,) = picture.panes()
    ax.set(xscale="log", xlim=(1, 1000))
    picture.paint()
    assert {"1", "10", "100", "1000"} <= {tick.get_text() for tick in ax.get_xticklabels()}


def test_a_table_keeps_text_as_text():
    table = panels.table(["<i>"], [[panels.class_name(0, "a&b")], [2 / 3]], chosen=[1])
    assert "<th>&lt;i&gt;</th>" in table and "a&amp;b" in table
    assert '<tr class="ll-chosen"><td><b>0.667</b></td></tr>' in table


def test_the_source_shown_is_the_code_that_runs():
    code = show_source(gini).code
    assert ">>>" not in code
    namespace = dict(gini.__globals__)
    exec(code, namespace)
    assert namespace["gini"] is not gini and namespace["gini"]([6, 2]) == 0.375
