"""What the streaming services share: an account from Providers or the environment, and how they refuse."""

import json
from contextlib import suppress
from typing import Any

from django.conf import settings

from integrations.speech.base import Account, SpeechFailed, SpeechProvider

DEADLINE = 3.0  # They answer within a few tenths of a second, so a longer wait is only dead air.


def deadline() -> float:
    return float(min(DEADLINE, settings.CALLPATH_SPEECH_TIMEOUT))


class Hosted(SpeechProvider):
    title: str  # In capitals, it begins the names of its settings.
    usual_url: str

    @property
    def login(self) -> Account:
        from integrations.models import speech_origin

        def setting(name: str) -> str:
            return str(getattr(settings, f"{self.title.upper()}_{name}", ""))

        own = self.account or Account("", setting("BASE_URL"), setting("API_KEY"), voice=setting("VOICE_ID"))
        return own._replace(url=speech_origin(own.url) or self.usual_url)

    def lack(self) -> str:
        if self.login.key:
            return ""
        if self.account:
            return (
                f"The provider “{self.account.name}” has no key that can be read. Enter it under Providers."
            )
        return f"Speech through {self.title} needs {self.title.upper()}_API_KEY, or a row under Providers."


def refusal(title: str, account: Account, status: int, body: bytes) -> SpeechFailed:
    said = _explanation(body).replace(account.key, "****")[:200]
    no_credit = status == 402 or "quota_exceeded" in said
    # A refusal of the key can quote a part of it.
    detail = "Check the key, and what it may do." if status in (401, 403) and not no_credit else said
    return SpeechFailed.answered(title, status, detail, no_credit=no_credit)


def _explanation(body: bytes) -> str:
    found: Any = None
    with suppress(ValueError):
        found = json.loads(body)
    if isinstance(found, dict):
        found = found.get("detail", found)
    if isinstance(found, list) and found:
        found = found[0]
    if not isinstance(found, dict):
        return str(found or "")
    keys = ("status", "code", "err_code", "message", "msg", "err_msg")
    return ": ".join(dict.fromkeys(str(found[key]) for key in keys if found.get(key)))
