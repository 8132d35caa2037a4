"""Work an explorer's controls as a student would, but let every exception through."""

import numpy as np

from lessonlib import views


def explorer_classes():
    things = (getattr(views, name) for name in views.__all__)
    return [t for t in things if isinstance(t, type) and views.Explorer in t.__mro__[1:]]


def positions(control, most=7):
    """Values across a control's range, with both ends. A drop-down list gives all of its own."""
    if hasattr(control, "options"):
        values = list(control._options_values)
        most = most if hasattr(control, "readout") else len(values)
    elif hasattr(control, "step"):
        count = round((control.max - control.min) / control.step)
        values = [control.min + i * control.step for i in range(count)] + [control.max]
    else:
        values = [False, True]
    return [
        values[i] for i in sorted(set(np.linspace(0, len(values) - 1, most).round().astype(int)))
    ]


def press(button):
    """`button.click()` would log an exception and carry on."""
    for callback in button._click_handlers.callbacks:
        callback(button)


def drive(explorer, mixtures=12):
    """Each control across its range, then ends and middles mixed. Yields each step's name."""
    for name, control in explorer.controls.items():
        start = control.value
        for value in [*positions(control), start]:
            control.value = value
            yield name
    for text, button in explorer.buttons.items():
        for _ in range(8):
            press(button)
            yield text
    random = np.random.default_rng(0)
    for _ in range(mixtures):
        explorer.set(**{name: _pick(c, random) for name, c in explorer.controls.items()})
        yield "several"
        for text, button in explorer.buttons.items():
            if random.random() < 0.6:
                press(button)
                yield text


def _pick(control, random):
    values = positions(control, most=3)
    return values[random.integers(len(values))]
