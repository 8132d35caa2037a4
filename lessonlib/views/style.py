"""The course's one palette, and a figure that shows itself without pyplot."""

from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter
from PIL import Image

# Okabe and Ito's colours, which stay apart under colour blindness. Shape is the second cue.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = ("o", "^", "s", "D", "v", "P", "*")
SYMBOLS = ("●", "▲", "■", "◆", "▼", "✚", "★")
INK, GREY, FAINT = "#222222", "#707070", "#d9d9d9"

PIXELS_PER_INCH = 100  # sizes are given in the page's pixels
SHARPNESS = 2  # and drawn this much finer, for laptop screens

STYLE: Any = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # a column called "$ spent" stays text
    "axes.titlesize": 9.5,
    "axes.edgecolor": GREY,
    "axes.facecolor": "white",
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
}


def colour(index: int) -> str:
    """The colour of the class with this index."""
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    """The class's shape, for matplotlib."""
    return MARKERS[index % len(MARKERS)]


def symbol(index: int) -> str:
    """The class's shape, as a character."""
    return SYMBOLS[index % len(SYMBOLS)]


def tint(shade: str, strength: float = 0.18) -> str:
    """A colour thinned with white, to lie behind points or text.

    >>> tint("black", 0.2)
    '#cccccc'
    """
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(shade))
    return to_hex((red, green, blue))


class Picture(Figure):
    """A figure of a fixed size in pixels, which a notebook shows as a small, sharp image."""

    def __init__(self, width: float = 560, height: float = 320, description: str = "A picture"):
        size = (width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
        super().__init__(size, dpi=PIXELS_PER_INCH * SHARPNESS, facecolor="white")
        self.set_layout_engine("none")
        self.agg = FigureCanvasAgg(self)
        self.description = description

    def panes(self, *widths: float) -> list[Axes]:
        """Axes side by side, in these proportions, with room for their labels and a title."""
        widths = widths or (1,)
        width, height = self.get_size_inches() * PIXELS_PER_INCH
        left, right, gap = 66, 14, 66
        mean_width = (width - left - right - gap * (len(widths) - 1)) / len(widths)
        self.subplots_adjust(left / width, 46 / height, 1 - right / width, 1 - 28 / height)
        self.subplots_adjust(wspace=gap / mean_width)
        with rc_context(STYLE):
            return list(self.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0])

    def paint(self) -> None:
        """Draw everything afresh."""
        for axis in (axis for ax in self.axes for axis in (ax.xaxis, ax.yaxis)):
            if isinstance(axis.get_major_formatter(), LogFormatter):  # 1000, with no mathtext
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter("")
        with rc_context(STYLE):
            self.agg.draw()

    def jpeg(self) -> bytes:
        """The pixels as they stand, in the format that is quickest to encode."""
        file = BytesIO()
        self._pixels().save(file, "jpeg", quality=90, subsampling=0)
        return file.getvalue()

    def snapshot(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The pixels as they stand, as a notebook's output: few colours keep the file small."""
        image, file = self._pixels().convert("RGB"), BytesIO()
        image.quantize(96, Image.Quantize.MAXCOVERAGE).save(file, "png")
        data = {"image/png": file.getvalue(), "text/plain": self.description}
        return data, {"image/png": {"width": image.width // SHARPNESS, "alt": self.description}}

    def _pixels(self) -> Image.Image:
        pixels: Any = self.agg.buffer_rgba()
        height, width, _ = pixels.shape
        return Image.frombuffer("RGBX", (width, height), pixels, "raw", "RGBX", 0, 1)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        self.paint()
        return self.snapshot()
