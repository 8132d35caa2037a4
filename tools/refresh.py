"""Run the lessons and store their outputs: `python -m tools.refresh [NOTEBOOK ...]`.

The same code gives the same bytes, so a diff shows only what really changed.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tools import slides

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    """Run a notebook and save it. If a cell fails, the file is left as it was."""
    notebook = nbformat.read(path, 4)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    client.execute(cwd=path.parent)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def main(names: list[str]) -> None:
    for path in [Path(name) for name in names] or slides.lessons():
        refresh(path)
        print(f"{path.name}: {path.stat().st_size // 1000} kB")
    slides.PAGE.write_text(slides.page(), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
