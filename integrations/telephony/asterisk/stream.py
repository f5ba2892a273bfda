"""chan_websocket, with JSON control frames. The variables are those of deploy/asterisk/extensions.conf."""

import json
import re
from collections.abc import Callable
from typing import Any
from uuid import UUID

import numpy as np

from integrations.speech.audio import from_mulaw, to_mulaw
from integrations.speech.transport import Audio, Incoming, Key, Marked
from integrations.telephony import sip
from integrations.telephony.base import NOT_TAKEN, Fate, PhoneCall, Progress, Report, Switchboard
from integrations.telephony.rest import plain
from integrations.telephony.streams import (
    LARGEST_FRAME,
    BadFrame,
    ForBrief,
    Frame,
    NoCall,
    NoRoom,
    json_object,
)

DIAL_STATUSES = {"RINGING": Progress.RINGING, "BUSY": Progress.BUSY, "NOANSWER": Progress.NO_ANSWER}
# Q.850 causes, for a trunk that gave no SIP status. They say more than Dial's own status.
CAUSES = {"17": Progress.BUSY, "18": Progress.NO_ANSWER, "19": Progress.NO_ANSWER}
FATES = dict.fromkeys(("1", "22", "28"), Fate.REFUSED) | dict.fromkeys(
    ("34", "38", "41", "42", "44"), Fate.NOT_DIALLED
)
SILENT_TRUNK = "The trunk never replied to Asterisk. Check its address and the NAT settings in pjsip.conf."
TRANSFER_FAILURES = {Progress.BUSY: "The line was busy.", Progress.NO_ANSWER: "Nobody answered."}


class AsteriskStream:
    def __init__(
        self,
        subprotocol: str | None,
        board: Switchboard,
        say_busy: Callable[[str], None],
        join: Callable[[str], None],
    ) -> None:
        self.subprotocol, self._board, self._say_busy, self._join = subprotocol, board, say_busy, join

    def admit(self, frame: Frame) -> PhoneCall | None:
        if isinstance(frame, bytes):
            return None
        match json_object(frame):
            case {"event": "MEDIA_START", "format": "ulaw", "channel_variables": dict(variables)}:
                return self._started(
                    {name.lstrip("_").removeprefix("CALLPATH_"): plain(v) for name, v in variables.items()}
                )
        raise NoCall

    def _started(self, told: dict[str, str]) -> PhoneCall:
        """The dialplan also connects just to say how a dial went, and then there is no sound to carry."""
        board, reference = self._board, told.get("CALL") or told.get("CHANNEL", "")[:128]
        if told.get("CALL"):
            call = board.find(_uuid(reference))
        else:
            call = board.incoming(reference, told.get("FROM", ""), told.get("TO", "")) if reference else None
        if not call:
            # A socket that closes can't say why, so ARI ends a call that there is no room for.
            raise NoRoom(lambda: self._say_busy(reference)) if board.no_room_for else NoCall
        if told.get("BRIEFING"):
            raise ForBrief(call.id, lambda: self._join(reference))
        if told.get("DIALLED"):
            if told.get("RANG"):
                board.report(call.id, Report(reference, Progress.RINGING))
            board.report(call.id, _dial_report(reference, told))
            raise NoCall
        if told.get("TRANSFERRED") == "ANSWER":
            board.transfer_ended(call.id, NOT_TAKEN)
        elif told.get("TRANSFERRED"):
            result = _report(reference, told["TRANSFERRED"], told.get("CAUSE", ""))
            board.transfer_ended(call.id, TRANSFER_FAILURES.get(result.progress, result.fault))
        board.report(call.id, Report(reference, Progress.ANSWERED))
        return call

    def read(self, frame: Frame) -> Incoming | None:
        if isinstance(frame, bytes) and len(frame) <= LARGEST_FRAME:
            return Audio(from_mulaw(frame))
        match json_object(frame):
            case {"event": "DTMF_END", "digit": str(digit)}:
                return Key(digit)
            case {"event": "MEDIA_MARK_PROCESSED", "correlation_id": str(name)}:
                return Marked(name)
            case {"event": str()}:
                return None
        raise BadFrame

    def sound(self, samples: np.ndarray) -> Frame:
        return to_mulaw(samples)

    def mark(self, name: str) -> Frame:
        return _command("MARK_MEDIA", correlation_id=name)

    def clear(self) -> Frame:
        return _command("FLUSH_MEDIA")

    def answer(self) -> Frame:
        return _command("ANSWER")

    def step_aside(self) -> Frame:
        return _command("HANGUP")


def _command(name: str, **fields: Any) -> str:
    return json.dumps({"command": name, **fields})


def _uuid(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise NoCall from None


def _dial_report(reference: str, told: dict[str, str]) -> Report:
    """The SIP status comes first, since a wrong password and a person who declines have the same cause."""
    reply = told.get("SIP")
    if reply == "":
        return Report(reference, Progress.FAILED, SILENT_TRUNK, Fate.MISCONFIGURED)
    if final := re.match(r"SIP ([4-6][0-9][0-9])", reply or ""):
        return sip.report(reference, int(final[1]), f"The trunk answered {reply}.")
    return _report(reference, told["DIALLED"], told.get("CAUSE", ""))


def _report(reference: str, status: str, cause: str) -> Report:
    if progress := DIAL_STATUSES.get(status) or CAUSES.get(cause):
        # The dialplan says RINGING before it dials.
        return Report(reference, progress, is_presumed=progress == Progress.RINGING)
    fault = f"Asterisk couldn't connect the call ({status}, cause {cause or 'unknown'})."
    return Report(reference, Progress.FAILED, fault, FATES.get(cause, Fate.DIALLED))
