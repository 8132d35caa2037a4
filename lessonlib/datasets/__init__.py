"""The lectures' tables and a few small real ones. Each has its target as the last column.

Nominal columns are Categoricals, whose declared order breaks ties. See CREDITS.md for sources.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lessonlib.lazy import lazy_names

if TYPE_CHECKING:
    import pandas as pd

# Loaded on first use, so that a roster can be read without pandas.
__getattr__ = lazy_names(__name__, {"tables": "load_table"})[1]

FLOWER_THRESHOLDS = {"A": 5, "B": 3, "C": 4.2, "D": 1.4}
_WEATHER = {
    "outlook": ["sunny", "overcast", "rainy"],
    "windy": ["TRUE", "FALSE"],
    "play": ["yes", "no"],
}


def customers() -> pd.DataFrame:
    """The k-NN lecture's five customers, by name. Income is in thousands."""
    return _read("customers").set_index("name").drop(index="David")


def david() -> pd.DataFrame:
    """The lecture's new customer, as a table of one row with no response."""
    return _read("customers").set_index("name").drop(columns="response").loc[["David"]]


def flowers() -> pd.DataFrame:
    """The tree lecture's 16 rows, numbered from 1: measurements A to D, and the class E."""
    return _read("flowers", E=["Positive", "Negative"]).set_axis(range(1, 17))


def iris() -> pd.DataFrame:
    """150 irises of three species, with four numeric attributes."""
    return _read("iris")


def penguins() -> pd.DataFrame:
    """344 penguins of three species, with numeric, nominal and missing values."""
    return _read("penguins")


def weather() -> pd.DataFrame:
    """14 days and whether a game was played, with every attribute nominal."""
    return _read(
        "weather", temperature=["hot", "mild", "cool"], humidity=["high", "normal"], **_WEATHER
    )


def weather_numeric() -> pd.DataFrame:
    """The same 14 days, with temperature and humidity as numbers."""
    return _read("weather_numeric", **_WEATHER)


def vote() -> pd.DataFrame:
    """435 members of the 1984 US House and their parties: 16 votes, many of them missing."""
    return _read("vote")


def cpu() -> pd.DataFrame:
    """209 computers and their relative performance, for regression."""
    return _read("cpu")


def _read(name: str, **declared: Sequence[str]) -> pd.DataFrame:
    """A shipped table. A text column with no declared order is in alphabetical order."""
    import pandas as pd

    path = Path(__file__).with_name(f"{name}.csv")
    table = pd.read_csv(path, dtype=dict.fromkeys(declared, str), encoding="utf-8")
    for column in table.select_dtypes(exclude="number").columns.drop("name", errors="ignore"):
        table[column] = pd.Categorical(table[column], declared.get(column))
    return table
