"""A real JupyterLab on loopback, with its token, and a real Chromium to drive it."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120  # seconds
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},  # or a box covers the notebook
    "notebook-extension/tracker": {"windowingMode": "none"},  # put every cell in the page
}


@contextmanager
def chromium(width=1366, height=900, scale=1):
    """A page in Chromium: LESSONLIB_CHROMIUM, or else one on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        setting = os.environ.get("LESSONLIB_CHROMIUM")
        names = [
            "chromium",
            "chromium-browser",
            "google-chrome",
            playwright.chromium.executable_path,
        ]
        path = next(filter(None, map(shutil.which, [setting] if setting else names)), None)
        if path is None:
            stop = (
                pytest.fail if os.environ.get("LESSONLIB_REQUIRE_BROWSER") == "1" else pytest.skip
            )
            stop("No Chromium found. Put it on PATH, or set LESSONLIB_CHROMIUM to its path.")
        browser = playwright.chromium.launch(executable_path=path)
        page = browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale
        )
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        yield page
        browser.close()


@contextmanager
def jupyterlab(folder, *options):
    """Serve a folder, with settings of its own. Yields the address and the token."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(16)
    with TemporaryDirectory() as home, Path(home, "log").open("w", encoding="utf-8") as log:
        private = ["JUPYTER_CONFIG", "JUPYTER_RUNTIME", "JUPYTER_DATA", "JUPYTERLAB_SETTINGS"]
        env = os.environ | {f"{name}_DIR": str(Path(home, name)) for name in private}
        env["JUPYTERLAB_WORKSPACES_DIR"] = str(Path(home, "workspaces"))
        env["JUPYTER_TOKEN"] = token
        env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
        _write_settings(Path(env["JUPYTERLAB_SETTINGS_DIR"]))
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"),
            *("--LabApp.expose_app_in_browser=True", "--LabApp.news_url=None"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            *options,
        ]
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        try:
            _wait_until_listening(server, port, Path(log.name))
            yield f"http://127.0.0.1:{port}", token
        finally:
            server.terminate()
            server.wait(PATIENCE)


def _write_settings(folder):
    for plugin, settings in SETTINGS.items():
        file = folder / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(settings), encoding="utf-8")


def _wait_until_listening(server, port, log):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")


class Lab:
    """JupyterLab in a browser's page."""

    def __init__(self, page, url, token):
        self.page, self.url, self.token = page, url, token

    def visit(self, path):
        self.page.goto(f"{self.url}/{quote(path)}?token={self.token}")

    def open(self, notebook):
        """Open a notebook, and wait for its kernel."""
        self.visit(f"lab/tree/{notebook}")
        self.page.wait_for_function(
            """name => {
                const context = window.jupyterapp?.shell.currentWidget?.context
                return context?.path == name
                    && context.sessionContext.session?.kernel?.status == 'idle'
            }""",
            arg=notebook,
        )

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, such as "notebook:run-all-cells", to its end."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def cell(self, text):
        """The first code cell whose source holds this text."""
        editor = self.page.locator(".jp-InputArea-editor", has_text=text)
        return self.page.locator(".jp-CodeCell").filter(has=editor).first

    def type_and_run(self, cell, source):
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.command("notebook:run-cell")


@contextmanager
def lab_in_browser(folder, *options, **screen):
    """Both at once: `with lab_in_browser(tmp_path) as lab: lab.open("lesson.ipynb")`."""
    with chromium(**screen) as page, jupyterlab(folder, *options) as (url, token):
        yield Lab(page, url, token)
