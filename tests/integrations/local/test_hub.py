import hashlib
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from integrations.local import embedding, hub
from integrations.local.encoder import FILES, Encoder

WEIGHTS = b"weights" * 1000
FETCH = "from integrations.local import hub; print(hub.fetch('acme/tiny', ['{}']))"


@pytest.fixture
def fetch(tmp_path, pytestconfig):
    """Fetches a file in a new process, from a hub on loopback that has only weights.bin."""

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if self.path.endswith("/weights.bin") else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(WEIGHTS).hexdigest())
            self.send_header("Content-Length", str(len(WEIGHTS)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(WEIGHTS)

    def run(name):
        env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HOME": str(tmp_path),
            "PATH": os.defpath,
        }
        command = [sys.executable, "-c", FETCH.format(name)]
        return subprocess.run(command, env=env, cwd=pytestconfig.rootpath, capture_output=True, text=True)

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield run
        server.shutdown()


def test_a_file_is_downloaded_once_with_progress_on_standard_error(fetch):
    first, second = fetch("weights.bin"), fetch("weights.bin")
    with open(os.path.join(first.stdout.strip(), "weights.bin"), "rb") as file:
        assert file.read() == WEIGHTS
    assert "100%" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")


def test_a_failed_download_says_what_to_do(fetch):
    last_line = fetch("absent.bin").stderr.splitlines()[-1]
    assert "ModelUnavailable: Couldn't download absent.bin of the model acme/tiny" in last_line
    assert "CALLPATH_MODELS_DIR" in last_line


def test_a_named_folder_that_lacks_a_file_is_not_downloaded_to(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLPATH_MODELS_DIR", str(tmp_path))
    with pytest.raises(hub.ModelUnavailable, match=r"lacks config\.json"):
        hub.fetch("acme/tiny", ["config.json"])


def test_a_damaged_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLPATH_MODELS_DIR", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "acme/tiny").mkdir(parents=True)
    for name in FILES:
        (tmp_path / "acme/tiny" / name).write_text("damaged")
    with pytest.raises(hub.ModelUnavailable, match="Couldn't load the model acme/tiny"):
        Encoder("acme/tiny", max_tokens=8).load()


def test_threads_share_one_load():
    encoder = Encoder(embedding.MODEL, max_tokens=8)
    with ThreadPoolExecutor(3) as pool:
        sessions = list(pool.map(lambda _: encoder.load()[1], range(3)))
    assert sessions[0] is sessions[1] is sessions[2]
