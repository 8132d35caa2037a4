"""The hub of docs/hub.md, run for real on loopback with a teacher and two made-up students."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import sysconfig
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import requests

from lessonlib.grading.course import Course
from lessonlib.grading.demo.madeup import notebook
from lessonlib.grading.releasing.archive import Releases
from lessonlib.grading.releasing.master import Master
from tests.grading.lms_files import grades
from tests.installs import (
    ROOT,
    copy_project,
    environment,
    eventually,
    free_port,
    install,
    run,
    serving,
)

NAME = "hw1-distances"
ASSIGNMENT = {"course_id": "knn-and-trees", "assignment_id": NAME}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        os.environ.get("LESSONLIB_TEST_HUB") != "1" or os.name != "posix" or os.geteuid() != 0,
        reason="It adds and removes system accounts. Run as root with LESSONLIB_TEST_HUB=1.",
    ),
]


class Person:
    """A throwaway system account, and its session with the hub."""

    def __init__(self, name, group, homes, cleanup):
        self.name, self.home, self.password = name, homes / name, secrets.token_hex(16)
        run("useradd", "--create-home", "--home-dir", self.home, "--groups", group, name)
        cleanup.callback(run, "userdel", "--force", name)
        run("chpasswd", input=f"{name}:{self.password}")
        self.web = requests.Session()
        self.web.trust_env = False

    def may(self, *command):
        as_them = ["runuser", "-u", self.name, "--", *command]
        return subprocess.run(as_them, cwd="/", capture_output=True).returncode == 0

    def log_in(self, hub):
        self.web.get(f"{hub}/hub/login")
        form = {"username": self.name, "password": self.password}
        self.web.post(f"{hub}/hub/login", form | {"_xsrf": self.web.cookies["_xsrf"]})
        self.server = f"{hub}/user/{self.name}"
        eventually(lambda: "jupyter-config-data" in self.web.get(f"{self.server}/lab").text, "Lab")

    def ask(self, method, path, **content):
        """Do what a button in their JupyterLab does."""
        xsrf = self.web.cookies.get("_xsrf", path=f"/user/{self.name}/")
        reply = self.web.request(
            method, f"{self.server}/{path}", headers={"X-XSRFToken": xsrf}, **content
        )
        assert reply.ok and reply.json().get("success", True), reply.text
        return reply.json()


@pytest.fixture
def hub():
    assert find_spec("jupyterhub"), "Install the `hub` extra."
    assert shutil.which("configurable-http-proxy"), "Install configurable-http-proxy with npm."
    with ExitStack() as cleanup:
        top = Path(cleanup.enter_context(TemporaryDirectory(prefix="hub")))
        top.chmod(0o755)
        group = f"ll{secrets.token_hex(3)}"
        run("groupadd", group)
        cleanup.callback(run, "groupdel", group)
        people = [Person(group + name, group, top, cleanup) for name in ("teacher", "ana", "bo")]

        # The test's own Python may lie in a home folder, which other accounts cannot enter.
        pythons = [
            os.path.realpath(sys.executable),
            "/usr/bin/python{}.{}".format(*sys.version_info),
        ]
        python = next(python for python in pythons if people[0].may(python, "-V"))
        hidden = not people[0].may("ls", sysconfig.get_path("purelib"))
        prefix = environment(top / "env", python, copy=hidden)
        install(prefix, copy_project(top / "project"))
        shutil.rmtree(top / "project")
        run(ROOT / "hub" / "setup.sh", prefix, people[0].name)

        url = f"http://127.0.0.1:{free_port()}"
        command = [
            prefix / "bin" / "jupyterhub",
            f"--JupyterHub.bind_url={url}",
            f"--JupyterHub.hub_port={free_port()}",
            f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{free_port()}",
            f"--PAMAuthenticator.allowed_groups={group}",
        ]
        with serving(command, top / "log", "JupyterHub is now running", cwd=prefix / "hub"):
            for person in people:
                person.log_in(url)
            yield prefix, *people
        print((top / "log").read_text(encoding="utf-8"))


def test_two_students_fetch_submit_and_get_their_own_feedback(hub):
    prefix, teacher, ana, bo = hub
    course = Course.open(teacher.home / "course")
    master = Master.released(course, NAME)
    automatic, first = sum(master.points.values()), next(iter(master.points))
    teacher.ask("POST", f"formgrader/api/assignment/{NAME}/release")

    for student, answers in [(ana, {}), (bo, {first: ""})]:
        student.ask("GET", "api/contents/lessons/00-start-here.ipynb")
        student.ask("POST", "assignments/fetch", json=ASSIGNMENT)
        path = f"api/contents/{NAME}/{NAME}.ipynb"
        assert "BEGIN SOLUTION" not in str(student.ask("GET", path))
        work = json.loads(
            notebook(
                Releases(course, master), student.name, answers | dict.fromkeys(master.written, "")
            )
        )
        student.ask("PUT", path, json={"type": "notebook", "content": work})
        student.ask("POST", "assignments/submit", json=ASSIGNMENT)

    exchange = prefix / "exchange" / "knn-and-trees"
    mistaken = exchange / "inbound" / f"{ana.name}+{NAME}+2099-01-01 00:00:00.000000 UTC+x"
    assert bo.may("mkdir", mistaken)  # work in her name, but not from her account
    run(
        "runuser",
        "-u",
        teacher.name,
        "--",
        prefix / "bin/lessonlib",
        "grade",
        NAME,
        cwd=course.root,
    )
    expected = {ana.name: automatic, bo.name: automatic - master.points[first]}
    assert {who: float(row["mark"]) for who, row in grades(course, NAME).items()} == expected

    teacher.ask("POST", f"formgrader/api/assignment/{NAME}/release_feedback")
    for student, other in [(ana, bo), (bo, ana)]:
        student.ask("POST", "assignments/fetch_feedback", json=ASSIGNMENT)
        [page] = student.home.glob(f"{NAME}/feedback/*/{NAME}.html")
        text = page.read_text(encoding="utf-8")
        assert f"{expected[student.name]:g} / " in text and other.name not in text

    [masters] = prefix.glob("lib/*/site-packages/lessonlib/course/source")
    private = [masters, course.root / "source", course.root / "gradebook.db", prefix / "hub"]
    private += [ana.home / NAME, exchange / "inbound", exchange / "feedback"]
    assert all(path.exists() for path in private) and bo.may("test", "-r", exchange / "outbound")
    assert [path for path in private if bo.may("test", "-r", path)] == []
    assert bo.web.get(f"{ana.server}/api/contents/{NAME}").status_code == 403

    kernel = ana.ask("POST", "api/kernels")["id"]
    [connection] = ana.home.rglob(f"kernel-{kernel}.json")
    sockets = json.loads(connection.read_bytes())
    assert sockets["transport"] == "ipc" and (ana.home / sockets["ip"]).is_relative_to(ana.home)
