"""Loading a user's table, beside pandas, which is told the format and checks far less."""

import contextlib
import io
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import Row, timed
from lessonlib import load_table


def made_up(rows):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.gamma(2, 50, size=(rows, 6)).round(2)).add_prefix("number")
    for j in range(4):
        table[f"label{j}"] = random.choice(["red", "green", "blue", ""], size=rows)
    return table


def compare(work, path, peer):
    with contextlib.redirect_stdout(io.StringIO()):
        return Row(work, timed(lambda: load_table(path)), timed(lambda: peer(path)), "pandas")


def run():
    with TemporaryDirectory() as folder:
        path, book = Path(folder, "table.csv"), Path(folder, "table.xlsx")
        for rows in (150, 100_000):
            for name, style in (("CSV", {}), ("decimal-comma CSV", {"sep": ";", "decimal": ","})):
                made_up(rows).to_csv(path, index=False, **style)
                yield compare(f"{name}, {rows:,} × 10", path, partial(pd.read_csv, **style))
        made_up(5000).to_excel(book, index=False)
        yield compare("Excel, 5,000 × 10", book, pd.read_excel)
