"""Runs the commands of docs/tutorial.md in an empty folder, with the `callpath` beside this Python.

It needs only the standard library, so that `.ci/wheel` can run it on a fresh install.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/tutorial.md"
USUAL_URL = "http://127.0.0.1:8000"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M)


def follow(folder, **settings):
    """Fails unless every command succeeds, and prints what the page says that it does."""
    _install, serve, *commands = blocks("sh")
    ours = ("OPENAI_", "CALLPATH_", "DATABASE_URL", "REDIS_URL", "PYTHONPATH")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "CALLPATH_HOME": str(Path(folder, "home")),
        **settings,
    }
    there = {"cwd": folder, "env": env, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*shlex.split(serve), "--port", "0"], **there) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            script = "".join(commands).replace(USUAL_URL, url)
            printed = subprocess.run(["bash", "-euo", "pipefail", "-c", script], timeout=280, **there)
        finally:
            server.terminate()
    assert printed.returncode == 0, printed.stdout
    promised = "".join(blocks("text"))
    assert promised and printed.stdout.endswith(promised), printed.stdout


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        follow(empty)
    print("The tutorial's commands print what it says.")
