"""The commands, installed outside the checkout."""

import ast
import json
import os
import re
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.grading.lms_files import rows_of
from tests.installs import ROOT, copy_project, environment, free_port, install, run, serving


def brought_in_by(requirements, found):
    for requirement in map(Requirement, requirements):
        name = canonicalize_name(requirement.name)
        if name not in found and (not requirement.marker or requirement.marker.evaluate()):
            found.add(name)
            brought_in_by(requires(name) or [], found)
    return found


def test_a_plain_install_brings_everything_that_is_imported():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    installed, providers = brought_in_by(project["dependencies"], set()), packages_distributions()
    imported = set()
    for file in (ROOT / "lessonlib").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    outside = imported - sys.stdlib_module_names - {"lessonlib"}
    for name in outside:
        assert installed & set(map(canonicalize_name, providers[name])), name


def wheel(project):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=project)  # by way of the sdist
    [built] = project.glob("dist/*.whl")
    with ZipFile(built) as archive:
        assert not [name for name in archive.namelist() if "checkpoint" in name]
    return built


def git_url(project):
    run("git", "init", cwd=project)
    run("git", "add", ".", cwd=project)
    author = ["-c", "user.name=Made Up", "-c", "user.email=made-up@example.org"]
    run("git", *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "All", cwd=project)
    return f"git+{project.as_uri()}"


def check_start(command, folder, env):
    port, log, get = free_port(), folder / "log", build_opener(ProxyHandler({})).open
    start = [command, "start", "my lessons", "--no-browser", "--port", str(port)]
    with serving(start, log, "Use Control-C", cwd=folder, env=env):
        url, token = re.search(r"(http://127\S+?)/\S*token=(\w+)", log.read_text("utf-8")).groups()
        assert url == f"http://127.0.0.1:{port}"
        assert "/lab/tree/00-start-here.ipynb" in get(f"{url}/?token={token}").url
        lesson = json.load(get(f"{url}/api/contents/00-start-here.ipynb?token={token}"))
        assert lesson["type"] == "notebook"
        with pytest.raises(HTTPError, match="403"):
            get(f"{url}/api/contents")


@pytest.mark.slow
@pytest.mark.parametrize("package", [wheel, git_url])
def test_every_command_works_once_installed(tmp_path, package):
    project, prefix = copy_project(tmp_path / "project"), environment(tmp_path / "env")
    (project / "notebooks" / ".ipynb_checkpoints").mkdir(exist_ok=True)
    (project / "notebooks" / ".ipynb_checkpoints" / "mine-checkpoint.ipynb").touch()
    install(prefix, package(project))
    project.rename(tmp_path / "gone")
    command, course = prefix / "bin" / "lessonlib", tmp_path / "course"
    # The environment is never activated, and some other program has left a broken alembic.
    (tmp_path / "alembic").write_text("#!/bin/sh\nexit 1\n", encoding="utf-8")
    (tmp_path / "alembic").chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.defpath}", "HOME": str(tmp_path), "OMP_NUM_THREADS": "1"}

    check_start(command, tmp_path, env)
    lessons = {path.name for path in (ROOT / "notebooks").glob("*.ipynb")}
    assert {path.name for path in (tmp_path / "my lessons").glob("*.ipynb")} == lessons

    run(command, "init", course, cwd=tmp_path, env=env)
    assert len(list(course.glob("release/*/*.ipynb"))) == 5
    assert "release/hw3-gini" in run(command, "release", "hw3-gini", cwd=course, env=env)
    with ZipFile(course / "in.zip", "w") as archive:
        archive.write(course / "source/hw3-gini/hw3-gini.ipynb", "ana_1_2_hw3-gini.ipynb")
    run(command, "grade", "hw3-gini", "--from", "in.zip", cwd=course, env=env)
    row = dict(zip(*rows_of((course / "results/hw3-gini/grades.csv").read_bytes()), strict=True))
    assert (row["declared_id"], row["status"], row["mark"]) == ("sample", "review", "")
    assert row["tree"]

    said = run(command, "demo", cwd=tmp_path, env=env | {"TMPDIR": str(tmp_path)})
    with open(said.split("Open the class report: ")[1].strip(), encoding="utf-8") as report:
        assert "What to teach again" in report.read()


@pytest.mark.slow
def test_an_editable_install_uses_the_checkout(tmp_path):
    project, prefix = copy_project(tmp_path / "project"), environment(tmp_path / "env")
    install(prefix, "--editable", project)
    ask = "from lessonlib.scaffold import SHIPPED; print(SHIPPED)"
    assert run(prefix / "bin" / "python", "-c", ask, cwd=tmp_path).strip() == str(project)
