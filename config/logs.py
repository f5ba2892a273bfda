"""The log's two formats. Each names the call that a line is about, and leaves secrets out."""

import json
import logging
import os
import re
from datetime import UTC, datetime

from calls.live.logs import current_call
from flows.engine.cards import mask_cards

HIDDEN = "[hidden]"
SECRET_VARIABLE = re.compile(r".*(_KEY|TOKEN|PASSWORD|SECRET)|CALLPATH_CREDENTIAL_.+")
SECRET_SHAPES = re.compile(
    r"""(?P<query>[?&]\w{0,30}(?:token|key|secret|password|signature)=)[^\s&"']+"""
    r"|(?P<header>\b(?:Bearer|Basic) )[\w.~+/=-]{8,}"
    r"|(?P<login>://[^\s:/@]*:)[^\s/]+(?=@)",
    re.IGNORECASE,
)


class Plain(logging.Formatter):
    def __init__(self) -> None:
        super().__init__()
        values = (value.strip() for name, value in os.environ.items() if SECRET_VARIABLE.fullmatch(name))
        # A value much shorter than this would blank out ordinary words.
        self._secrets = [value for value in values if len(value) >= 8]

    def format(self, record: logging.LogRecord) -> str:
        call = f" call={current_call.get()}" if current_call.get() else ""
        return f"{self.formatTime(record)} {record.levelname} {record.name}{call}: {self._message(record)}"

    def _message(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        # A library's error may quote what it was given.
        text = mask_cards(text)
        return SECRET_SHAPES.sub(lambda found: found[str(found.lastgroup)] + HIDDEN, text)


class Json(Plain):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "call": current_call.get() or None,
            "message": self._message(record),
        }
        return json.dumps(line)


def is_news(record: logging.LogRecord) -> bool:
    """Django logs any 503 as an error. Ours are answers: starting, stopping or full."""
    return getattr(record, "status_code", None) != 503
