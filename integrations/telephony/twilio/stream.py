"""Media Streams."""

import json
from base64 import b64encode
from binascii import a2b_base64
from typing import Any
from uuid import UUID

import numpy as np
from django.utils.crypto import constant_time_compare

from integrations.speech.audio import from_mulaw, to_mulaw
from integrations.speech.transport import Audio, Closed, Incoming, Key, Marked
from integrations.telephony.base import PhoneCall, Progress, Report, Switchboard
from integrations.telephony.rest import plain
from integrations.telephony.streams import BadFrame, Frame, NoCall, json_object
from integrations.telephony.twilio.twiml import stream_token


class TwilioStream:
    subprotocol: str | None = None

    def __init__(self, call_id: UUID, board: Switchboard) -> None:
        self._call_id, self._board, self._sid = call_id, board, ""

    def admit(self, frame: Frame) -> PhoneCall | None:
        match message := json_object(frame):
            case {"event": "start", "start": {"callSid": str(call_sid)} as start}:
                self._sid = plain(start.get("streamSid") or message.get("streamSid"), 128)
                return self._started(plain(call_sid, 128), start.get("customParameters"))
            case {"event": "connected"}:
                return None
            case {"event": "stop"}:
                raise NoCall
        raise BadFrame

    def _started(self, call_sid: str, parameters: Any) -> PhoneCall:
        token = plain(parameters.get("token")) if isinstance(parameters, dict) else ""
        call = constant_time_compare(token, stream_token(self._call_id)) and self._board.find(self._call_id)
        if not call or not call_sid or call.reference not in ("", call_sid):
            raise NoCall
        self._board.report(call.id, Report(call_sid, Progress.ANSWERED))
        return call

    def read(self, frame: Frame) -> Incoming | None:
        message = json_object(frame)
        # Nearly every frame is sound, and a pattern takes longer to match than the sound to decode.
        if message.get("event") == "media" and type(media := message.get("media")) is dict:
            if media.get("track") == "outbound":
                return None
            try:
                return Audio(from_mulaw(a2b_base64(media["payload"], strict_mode=True)))
            except (ValueError, TypeError, KeyError):
                raise BadFrame from None
        match message:
            case {"event": "dtmf", "dtmf": {"digit": str(digit)}}:
                return Key(digit)
            case {"event": "mark", "mark": {"name": str(name)}}:
                return Marked(name)
            case {"event": "stop"}:
                return Closed()
            case {"event": str(event)} if event not in ("media", "dtmf", "mark"):
                return None
        raise BadFrame

    def sound(self, samples: np.ndarray) -> Frame:
        return self._frame("media", media={"payload": b64encode(to_mulaw(samples)).decode()})

    def mark(self, name: str) -> Frame:
        return self._frame("mark", mark={"name": name})

    def clear(self) -> Frame:
        return self._frame("clear")

    def answer(self) -> None:
        """Twilio answered before it connected."""

    def step_aside(self) -> None:
        """New TwiML ends the stream by itself."""

    def _frame(self, event: str, **fields: Any) -> str:
        return json.dumps({"event": event, "streamSid": self._sid, **fields})
