"""The far side of a SIP trunk, on loopback: just enough SIP and RTP to ring, be rung, talk and press keys."""

import re
import socket
import struct
import threading
import time
import uuid
from contextlib import suppress

HOST = "127.0.0.1"
KEYS = "0123456789*#"
QUIET = b"\xff" * 160
CHALLENGES = {
    status: [f'{name}-Authenticate: Digest realm="trunk", nonce="1"']
    for status, name in [(401, "WWW"), (407, "Proxy")]
}


def udp():
    listener = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    listener.bind((HOST, 0))
    listener.settimeout(0.05)
    return listener


def header(message, name):
    return re.search(rf"^{name}: *(.*?)\r$", message, re.MULTILINE | re.IGNORECASE)[1]


def user(address):
    return re.search(r"sip:([^@>]*)", address)[1]


class SipCall:
    def __init__(self, trunk, call_id, local, remote, invite=None):
        self.id, self.local, self.remote, self.invite = call_id, local, remote, invite
        self.number, self.caller_id = user(local), user(remote)
        self.state = "ringing"  # then up, and one of: refused, cancelled, hung up on, left
        self.sound, self._keys = bytearray(), {}
        self._trunk, self._rtp, self._peer, self._packets, self._clock = trunk, udp(), None, 0, 0
        self._event = 101
        trunk.spawn(self._listen)

    def say(self, mulaw):
        began = time.monotonic()
        for start in range(0, len(mulaw), 160):
            time.sleep(max(0, began + start / 8000 - time.monotonic()))
            self._packet(0, mulaw[start : start + 160].ljust(160, b"\xff"))
            self._clock += 160

    def press(self, keys):
        for key in keys:
            for length, end in [(160, 0), (320, 0), (480, 0), (640, 0), (800, 128), (800, 128), (800, 128)]:
                self._packet(
                    self._event | 128 * (length == 160),
                    struct.pack("!BBH", KEYS.index(key), end | 10, length),
                )
                time.sleep(0.02)
            self._clock += 1120
            self.say(QUIET * 6)

    @property
    def keys_heard(self):
        return "".join(self._keys.values())

    def hang_up(self):
        self.state = "left"
        self.request("BYE", 2)

    def connect(self, sdp):
        self._peer = HOST, int(re.search(r"m=audio (\d+)", sdp)[1])
        self._event = int(re.search(r"rtpmap:(\d+) telephone-event/8000", sdp)[1])
        self.state = "up"

    def sdp(self):
        lines = ["v=0", f"o=- 1 1 IN IP4 {HOST}", "s=-", f"c=IN IP4 {HOST}", "t=0 0"]
        lines += [f"m=audio {self._rtp.getsockname()[1]} RTP/AVP 0 {self._event}", "a=rtpmap:0 PCMU/8000"]
        return "\r\n".join([*lines, f"a=rtpmap:{self._event} telephone-event/8000", ""])

    def request(self, method, number, body="", branch=""):
        trunk = self._trunk
        via = f"Via: SIP/2.0/UDP {HOST}:{trunk.port};branch=z9hG4bK{branch or uuid.uuid4().hex}"
        start = f"{method} sip:{user(self.remote)}@{HOST}:{trunk.asterisk_port} SIP/2.0"
        headers = [
            f"From: {self.local}",
            f"To: {self.remote}",
            f"Call-ID: {self.id}",
            f"CSeq: {number} {method}",
        ]
        trunk.send([start, via, "Max-Forwards: 70", *headers], body)

    def respond(self, request, status, body="", more=()):
        copied = [f"{name}: {header(request, name)}" for name in ("Via", "From", "Call-ID", "CSeq")]
        self._trunk.send([f"SIP/2.0 {status}", *copied, f"To: {self.local}", *more], body)

    def _packet(self, kind, payload):
        self._packets += 1
        self._rtp.sendto(
            struct.pack("!BBHII", 128, kind, self._packets, self._clock, 7) + payload, self._peer
        )

    def _listen(self):
        with self._rtp:
            while not self._trunk.stopped:
                with suppress(TimeoutError):
                    if (packet := self._rtp.recv(2000))[1] & 127 == 0:
                        self.sound += packet[12:]
                    elif packet[1] & 127 == self._event:  # Each key's packets share a timestamp.
                        self._keys[packet[4:8]] = KEYS[packet[12]]


class SipTrunk:
    """`answers[number]` is the SIP status that a call to it gets (None: no reply); the rest pick up.

    A pair is a provisional status, and then the final one.
    """

    def __init__(self, asterisk_port):
        self.asterisk_port, self.answers, self.rung = asterisk_port, {}, []
        self.stopped, self._socket, self._calls, self._threads = False, udp(), {}, []
        self.port = self._socket.getsockname()[1]
        self.spawn(self._listen)

    def spawn(self, work):
        self._threads.append(thread := threading.Thread(target=work, daemon=True))
        thread.start()

    def reset(self):
        for call in self._calls.values():
            if call.state == "up":
                call.hang_up()
        self.answers, self.rung = {}, []

    def stop(self):
        self.stopped = True
        for thread in self._threads:
            thread.join()
        self._socket.close()

    def ring(self, number, caller_id):
        call_id = uuid.uuid4().hex
        local, remote = f"<sip:{caller_id}@{HOST}>;tag={call_id}", f"<sip:{number}@{HOST}>"
        call = self._calls[call_id] = SipCall(self, call_id, local, remote)
        call.request("INVITE", 1, call.sdp(), branch=call_id)
        return call

    def send(self, lines, body):
        lines += [f"Contact: <sip:trunk@{HOST}:{self.port}>", *["Content-Type: application/sdp"] * bool(body)]
        message = "\r\n".join([*lines, f"Content-Length: {len(body)}", "", body])
        self._socket.sendto(message.encode(), (HOST, self.asterisk_port))

    def _listen(self):
        while not self.stopped:
            with suppress(TimeoutError):
                self._take(self._socket.recv(65_000).decode())

    def _take(self, message):
        first, second = message.split()[:2]
        call = self._calls.get(call_id := header(message, "Call-ID"))
        if first == "INVITE" and not call:
            self._rung(call_id, message)
        elif first == "BYE":
            call.state = "hung up on"
            call.respond(message, "200 OK")
        elif first == "CANCEL":
            call.state = "cancelled"
            call.respond(message, "200 OK")
            call.respond(call.invite, "487 Request Terminated")
        elif first == "SIP/2.0" and int(second) >= 200 and "INVITE" in header(message, "CSeq"):
            call.remote = header(message, "To")
            call.request("ACK", 1, branch="" if second == "200" else call.id)
            if second != "200":
                call.state = "refused"
            elif call.state == "ringing":
                call.connect(message)

    def _rung(self, call_id, invite):
        local = f"{header(invite, 'To')};tag={uuid.uuid4().hex}"
        call = self._calls[call_id] = SipCall(self, call_id, local, header(invite, "From"), invite)
        status = self.answers.get(call.number, 200)
        if isinstance(status, tuple):
            early, status = status
            call.respond(invite, f"{early} Wait", call.sdp() if early == 183 else "")
        if status in (180, 200, 480, 486, 603):
            call.respond(invite, "180 Ringing")
        if status == 200:
            call.connect(invite)
            call.respond(invite, "200 OK", call.sdp())
        elif status not in (180, None):
            call.state = "refused"
            call.respond(invite, f"{status} No", more=CHALLENGES.get(status, ()))
        self.rung.append(call)
