"""Text for pictures that change. Each string is rendered once, and pasted after that."""

from functools import cache, lru_cache
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib import get_data_path
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.transforms import Transform
from PIL import Image, ImageDraw, ImageFont

from lessonlib.views.style import INK, PIXELS_PER_INCH, SHARPNESS

LINE_HEIGHT = 1.25
SHIFT = {"left": 0, "bottom": 0, "center": 0.5, "right": 1, "top": 1}


class Look(NamedTuple):
    """How a label looks. Lengths are in the page's pixels; `edge` draws a box round it."""

    size: float = 12
    colour: str = INK
    bold: bool = False
    fill: str | None = None
    edge: str | None = None
    edge_width: float = 1


def label(
    ax: Axes,
    x: float,
    y: float,
    text: str,
    *,
    ha: str = "center",
    va: str = "center",
    offset: tuple[float, float] = (0, 0),
    transform: Transform | None = None,
    **look: Any,
) -> None:
    """Like `ax.text`, and much quicker. `offset` is in pixels; for `look`, see `Look`."""
    artist = _Label((x, y), text, Look(**look), (SHIFT[ha], SHIFT[va]), offset)
    artist.set_transform(transform or ax.transData)
    ax.add_artist(artist)


@lru_cache(maxsize=2048)
def measure(text: str, look: Look) -> tuple[float, float]:
    """A label's width and height, in the page's pixels."""
    font, lines = _font(look.size * SHARPNESS, look.bold), text.split("\n")
    margin = 4 if look.edge else 1
    width = max(map(font.getlength, lines)) / SHARPNESS
    return width + 3 * margin, len(lines) * look.size * LINE_HEIGHT + 2 * margin


@cache
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    path = Path(get_data_path(), "fonts", "ttf", name)
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=256)
def _render(text: str, look: Look, scale: float) -> np.ndarray:
    """The label's pixels, bottom row first, as matplotlib wants them."""
    width, height = (ceil(length * scale) for length in measure(text, look))
    ink = to_hex(look.colour)
    image = Image.new("RGBA", (width, height), ink + "00")
    pen = ImageDraw.Draw(image)
    if look.fill or look.edge:
        fill, edge = (shade and to_hex(shade) for shade in (look.fill, look.edge))
        box = (0, 0, width - 1, height - 1)
        pen.rounded_rectangle(box, 4 * scale, fill, edge, round(look.edge_width * scale))
    font, lines = _font(look.size * scale, look.bold), text.split("\n")
    for row, line in enumerate(lines):
        y = height / 2 + (row - (len(lines) - 1) / 2) * look.size * LINE_HEIGHT * scale
        pen.text((width / 2, y), line, ink, font, anchor="mm")
    return np.asarray(image)[::-1].copy()


class _Label(Artist):
    zorder = 5

    def __init__(self, at: Any, text: str, look: Look, shift: Any, offset: Any) -> None:
        super().__init__()
        self.at, self.text, self.look, self.shift, self.offset = at, text, look, shift, offset

    def draw(self, renderer: Any) -> None:
        scale = renderer.points_to_pixels(72) / PIXELS_PER_INCH
        corner = np.subtract(self.offset, np.multiply(self.shift, measure(self.text, self.look)))
        x, y = np.round(self.get_transform().transform(self.at) + corner * scale)
        pixels = _render(self.text, self.look, scale * renderer.get_image_magnification())
        context = renderer.new_gc()
        renderer.draw_image(context, x, y, pixels)
        context.restore()
