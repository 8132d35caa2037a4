"""The HTML templates beside this file. Whatever goes into them is escaped."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, Template
from markdown_it import MarkdownIt

from lessonlib.grading.text import mark_text


def template(name: str) -> Template:
    loader = FileSystemLoader(Path(__file__).parent)
    jinja = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    jinja.filters |= {
        "number": mark_text,
        "percent": "{:.0%}".format,
        "markdown": cache(MarkdownIt().enable("table").render),
        "markdown_without_html": MarkdownIt("js-default", {"breaks": True}).render,
    }
    return jinja.get_template(f"{name}.html.j2")
