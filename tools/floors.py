"""Install the lowest version of everything that pyproject.toml declares: `make test-floors`."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def floors() -> dict[str, str]:
    """Each dependency, pinned to the lowest version that it allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    found = (re.match(r"([\w-]+)>=([\w.]+)", line) for line in project["dependencies"])
    return {match[1]: f"{match[1]}=={match[2]}" for match in found}


def main() -> None:
    if sys.version_info >= (3, 13):
        sys.exit("The floors have no wheels for this Python. Try: make PYTHON=python3.11")
    pins = floors()
    pins["jupyterlab-widgets"] = "jupyterlab-widgets<3"  # ipywidgets 7.7.1 omits to ask for this
    install = [sys.executable, "-m", "pip", "install", "--quiet"]
    # nbgrader asks for a newer IPython than Colab has, so pip will take that one only on its own.
    ipython = pins.pop("ipython")
    subprocess.run([*install, *pins.values(), "--editable", f"{ROOT}[test]"], check=True)
    subprocess.run([*install, "--no-warn-conflicts", ipython], check=True)


if __name__ == "__main__":
    main()
