"""A real Asterisk, as `.ci/asterisk` unpacked it, on the sample configuration with loopback addresses."""

import os
import re
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.sip_trunk import HOST, SipTrunk, udp
from tests.support.twilio_server import wait_for

SAMPLE = Path(__file__).resolve().parents[2] / "deploy" / "asterisk"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
ROOT = Path(os.environ.get("CALLPATH_TEST_ASTERISK") or CACHE / "callpath" / "asterisk")
PASSWORDS = {"password": "ari-password", "stream_password": "a-long-stream-password"}
FOLDERS = ("etc", "varlib", "db", "key", "spool", "run", "log", "cache")


@contextmanager
def asterisk(inbound_url, edits=()):
    """Gives its carrier `settings`, and the `trunk` at its far side. `edits` replace text in the files."""
    if not (ROOT / "usr/sbin/asterisk").exists():
        pytest.skip("Asterisk isn't here. Run .ci/asterisk to fetch it.")
    with udp() as sip, socket.create_server((HOST, 0)) as ari:
        sip_port, ari_port = sip.getsockname()[1], ari.getsockname()[1]
        trunk = SipTrunk(sip_port)
    filled = {
        "INBOUND_URL": inbound_url,
        "STREAM_PASSWORD": PASSWORDS["stream_password"],
        "ARI_PASSWORD": PASSWORDS["password"],
        "8088": str(ari_port),
        "0.0.0.0:5060": f"{HOST}:{sip_port}",
        "TRUNK_HOST:5060": f"{HOST}:{trunk.port}",
        "TRUNK_HOST": HOST,
        "direct_media = no": f"direct_media = no\nmedia_address = {HOST}\nbind_rtp_to_media_address = yes",
    }
    with tempfile.TemporaryDirectory() as name, (log := Path(name) / "output").open("w") as output:
        for sample in SAMPLE.glob("*.conf"):
            text = sample.read_text()
            for placeholder, value in (filled | dict(edits)).items():
                text = text.replace(placeholder, value, 1 if placeholder.isdigit() else -1)
            (Path(name) / sample.name).write_text(text)
        process = subprocess.Popen(
            _command(Path(name)), stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        try:
            wait_for(lambda: "Asterisk Ready" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            settings = {"base_url": f"http://{HOST}:{ari_port}", **PASSWORDS}
            yield SimpleNamespace(settings=settings, trunk=trunk)
            assert not re.search("FRACK|Hard hangup", log.read_text()), "Asterisk has damaged its own state."
        finally:
            process.kill()
            process.wait()
            trunk.stop()
            print(log.read_text().partition("Asterisk Ready")[2])  # Shown when a test fails.


def _command(folder):
    loader = next(ROOT.glob("usr/lib/*/ld-linux-*.so.*"))
    libraries = loader.parent
    lines = [
        "[directories]",
        f"astmoddir = {libraries}/asterisk/modules",
        f"astdatadir = {ROOT}/usr/share/asterisk",
    ]
    (folder / "asterisk.conf").write_text(
        "\n".join([*lines, *(f"ast{name}dir = {folder}" for name in FOLDERS), ""])
    )
    (folder / "logger.conf").write_text("[logfiles]\nconsole = warning,error,verbose\n")
    program = [loader, "--library-path", f"{libraries}:{ROOT}/usr/lib", ROOT / "usr/sbin/asterisk"]
    return [*program, "-fnvvv", "-C", folder / "asterisk.conf"]
