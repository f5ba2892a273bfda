"""The products that Callpath is measured beside. Each has a venv of its own in the user's cache folder,
on the same Python as ours.
"""

import os
import subprocess
import sys
from pathlib import Path

import platformdirs

PEERS = {
    "bolna": ["bolna==0.11.9"],
    "pipecat": ["pipecat-ai[openai,websocket]==1.15.0", "uvicorn[standard]"],
}


def python_of(peer: str) -> Path:
    venv = platformdirs.user_cache_path("callpath") / "peers" / peer
    installed, wanted = venv / "installed", " ".join([sys.base_prefix, *PEERS[peer]])
    if not installed.exists() or installed.read_text() != wanted:
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, venv], check=True)
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "-p", venv, *PEERS[peer]], check=True)
        installed.write_text(wanted)
    return venv / "bin/python"


def environment(model_url: str) -> dict[str, str]:
    """A clean one, in which every service is the loopback model."""
    env = {"HOME": os.environ["HOME"], "PATH": os.defpath, "PYTHONPATH": str(Path(__file__).parent.parent)}
    env |= dict.fromkeys(["OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT", "RAG_SERVER_URL"], model_url)
    env |= dict.fromkeys(["OPENAI_API_KEY", "AZURE_OPENAI_API_KEY"], "none")
    return env | {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "OTEL_SDK_DISABLED": "true"}
