"""Figures, tables and explorers. Each name is imported on first use."""

from importlib import import_module
from typing import Any

_MODULES = {
    "explorer": "Explorer",
    "source": "show_source",
    "style": "Picture",
    "tree": "draw_tree",
    # The explorers, in the order of the lessons.
    "impurity": "ImpurityExplorer",
    "threshold": "ThresholdExplorer",
    "growing": "GrowTree",
    "audit": "GainAudit",
}
_HOME = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'lessonlib.views' has no attribute {name!r}")
    return getattr(import_module(f"lessonlib.views.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return __all__
