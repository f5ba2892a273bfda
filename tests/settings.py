"""The product's settings, in a home that lasts one run."""

import atexit
import gc
import os
import shutil
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

# At Python's own pace, searching for garbage takes a tenth of the tests' time.
gc.set_threshold(50_000, 10, 10)

_home = tempfile.mkdtemp(prefix="callpath-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
# Tests never reach a developer's own accounts.
for _name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "CALLPATH_PUBLIC_URL", "CALLPATH_ALLOWED_NETWORKS"):
    os.environ.pop(_name, None)
for _name in [name for name in os.environ if name.startswith(("DEEPGRAM_", "ELEVENLABS_"))]:
    del os.environ[_name]
os.environ["CALLPATH_HOME"] = _home
# The idle threads of NumPy and Whisper would spin, on cores that other tests need.
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "PASSIVE"}
# Tests that run side by side would take each other's tasks from one queue.
if (_worker := os.environ.get("PYTEST_XDIST_WORKER")) and (_redis := os.environ.get("REDIS_URL")):
    os.environ["REDIS_URL"] = urlsplit(_redis)._replace(path=f"/{_worker.removeprefix('gw')}").geturl()

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

CALLPATH_PRELOAD = False
CALLPATH_REVIEW_SAMPLE = 0
# On a busy machine no model should fail for lateness, except in the tests that set these again.
CALLPATH_DECISION_SECONDS = CALLPATH_FIRST_TOKEN_SECONDS = CALLPATH_STALL_SECONDS = 60
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# On SQLite a file, because the server's threads must see what a test wrote.
_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {
    "NAME": str(Path(_home, "test.sqlite3")) if _sqlite else f"test_{os.getpid()}"
}
