"""What every explorer shares: controls, a picture that updates in place, and a sentence."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from importlib.resources import files
from inspect import signature
from itertools import product
from typing import Any, NamedTuple

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display
from matplotlib import rc_context
from matplotlib.axes import Axes

from lessonlib.views.panels import html
from lessonlib.views.style import STYLE, Picture

CSS = files(__package__).joinpath("explorer.css").read_text(encoding="utf-8")
SCENES_KEPT = 6


class Explorer:
    """A subclass passes its controls to `__init__`, and writes two methods.

    `background(self, ax, ...)` sets the limits and draws what stays still. It names, after its
    axes, only the controls it depends on, and is called once for each setting of those.

    `draw(self, ax, ...)` takes the axes and then every control's value, by name. What it adds to
    the axes is painted over the background, and taken away again. It returns the sentence that
    says what the picture shows, or the sentence and the panel's HTML if `has_panel` is set.
    """

    size = (520, 320)  # of the picture, in pixels: up to 540 wide with a panel, 840 without
    panes: tuple[float, ...] = (1,)  # the relative width of each axes
    has_panel = False
    background: Callable[..., None]
    draw: Callable[..., Any]

    def __init__(
        self, buttons: Mapping[str, Callable[[], None]] | None = None, **controls: widgets.Widget
    ) -> None:
        self.controls = controls
        self.buttons = {text: self._button(text, act) for text, act in (buttons or {}).items()}
        self._busy = False
        self._scene = lru_cache(maxsize=SCENES_KEPT)(self._new_scene)
        self._scene_controls = list(signature(self.background).parameters)[len(self.panes) :]
        self._lay_out()
        for control in controls.values():
            control.observe(lambda _: self._update(), "value")
        self._update()
        self._prepare_scenes()
        _replace_earlier_run(self)

    @property
    def values(self) -> dict[str, Any]:
        """Where each control stands."""
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **values: Any) -> None:
        """Move some controls, and redraw once."""

        def move() -> None:
            for name, value in values.items():
                self.controls[name].value = value

        if self._busy:
            move()
        else:
            self._update(move)

    def adjust(self) -> None:
        """Called before each redraw. Override it to make one control follow another."""

    def close(self) -> None:
        """Free the pictures, and the widgets, which ipywidgets would otherwise keep for ever."""
        self._scene.cache_clear()
        waiting = [self.widget, self.caption]
        for widget in waiting:
            waiting += getattr(widget, "children", ())
            waiting += [
                getattr(widget, part) for part in ("layout", "style") if widget.has_trait(part)
            ]
            widget.close()

    def _lay_out(self) -> None:
        width, height = self.size
        self.image = widgets.Image(format="jpeg", width=width, height=height)
        self.panel = widgets.HTML(layout={"height": f"{height}px"})
        self.panel.layout.display = None if self.has_panel else "none"
        self.caption = widgets.HTML().add_class("ll-sentence")
        bar = widgets.Box([*self.controls.values(), *self.buttons.values()])
        stage = widgets.Box([self.image.add_class("ll-picture"), self.panel.add_class("ll-panel")])
        style = widgets.HTML(f"<style>{CSS}</style>", layout={"display": "none"})
        self.widget = widgets.VBox(
            [style, bar.add_class("ll-controls"), stage.add_class("ll-stage")]
        )

    def _button(self, text: str, action: Callable[[], None]) -> widgets.Button:
        button = widgets.Button(description=text, layout={"width": "max-content"})
        button.on_click(lambda _: self._update(action))
        return button

    def _prepare_scenes(self) -> None:
        """If the backgrounds are few, draw them all now, so that no control has to wait for one."""
        choices = [_choices(self.controls[name]) for name in self._scene_controls]
        if len(settings := list(product(*choices))) <= SCENES_KEPT:
            for setting in settings:
                self._scene(*setting)

    def _new_scene(self, *settings: Any) -> "_Scene":
        with rc_context(STYLE):
            picture = Picture(*self.size)
            axes = picture.panes(*self.panes)
            self.background(*axes, *settings)
        picture.paint()
        for ax in axes:
            ax.set_autoscale_on(False)
        return _Scene(picture, axes, picture.agg.copy_from_bbox(picture.bbox))

    def _update(self, action: Callable[[], None] = lambda: None) -> None:
        """Act, then redraw. Controls that move meanwhile do not start a redraw of their own."""
        if self._busy:
            return
        self._busy = True
        try:
            action()
            self.adjust()
            values = self.values
            scene = self._scene(*(values[name] for name in self._scene_controls))
            said = scene.paint_over(lambda: self.draw(*scene.axes, **values))
        finally:
            self._busy = False
        self.sentence, self.panel.value = said if self.has_panel else (said, "")
        self.picture = scene.picture
        self.image.value = scene.picture.jpeg()
        self.caption.value = f'<div role="status" aria-live="polite">{html(self.sentence)}</div>'

    def _ipython_display_(self) -> None:
        """Show the widgets, each with a still copy for readers who have no kernel."""
        self.picture.description = f"The {type(self).__name__} picture"
        still, metadata = self.picture.snapshot()
        display(_view_of(self.widget) | still, metadata=metadata, raw=True)
        words = f"{self.panel.value}<p>{html(self.sentence)}</p>"
        still = {"text/html": words, "text/plain": self.sentence}
        display(_view_of(self.caption) | still, raw=True)


def _view_of(widget: widgets.Widget) -> dict[str, Any]:
    """The output that shows a widget. In ipywidgets 7, which Colab has, no method returns it."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"text/plain": type(widget).__name__, "application/vnd.jupyter.widget-view+json": view}


def _choices(control: widgets.Widget) -> list:
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    options = getattr(control, "options", [])
    return [option[1] if isinstance(option, tuple) else option for option in options]


class _Scene(NamedTuple):
    """A figure, and a copy of its pixels with nothing but the background drawn."""

    picture: Picture
    axes: list[Axes]
    pixels: Any

    def paint_over(self, draw: Callable[[], Any]) -> Any:
        """Paint what `draw` adds over a clean background, and leave the axes as they were."""
        fixed = {artist for ax in self.axes for artist in ax.get_children()}
        try:
            result = draw()
        finally:
            added = [
                artist for ax in self.axes for artist in ax.get_children() if artist not in fixed
            ]
            self.picture.agg.restore_region(self.pixels)
            for artist in sorted(added, key=lambda artist: artist.zorder):
                self.picture.draw_artist(artist)
                artist.remove()
            for ax in self.axes:
                ax.containers.clear()  # where `ax.bar` keeps a second list of its bars
        return result


_made_by_cell: dict[str, list[tuple[str, Explorer]]] = {}


def _replace_earlier_run(explorer: Explorer) -> None:
    """Close the explorers that this notebook cell made when it was last run."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    if cell := request.get("metadata", {}).get("cellId"):
        run, made = request["header"]["msg_id"], _made_by_cell.setdefault(cell, [])
        while made and made[0][0] != run:
            made.pop(0)[1].close()
        made.append((run, explorer))
