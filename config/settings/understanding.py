"""Which models decide and reply, where a flow doesn't say. docs/models.md lists the variables."""

import math

from config.settings.base import env, given


def _seconds(name: str, default: float) -> float:
    seconds = float(given.get(name, default))
    if not 0 < seconds < math.inf:
        raise ValueError(f"{name} must be a number of seconds above 0.")
    return seconds


OPENAI_API_KEY = given.get("OPENAI_API_KEY", "")
OPENAI_BASE_URL = given.get("OPENAI_BASE_URL", "")
if OPENAI_BASE_URL and not OPENAI_BASE_URL.lower().startswith(("http://", "https://")):
    raise ValueError("OPENAI_BASE_URL must be a whole URL, such as http://localhost:8080/v1.")

CALLPATH_DECISION_PROVIDER = given.get("CALLPATH_DECISION_PROVIDER", "")
CALLPATH_REPLY_PROVIDER = given.get("CALLPATH_REPLY_PROVIDER", "")
CALLPATH_MODEL = given.get("CALLPATH_MODEL", "gpt-6-luna")
CALLPATH_DECISION_MODEL = given.get("CALLPATH_DECISION_MODEL", "")
CALLPATH_REPLY_MODEL = given.get("CALLPATH_REPLY_MODEL", "")

CALLPATH_DECISION_SECONDS = _seconds("CALLPATH_DECISION_SECONDS", 3)
CALLPATH_FIRST_TOKEN_SECONDS = _seconds("CALLPATH_FIRST_TOKEN_SECONDS", 8)
CALLPATH_STALL_SECONDS = _seconds("CALLPATH_STALL_SECONDS", 5)

CALLPATH_STREAM_DECISIONS = env.bool("CALLPATH_STREAM_DECISIONS", True)
CALLPATH_DRAFTS = max(0, env.int("CALLPATH_DRAFTS", 4))
