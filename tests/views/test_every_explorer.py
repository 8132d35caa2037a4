"""Every explorer named in `lessonlib.views` is driven across its range."""

import warnings

import pytest

from tests.views.driving import drive, explorer_classes


def artists(explorer):
    return sum(len(ax.get_children()) for ax in explorer.picture.axes)


@pytest.mark.parametrize("kind", explorer_classes(), ids=lambda kind: kind.__name__)
def test_every_control_works_across_its_range(kind):
    explorer = kind()
    first, fixed = explorer.picture, artists(explorer)
    pictures = set()
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        for _ in drive(explorer):
            assert explorer.sentence.strip()
            assert "nan" not in explorer.sentence.replace(".", " ").split()
            assert explorer.picture is not first or artists(explorer) == fixed
            pictures.add(hash(bytes(explorer.image.value)))
    assert len(pictures) > 1, "No control changes the picture."
    assert all(control.description for control in explorer.controls.values())
    assert explorer.size[0] <= (540 if explorer.has_panel else 840)
    explorer.close()
