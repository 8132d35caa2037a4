"""How long a student waits for each lesson's first cell, and for Run All, in a new kernel."""

from time import perf_counter

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import Row
from tools.slides import lessons


def cell_times(path):
    notebook = nbformat.read(path, 4)
    client = NotebookClient(notebook, resources={"metadata": {"path": path.parent}})
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type == "code":
                start = perf_counter()
                client.execute_cell(cell, index)
                yield perf_counter() - start


def run():
    for path in lessons():
        times = list(cell_times(path))
        yield Row(f"{path.stem}: first cell", times[0])
        yield Row(f"{path.stem}: Run All", sum(times), note=f"{len(times)} cells")
