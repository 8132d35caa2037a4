"""A hub on which everybody works in their own system account. See docs/hub.md."""

import os
import pwd
import subprocess
import sys

c = get_config()  # noqa: F821

# Put a web server with HTTPS in front: people type their passwords here.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.PAMAuthenticator.allowed_groups = {"lessonlib"}

c.Spawner.cmd = [f"{sys.prefix}/bin/jupyterhub-singleuser"]
c.Spawner.environment = {"PATH": f"{sys.prefix}/bin:/usr/bin:/bin", "OMP_NUM_THREADS": "1"}
c.Spawner.default_url = "/lab/tree/lessons/00-start-here.ipynb"
c.Spawner.http_timeout = 120  # a whole class logs in at once


def prepare_home(spawner):
    """Close the home folder to everybody else, and add whichever lessons it lacks."""
    user = pwd.getpwnam(spawner.user.name)
    os.chmod(user.pw_dir, 0o700)
    copy = "import pathlib, lessonlib.scaffold as s; s.copy_lessons(pathlib.Path('lessons'))"
    as_them = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "env": {}}
    subprocess.run([sys.executable, "-I", "-c", copy], cwd=user.pw_dir, check=False, **as_them)


c.Spawner.pre_spawn_hook = prepare_home
