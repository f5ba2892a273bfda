"""Twilio's words for how a call went, in ours."""

from typing import Any

from integrations.telephony.base import Fate, Progress, Report
from integrations.telephony.rest import plain

PROGRESS = {
    "queued": Progress.QUEUED,
    "initiated": Progress.QUEUED,
    "ringing": Progress.RINGING,
    "answered": Progress.ANSWERED,
    "in-progress": Progress.ANSWERED,
    "completed": Progress.COMPLETED,
    "busy": Progress.BUSY,
    "no-answer": Progress.NO_ANSWER,
    "canceled": Progress.NO_ANSWER,
    "failed": Progress.FAILED,
}
BAD_NUMBER = {"21211", "21214", "21216", "21217", "13223", "13224"}
BAD_SET_UP = {"20003", "21205", "21210", "21212", "21213", "21609", "32018"}


def report(sid: Any, status: Any, code: Any = "", message: Any = "") -> Report | None:
    if not sid or not (progress := PROGRESS.get(str(status))):
        return None
    if progress != Progress.FAILED:
        return Report(plain(sid, 128), progress)
    fate = Fate.REFUSED if str(code) in BAD_NUMBER else Fate.DIALLED
    return Report(plain(sid, 128), progress, f"Twilio couldn't connect the call{cause(code, message)}", fate)


def fate_of(status: int, code: Any) -> Fate:
    """After a request to dial that wasn't a success. Only a 4xx says that nothing was done."""
    if status == 429:
        return Fate.NOT_DIALLED
    if not 300 <= status < 500 or status == 408:
        return Fate.UNKNOWN
    return Fate.REFUSED if status == 400 and str(code) not in BAD_SET_UP else Fate.MISCONFIGURED


def cause(code: Any, message: Any) -> str:
    words = plain(message).rstrip(".")
    return (f": {words}" if words else "") + (f" (error {plain(code, 10)})." if code else ".")
