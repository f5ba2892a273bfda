"""A loopback server that speaks Twilio's protocol: its REST API, signed callbacks, TwiML and Media Streams.

`dials` is its own log. `plays(call)` says how each one goes: a final status, which is played with no sound;
"ring" or "queue", to stay so; a SIP status, to fail with it; or "answer", which runs the call's TwiML
and leaves the talking to the test.
"""

import json
import threading
import time
import uuid
from base64 import b64decode, b64encode
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.parse import parse_qs, urldefrag, urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener
from xml.etree import ElementTree

import pytest
from twilio.request_validator import RequestValidator
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

ACCOUNT, TOKEN = "AC" + "0123456789abcdef" * 2, "loopback-auth-token"
FINAL = ("completed", "busy", "no-answer", "failed", "canceled")
OURS = "+12025550100"
SIP_CODES = {"completed": 200, "busy": 486, "no-answer": 487, "canceled": 487}


def wait_for(condition, seconds=45):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "It didn't happen in time."
        time.sleep(0.02)
    return result


def post(url, fields, token=TOKEN, bad_gateways=()):
    """Signed by Twilio's own library, and sent again as the URL's fragment asks. Gives the status and body.

    A proxy answers 502 once for each time that the URL's event is in `bad_gateways`.
    """
    url, fragment = urldefrag(url)
    overrides = {"rc": "1", "rp": "ct"} | {name: value for name, [value] in parse_qs(fragment).items()}
    policy = set(overrides["rp"].split(","))
    assert int(overrides["rc"]) in range(6) and policy <= {"4xx", "5xx", "ct", "rt", "all"}
    for _ in range(int(overrides["rc"]) + 1):
        if event := next((event for event in bad_gateways if f"/{event}/" in url), None):
            bad_gateways.remove(event)
            status, body = 502, "Bad Gateway"
        else:
            status, body = _post_once(url, fields, token)
        if status < 400 or not policy & {"all", f"{status // 100}xx"}:
            break
    return status, body


def _post_once(url, fields, token):
    signature = RequestValidator(token).compute_signature(url, fields)
    request = Request(url, urlencode(fields).encode(), {"X-Twilio-Signature": signature})
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def open_stream(url, token=TOKEN):
    signature = RequestValidator(token).compute_signature(url, {})
    return connect(url, additional_headers={"X-Twilio-Signature": signature}, proxy=None, max_queue=None)


class TwilioCall:
    def __init__(self, server, form, to, from_):
        self.server, self.form, self.to, self.from_ = server, form, to, from_
        self.sid, self.status = f"CA{uuid.uuid4().hex}", "queued"
        self.at, self.ended_at = time.time(), None
        self.answered_at, self.sip_code = None, None
        self.updates = []  # the forms of the requests that changed it
        self.transfers = []
        self.person = "answered"  # how a <Dial> goes
        self.person_presses = ""  # during a brief
        self.briefs, self.dialled_with, self.is_joined = [], None, False
        self.sound, self.lines, self.cleared, self.streams = bytearray(), 0, 0, 0
        self.socket, self._stream_sid, self._sequence = None, "", 0
        self._verbs, self._interrupted = [], threading.Event()
        self._playing_until, self._marks = 0, []

    # What a test does as the caller.

    def say(self, mulaw):
        began = time.monotonic()
        for start in range(0, len(mulaw), 160):
            time.sleep(max(0, began + start / 8000 - time.monotonic()))
            self.send(
                "media", media={"track": "inbound", "payload": b64encode(mulaw[start : start + 160]).decode()}
            )

    def press(self, keys):
        for key in keys:
            self.send("dtmf", dtmf={"track": "inbound_track", "digit": key})

    def hears(self, lines):
        wait_for(lambda: self.lines >= lines)

    def hang_up(self):
        self.finish("completed")

    def detect(self, answered_by):
        self.post(self.form["AsyncAmdStatusCallback"], {"CallSid": self.sid, "AnsweredBy": answered_by})

    def send(self, event, **fields):
        self._sequence += 1
        frame = {
            "event": event,
            "sequenceNumber": str(self._sequence),
            "streamSid": self._stream_sid,
            **fields,
        }
        with suppress(WebSocketException, AttributeError):
            self.socket.send(json.dumps(frame))

    # What Twilio does.

    def post(self, url, fields):
        return post(url, fields, bad_gateways=self.server.bad_gateways)

    def twiml_from(self, url, fields):
        """Twilio gives up on a call whose next TwiML it can't fetch."""
        status, body = self.post(url, fields)
        return body if status == 200 else "<Response><Say>An application error has occurred.</Say></Response>"

    @property
    def duration(self):
        return str(round(self.ended_at - self.answered_at) if self.answered_at and self.ended_at else 0)

    def fields(self, **more):
        known = {"AccountSid": ACCOUNT, "CallSid": self.sid, "To": self.to, "From": self.from_}
        return known | {"CallStatus": self.status} | more

    def as_json(self):
        created = formatdate(self.at, usegmt=True).replace("GMT", "+0000")
        return {
            "sid": self.sid,
            "to": self.to,
            "from": self.from_,
            "status": self.status,
            "date_created": created,
            "duration": self.duration if self.status in FINAL else None,
        }

    def tell(self, status):
        if (url := self.form.get("StatusCallback")) and self.server.calls_back:
            last = {"CallDuration": self.duration} if status in FINAL else {}
            if last and (code := self.sip_code or SIP_CODES.get(status)):
                last["SipResponseCode"] = str(code)
            with suppress(OSError):
                self.post(url, self.fields(CallStatus=status, **last))

    def move(self, status):
        with self.server.lock:
            if self.status in FINAL:
                return False
            self.status, self.ended_at = status, time.time() if status in FINAL else None
            if status == "in-progress":
                self.answered_at = time.time()
        if status in FINAL:
            self._replace([])
        self.tell(status)
        return True

    finish = move

    def play(self, how):
        if isinstance(how, int):
            self.sip_code = how
            self.finish("failed")
        if how == "queue" or not self.move("ringing") or how == "ring":
            return
        time.sleep(self.server.ring_seconds)
        if how in ("answer", "completed") and not self.move("in-progress"):
            return
        if how == "answer":
            self.run(self.form["Twiml"])
        self.finish("completed" if how == "answer" else how)

    def update(self, form):
        self.updates.append(form)
        if "Twiml" in form:
            self._replace(list(ElementTree.fromstring(form["Twiml"])))
        elif self.status != "in-progress" or form["Status"] == "completed":
            final = "completed" if self.status == "in-progress" else "canceled"
            with self.server.lock:
                self.status, self.ended_at = final, time.time()
            self.server.spawn(lambda: (self._replace([]), self.tell(final)))

    def run(self, twiml):
        self._verbs = list(ElementTree.fromstring(twiml))
        while self._verbs and self.status not in FINAL:
            self._interrupted.clear()
            verb = self._verbs.pop(0)
            if verb.tag == "Connect" and self.server.type == "Trial":
                self._interrupted.wait(3)  # It says that the verb isn't available.
            elif verb.tag == "Connect":
                with suppress(OSError, WebSocketException):
                    self._stream(verb.find("Stream"))
            elif verb.tag == "Pause":
                self._interrupted.wait(float(verb.get("length")))
                wait_for(lambda: not self.server.holds_pauses or self.server.stopped, 300)
            elif verb.tag == "Dial":
                self._dial(verb)
            else:
                return

    def _replace(self, verbs):
        self._verbs = verbs
        self._interrupted.set()
        if socket := self.socket:
            self.send("stop", stop={"accountSid": ACCOUNT, "callSid": self.sid})
            self.server.spawn(socket.close)

    def _dial(self, verb):
        number = verb.find("Number")
        self.transfers.append(number.text)
        self.dialled_with = verb
        if self.person == "answered":
            child = {
                "CallSid": f"CA{uuid.uuid4().hex}",
                "ParentCallSid": self.sid,
                "CallStatus": "in-progress",
            }
            if number.get("statusCallback"):
                self.post(number.get("statusCallback"), child)
            self.is_joined = not number.get("url") or self._screen(number.get("url"), child)
        if self.is_joined or self.person == "ringing":
            wait_for(lambda: self.status in FINAL or self.server.stopped, 300)
        result = {"answered": "completed", "ringing": "no-answer"}.get(self.person, self.person)
        if not self.server.stopped:
            twiml = self.twiml_from(verb.get("action"), self.fields(DialCallStatus=result))
            self._verbs = list(ElementTree.fromstring(twiml))

    def _screen(self, url, child):
        """Runs TwiML on the person's side. The two are joined if it runs out."""
        for verb in ElementTree.fromstring(self.twiml_from(url, child)):
            if verb.tag != "Gather":
                return False
            self.briefs += [(say.get("language"), say.text) for say in verb.iter("Say")]
            if self.person_presses:
                return self._screen(verb.get("action"), child | {"Digits": self.person_presses})
        return True

    def _stream(self, stream):
        with open_stream(stream.get("url")) as socket:
            self.socket, self._stream_sid = socket, f"MZ{uuid.uuid4().hex}"
            socket.send(json.dumps({"event": "connected", "protocol": "Call", "version": "1.0.0"}))
            start = {
                "accountSid": ACCOUNT,
                "callSid": self.sid,
                "streamSid": self._stream_sid,
                "tracks": ["inbound"],
                "customParameters": {item.get("name"): item.get("value") for item in stream},
                "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1},
            }
            self.send("start", start=start)
            self.streams += 1
            while True:
                with suppress(TimeoutError):
                    self._take(json.loads(socket.recv(0.02)))
                while self._marks and self._marks[0][0] <= time.monotonic():
                    self.send("mark", mark=self._marks.pop(0)[1])
                    self.lines += 1

    def _take(self, frame):
        assert frame["streamSid"] == self._stream_sid
        if frame["event"] == "media":
            self.sound += (sound := b64decode(frame["media"]["payload"], validate=True))
            self._playing_until = max(self._playing_until, time.monotonic()) + len(sound) / 8000
        elif frame["event"] == "mark":
            self._marks.append((self._playing_until, frame["mark"]))
        elif frame["event"] == "clear":
            for _, mark in self._marks:
                self.send("mark", mark=mark)
            self._marks, self._playing_until, self.cleared = [], 0, self.cleared + 1


class TwilioServer:
    def __init__(self, plays=lambda call: "answer"):
        self.plays = plays
        self.dials = []  # every call that it accepted, in order
        self.faults = []  # for the next requests to dial: (status, code), "lose answer" or "lose request"
        self.texts = []  # the form of every request to send one, refused ones too
        self.holds_texts = False  # with it, such a request isn't answered
        self.requests = 0  # to dial, refused ones too
        self.type = "Full"  # or "Trial"
        self.calls_back = True
        self.bad_gateways = []  # events, such as "status", whose next callback a proxy answers with 502
        self.answers_late = False  # with it, a call is played out before the request to dial is answered
        self.holds_pauses = False  # with it, a <Pause> doesn't end
        self.ring_seconds = 0.05
        self.lock, self.stopped, self._calls, self._threads = threading.RLock(), False, {}, []
        self._http = type("Http", (ThreadingHTTPServer,), {"request_queue_size": 512})(
            ("127.0.0.1", 0), _Handler
        )
        self._http.twilio = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.settings = {"account_sid": ACCOUNT, "auth_token": TOKEN, "base_url": self.url}

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopped, self.calls_back = True, False
        for call in list(self._calls.values()):
            call.hang_up()
        for thread in self._threads:
            thread.join(10)
        self._http.shutdown()
        self._http.server_close()

    def spawn(self, work, *arguments):
        thread = threading.Thread(target=work, args=arguments, daemon=True)
        with self.lock:
            thread.start()
            self._threads = [*(other for other in self._threads if other.is_alive()), thread]

    def ring_in(self, url, to=OURS, from_="+12025550142"):
        """Someone calls a number whose inbound URL is this. The TwiML that it got is the call's `twiml`."""
        call = TwilioCall(self, {"StatusCallback": url.replace("/inbound/", "/status/")}, to, from_)
        self._calls[call.sid], call.status = call, "ringing"
        call.twiml = call.twiml_from(url, call.fields(Direction="inbound"))
        call.status, call.answered_at = "in-progress", time.time()
        self.spawn(lambda: (call.run(call.twiml), call.hang_up()))
        return call

    def most_at_once(self):
        changes = sorted(
            change for c in self.dials for change in [(c.at, 1), (c.ended_at or time.time(), -1)]
        )
        return max((sum(step for _, step in changes[: end + 1]) for end in range(len(changes))), default=0)

    def most_in_a_second(self):
        times = [call.at for call in self.dials]
        return max((sum(start <= at < start + 1 for at in times) for start in times), default=0)

    def answer(self, method, path, form):
        if path == ".json":
            return 200, {"sid": ACCOUNT, "status": "active", "type": self.type}
        if path == "/Messages.json":
            return self._text(form)
        if path == "/Calls.json" and method == "POST":
            return self._create(form)
        if path == "/Calls.json":
            found = [call for call in self.dials if (call.to, call.from_) == (form["To"], form["From"])]
            return 200, {"calls": [call.as_json() for call in reversed(found)]}
        if not (call := self._calls.get(path.removeprefix("/Calls/").removesuffix(".json"))):
            return 404, {"code": 20404, "message": "Not found"}
        if method == "POST" and call.status in FINAL:
            return 400, {"code": 21220, "message": "Call is not in-progress. Cannot redirect."}
        if method == "POST":
            call.update(form)
        return 200, call.as_json()

    def _text(self, form):
        self.texts.append(form)
        wait_for(lambda: not self.holds_texts or self.stopped, 300)
        if not (fault := self.faults.pop(0) if self.faults else None):
            return 201, {"sid": f"SM{uuid.uuid4().hex}", "status": "queued", "error_code": None}
        if fault == "lose answer":
            return None
        return fault[0], {"code": fault[1], "message": "Refused by the loopback", "status": fault[0]}

    def _create(self, form):
        with self.lock:
            self.requests += 1
            fault = self.faults.pop(0) if self.faults else None
            if fault == "lose request":
                return None
            if fault and fault != "lose answer":
                return fault[0], {"code": fault[1], "message": "Refused by the loopback", "status": fault[0]}
            assert len(form["Twiml"]) <= 4000
            assert 3 <= int(form.get("MachineDetectionTimeout", 30)) <= 59
            assert 1000 <= int(form.get("MachineDetectionSpeechThreshold", 2400)) <= 6000
            call = TwilioCall(self, form, form["To"], form["From"])
            self._calls[call.sid], created = call, call.as_json()
            self.dials.append(call)
        if self.answers_late:
            call.play(self.plays(call))
        else:
            self.spawn(call.play, self.plays(call))
        return None if fault else (201, created)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        target = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        form = {name: v[0] if len(v) == 1 else v for name, v in parse_qs(body or target.query).items()}
        if self.headers.get("Authorization") == "Basic " + b64encode(f"{ACCOUNT}:{TOKEN}".encode()).decode():
            path = target.path.removeprefix(f"/2010-04-01/Accounts/{ACCOUNT}")
            answer = self.server.twilio.answer(self.command, path, form)
        else:
            answer = 401, {"code": 20003, "message": "Authenticate"}
        if answer:
            content = json.dumps(answer[1]).encode()
            with suppress(OSError):
                self.send_response(answer[0])
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def twilio(server, api, workspace, settings):
    """The loopback, added through the API as `twilio.carrier`, with one number, `twilio.number`."""
    from calls.campaigns.models import CallingRules
    from integrations.telephony.models import Number

    CallingRules.objects.update_or_create(workspace=workspace, defaults={"hours": None})
    settings.CALLPATH_ALLOWED_NETWORKS, settings.CALLPATH_PUBLIC_URL = ["127.0.0.0/8"], server.url
    with TwilioServer() as loopback:
        body = {"name": "Loopback", "kind": "twilio", "calls_per_second": 100, **loopback.settings}
        carrier = api.post("/api/v1/carriers/", body).json()
        number = api.post("/api/v1/numbers/", {"number": OURS, "carrier": carrier["id"]}).json()
        loopback.number = Number.objects.get(pk=number["id"])
        loopback.carrier = loopback.number.carrier
        yield loopback
