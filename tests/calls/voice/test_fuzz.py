"""Mangled frames, at each kind of audio socket."""

import json
import random
import uuid
from contextlib import suppress

import pytest
from websockets.sync.client import connect

from calls.voice import browser
from integrations.speech.transport import Incoming
from integrations.telephony.asterisk.stream import AsteriskStream
from integrations.telephony.streams import BadFrame
from integrations.telephony.twilio.stream import TwilioStream
from tests.calls.voice.web_call import ended

ODD = [None, True, -1, 1e999, "", "\0", "\ud800", "é", "=", "1" * 5000, [], [[]], {}, {"a": None}]
BROWSER = [{"type": "key", "key": "1"}, {"type": "mark", "name": "1"}]
CARRIERS = [
    {"event": "media", "media": {"track": "inbound", "payload": "//8="}},
    {"event": "dtmf", "dtmf": {"digit": "1"}},
    {"event": "mark", "mark": {"name": "1"}},
    {"event": "DTMF_END", "digit": "1"},
    {"event": "MEDIA_MARK_PROCESSED", "correlation_id": "1"},
]


def mangled(good, count):
    chance = random.Random(0)

    def spoil(value):
        if chance.random() < 0.25:
            return chance.choice(ODD)
        return {k: spoil(v) for k, v in value.items()} if isinstance(value, dict) else value

    for _ in range(count):
        text = json.dumps(spoil(chance.choice(good)))
        cut, noise = chance.randrange(len(text)), chance.randbytes(chance.choice([0, 1, 2, 639, 640, 6400]))
        yield chance.choice([text, text, text[:cut], "[" * cut * 9 + text, text.replace('"', ""), noise])


@pytest.mark.parametrize("stream", [TwilioStream(uuid.uuid4(), None), AsteriskStream(None, None, None, None)])
def test_a_carriers_frame_is_read_or_refused(stream):
    kinds = set()
    for frame in mangled(CARRIERS, 5000):
        with suppress(BadFrame):
            incoming = stream.read(frame)
            assert isinstance(incoming, Incoming | None)
            kinds.add(type(incoming).__name__)
    assert kinds >= {"Audio", "Key", "Marked"}


def test_a_browser_call_comes_through_them(api, start, monkeypatch, caplog):
    monkeypatch.setattr(browser, "MOST_BAD_FRAMES", 10_000)
    with connect((call := start())["socket_url"], max_queue=None) as socket:
        next(frame for frame in socket if isinstance(frame, bytes))
        for frame in mangled(BROWSER, 600):
            socket.send(frame)
        socket.send('{"type": "end"}')
        stored = ended(api, call)
    assert (stored["outcome"], stored["notes"]) == ("hung_up", [])
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
