"""Core ipywidgets controls, set up so that their labels are never cut short."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as widgets

WHOLE_LABEL = {"description_width": "initial"}


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> widgets.Widget:
    """A slider over whole numbers, or over decimals if any of its numbers is a float."""
    whole = all(isinstance(number, int) for number in (low, high, value, step))
    decimals = len(f"{step:g}".partition(".")[2])
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    return kind(value, min=low, max=high, step=step, readout_format=f".{decimals}f", **_wide(label))


def steps(label: str, options: Iterable | Mapping, value: Any = None) -> widgets.Widget:
    """A slider over listed values. A mapping gives each value the text to show for it."""
    return widgets.SelectionSlider(**_options(options, value), **_wide(label))


def choice(label: str, options: Iterable | Mapping, value: Any = None) -> widgets.Widget:
    """A drop-down list. A mapping gives each value the text to show for it."""
    return widgets.Dropdown(**_options(options, value), **_snug(label))


def switch(label: str, value: bool = False) -> widgets.Widget:
    """A tick box."""
    return widgets.Checkbox(value, indent=False, **_snug(label))


def _options(options: Iterable | Mapping, value: Any) -> dict[str, Any]:
    listed = list(options.items() if isinstance(options, Mapping) else options)
    return {"options": listed} if value is None else {"options": listed, "value": value}


def _wide(label: str) -> dict[str, Any]:
    width = f"calc(230px + {len(label)}ch)"
    return {"description": label, "style": WHOLE_LABEL, "layout": {"width": width}}


def _snug(label: str) -> dict[str, Any]:
    return {"description": label, "style": WHOLE_LABEL, "layout": {"width": "max-content"}}
