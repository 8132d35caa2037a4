"""Environments that have the test environment's libraries, but their own lessonlib."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = (
    "lessonlib notebooks source nbgrader_config.py pyproject.toml README.md LICENSE .gitignore"
)


def run(*command, cwd=None, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_project(target):
    target.mkdir()
    for name in PROJECT.split():
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, target / name)
        else:
            shutil.copy(ROOT / name, target)
    return target


def environment(prefix, python=sys.executable, copy=False):
    """A virtual environment with every library linked in, or copied, so that none is downloaded."""
    if os.name != "posix":
        pytest.skip("The environment is made of symbolic links.")
    run(python, "-m", "venv", "--without-pip", prefix)
    [site] = prefix.glob("lib/python*/site-packages")
    shared = {site / entry.name: entry for entry in Path(sysconfig.get_path("purelib")).iterdir()}
    shared[prefix / "share"] = Path(sys.prefix, "share")
    for target, entry in shared.items():
        if "lessonlib" in entry.name:
            continue
        if copy:
            (shutil.copytree if entry.is_dir() else shutil.copy)(entry, target)
        else:
            target.symlink_to(entry)
    shutil.copytree(Path(sys.prefix, "etc", "jupyter"), prefix / "etc" / "jupyter")
    for script in Path(sysconfig.get_path("scripts")).iterdir():
        if script.name.startswith(("jupyter", "nbgrader", "alembic")):
            body = script.read_text(encoding="utf-8").partition("\n")[2]
            (prefix / "bin" / script.name).write_text(f"#!{prefix}/bin/python\n{body}", "utf-8")
            (prefix / "bin" / script.name).chmod(0o755)
    return prefix


def install(prefix, *what):
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    run(prefix / "bin" / "python", "-m", "pip", "install", *options, *what)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(look, what, seconds=180):
    """The first true thing that `look` returns."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.3)
    return found


@contextmanager
def serving(command, log, ready, **options):
    """Run a server until the block ends. It is up when its log says `ready`."""
    with log.open("wb") as output:
        server = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
        )
    try:
        eventually(lambda: ready in log.read_text("utf-8") or server.poll() is not None, log)
        assert server.poll() is None, log.read_text("utf-8")
        yield
    finally:
        server.terminate()
        server.wait(120)
