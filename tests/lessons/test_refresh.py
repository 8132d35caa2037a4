import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tools.refresh import refresh


def test_refreshing_twice_gives_the_same_bytes_with_a_picture_and_no_widget(tmp_path):
    path = tmp_path / "lesson.ipynb"
    cell = new_code_cell("from lessonlib import views\nviews.ImpurityExplorer()")
    nbformat.write(new_notebook(cells=[cell]), path)
    refresh(path)
    first = path.read_bytes()
    refresh(path)
    assert path.read_bytes() == first
    picture, words = nbformat.read(path, 4).cells[0].outputs
    assert set(picture.data) == {"image/png", "text/plain"}
    assert words.data["text/plain"] == "Gini(6, 2) = 1 − (6/8)² − (2/8)² = 0.375."
