"""deploy/ with no Docker engine: the image's own steps in a clean Debian root, and Compose's commands in it.

It needs root, debootstrap, docker-compose, a recent caddy (not 2.6), and the ports 6379, 8000, 8080 and 8443.
"""

import json
import os
import re
import shutil
import ssl
import subprocess
from contextlib import ExitStack, suppress
from glob import glob
from pathlib import Path

import httpx2
import pytest
from websockets.sync.client import connect

from tests.support.install import REPO
from tests.support.twilio_server import wait_for

DEPLOY, HOST = REPO / "deploy", "localhost:8443"
# How this machine reaches its downloads.
PASSED_ON = {
    name: value
    for name, value in os.environ.items()
    if name.startswith(("HF_HUB_", "SSL_CERT_FILE", "PIP_CERT"))
}


class Image:
    def __init__(self, root):
        self.root, self.env, self.user, self.folder = root, {"PATH": "/usr/sbin:/usr/bin:/bin"}, "root", "/"

    def command(self, *words, **env):
        home = "/root" if self.user == "root" else f"/home/{self.user}"
        given = [f"{name}={value}" for name, value in (PASSED_ON | self.env | env | {"HOME": home}).items()]
        inside = ["env", "-i", f"--chdir={self.folder}", *given, *words]
        return ["chroot", f"--userspec={self.user}:{self.user}", self.root, *inside]

    def build(self):
        subprocess.run(["debootstrap", "--variant=minbase", "bookworm", self.root], check=True)
        (self.root / "etc/hosts").write_text("127.0.0.1 server redis\n" + Path("/etc/hosts").read_text())
        shutil.copytree("/usr/local/share/ca-certificates", self.root / "usr/local/share/ca-certificates")
        text = (DEPLOY / "Dockerfile").read_text().replace("\\\n", " ")
        for step, rest in re.findall(r"^([A-Z]+) (.*)", text, re.M):
            match step:
                case "RUN":
                    subprocess.run(self.command("sh", "-c", rest), check=True)
                case "COPY":
                    self._copy(self.root / rest.split()[1].lstrip("/"))
                case "ENV":
                    self.env |= dict(pair.split("=") for pair in rest.split())
                case "USER":
                    self.user = rest
                case "WORKDIR":
                    self.folder = rest
                case "HEALTHCHECK":
                    self.health_check = json.loads(rest.partition(" CMD ")[2])

    def _copy(self, target):
        wanted = re.findall(r"^!(.*)", (DEPLOY / "Dockerfile.dockerignore").read_text(), re.M)
        target.mkdir()
        files = subprocess.check_output(["git", "ls-files", *wanted], cwd=REPO, text=True).splitlines()
        subprocess.run(["cp", "--parents", *files, target], cwd=REPO, check=True)


@pytest.mark.timeout(2400)
def test_the_image_serves_a_chat_over_tls_with_only_a_host_name(tmp_path_factory):
    config = ["docker-compose", "config", "--format", "json"]
    whole = subprocess.check_output(config, cwd=DEPLOY, env=os.environ | {"CALLPATH_HOST": HOST})
    services, folder = json.loads(whole)["services"], tmp_path_factory.mktemp("image")
    (image := Image(folder / "root")).build()
    assert image.user != "root"

    with ExitStack() as running:

        def start(*command, **options):
            process = running.enter_context(subprocess.Popen(command, **options))
            running.callback(process.terminate)

        def in_service(name, *words):
            return image.command(*words or services[name]["command"], **services[name]["environment"])

        # PostgreSQL's own user can't reach into pytest's folder, so it is given the socket's by a mount.
        (sockets := image.root / "run/postgresql").mkdir()
        outside = subprocess.check_output(
            ["runuser", "-u", "postgres", "--", "mktemp", "-d"], text=True
        ).strip()
        running.callback(shutil.rmtree, outside)
        os.chmod(outside, 0o755)
        for source, target in ((outside, sockets), ("/proc", image.root / "proc")):
            subprocess.run(["mount", "--bind", source, target], check=True)
            running.callback(subprocess.run, ["umount", "--lazy", target])
        programs, as_postgres = max(glob("/usr/lib/postgresql/*/bin")), {"user": "postgres", "cwd": outside}
        subprocess.run(
            [f"{programs}/initdb", "-A", "trust", "-U", "callpath", "-E", "UTF8", "data"],
            check=True,
            **as_postgres,
        )
        start(
            f"{programs}/postgres",
            "-D",
            "data",
            "-h",
            "",
            "-k",
            outside,
            *services["postgres"]["command"][1:],
            **as_postgres,
        )
        wait_for(
            lambda: not subprocess.run(["createdb", "-h", outside, "-U", "callpath", "callpath"]).returncode
        )
        start(*services["redis"]["command"], "--bind", "127.0.0.1", cwd=folder)

        start(*in_service("server"))
        wait_for(
            lambda: not subprocess.run(image.command(*image.health_check), capture_output=True).returncode,
            300,
        )
        start(*in_service("worker"))
        start(*in_service("beat"))
        trial = "{\n\tskip_install_trust\n\tadmin off\n\thttp_port 8080\n\tdefault_bind 127.0.0.1\n"
        (folder / "Caddyfile").write_text(
            (DEPLOY / "Caddyfile").read_text().replace("\n{\n", f"\n{trial}", 1)
        )
        proxy = {"CALLPATH_HOST": HOST, "CALLPATH_SERVER": "127.0.0.1:8000", "XDG_DATA_HOME": str(folder)}
        start("caddy", "run", cwd=folder, env=os.environ | proxy | {"XDG_CONFIG_HOME": str(folder)})

        wait_for((authority := folder / "caddy/pki/authorities/local/root.crt").exists, 60)
        key = subprocess.check_output(in_service("server", "callpath", "createapikey", "Drill"), text=True)
        tls, login = ssl.create_default_context(cafile=authority), {"Authorization": f"Bearer {key.strip()}"}
        web = running.enter_context(
            httpx2.Client(base_url=f"https://{HOST}", verify=tls, headers=login, timeout=60)
        )

        def is_ready():
            with suppress(httpx2.TransportError):
                return web.get("/readyz").is_success

        wait_for(is_ready, 120)
        assert "Secure" in web.get("/admin/login/").headers["Set-Cookie"]
        assert web.get("/metrics").status_code == 404
        flow = {
            "format": 1,
            "name": "Hello",
            "opening": "speak",
            "steps": [{"id": "a", "kind": "line", "line": "Hello."}],
        }
        agent = web.post("/api/v1/agents/", json={"flow": flow}).json()["id"]
        web.post(f"/api/v1/agents/{agent}/publish/", json={})
        call = web.post("/api/v1/calls/", json={"agent": agent, "channel": "web"}).json()
        with connect(call["socket_url"], ssl=tls) as line:
            assert any(isinstance(frame, bytes) for frame in line)  # The built-in voice speaks.
        wait_for(lambda: web.get(f"/api/v1/calls/{call['id']}/").json()["summary"], 90)  # A worker wrote it.
