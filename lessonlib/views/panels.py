"""Small pieces of HTML for the panel beside a picture. Text given to them stays text."""

from collections.abc import Collection, Iterable
from html import escape

from lessonlib.views.style import colour, symbol
from lessonlib.working import Worked, short


class Html(str):
    """Text that is already HTML, and so is not escaped again."""


def html(*parts: object) -> Html:
    """Join text, numbers and other pieces. A float is given to three decimals.

    >>> html("x < ", bold(2 / 3))
    'x &lt; <b>0.667</b>'
    """
    texts = (short(part, 3) if isinstance(part, float) else part for part in parts)
    return Html("".join(text if isinstance(text, Html) else escape(str(text)) for text in texts))


def bold(*parts: object) -> Html:
    return Html(f"<b>{html(*parts)}</b>")


def paragraph(*parts: object) -> Html:
    return Html(f"<p>{html(*parts)}</p>")


def formula(name: str, value: Worked) -> Html:
    """A line of working: the name, the arithmetic and the result."""
    return paragraph(name, " = ", value.working, " = ", bold(short(value)))


def class_name(index: int, name: object) -> Html:
    """A class's name, after the coloured shape it has in the picture."""
    return html(Html(f'<span style="color:{colour(index)}">{symbol(index)}</span>&nbsp;'), name)


def table(
    header: Iterable[object], rows: Iterable[Iterable[object]], chosen: Collection[int] = ()
) -> Html:
    """A table, in which the rows at the `chosen` positions stand out."""
    head = "".join(f"<th>{html(cell)}</th>" for cell in header)
    body = ""
    for position, row in enumerate(rows):
        show, start = (bold, '<tr class="ll-chosen">') if position in chosen else (html, "<tr>")
        body += start + "".join(f"<td>{show(cell)}</td>" for cell in row) + "</tr>"
    return Html(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")
