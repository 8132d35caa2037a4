"""Let a package offer names without loading their modules until they are used."""

from importlib import import_module
from typing import Any


def lazy_names(package: str, modules: dict[str, str]) -> tuple[Any, Any, Any]:
    """A package's `__all__`, `__getattr__` and `__dir__`, from each module's spaced names."""
    home = {name: module for module, names in modules.items() for name in names.split()}

    def get(name: str) -> Any:
        if name not in home:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{home[name]}"), name)

    return list(home), get, lambda: list(home)
