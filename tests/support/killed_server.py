"""A real server that is killed without warning."""

import re
import subprocess
import sys
from contextlib import contextmanager

import httpx2

from tests.support.install import REPO


@contextmanager
def killed_afterwards(callpath, key):
    command = [sys.executable, REPO / "manage.py", "serve", "--port", "0"]
    env = callpath.env | {"CALLPATH_PRELOAD": "0", "CALLPATH_ALLOWED_NETWORKS": "127.0.0.0/8"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            yield httpx2.Client(
                base_url=f"{url}/api/v1/", headers={"Authorization": f"Bearer {key}"}, timeout=60
            )
        finally:
            server.kill()
