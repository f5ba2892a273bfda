"""Asterisk's dialplan does the ringing and connects to us, so no process of ours has to stay with a call.

ARI starts a call, asks after it and ends it.
"""

import re
from base64 import b64encode
from typing import Any, ClassVar, Unpack
from urllib.parse import quote

from django import forms
from django.utils.crypto import constant_time_compare

from flows.base.encryption import SecretFormField
from integrations.http import client
from integrations.telephony import rest
from integrations.telephony.asterisk.stream import AsteriskStream
from integrations.telephony.base import (
    RING_SECONDS,
    CarrierError,
    Fate,
    Handover,
    PhoneCall,
    Progress,
    Report,
    Switchboard,
)
from integrations.telephony.driver import Driver
from integrations.telephony.models import Carrier
from integrations.telephony.streams import Stream, Upgrade

STREAM_USER = "callpath"
OLDEST = {20: 18, 21: 99, 22: 8, 23: 2}  # the first release of each branch with JSON control frames
MODULES = ("chan_websocket.so", "func_hangupcause.so", "res_pjsip_nat.so", "app_senddtmf.so")
DIALPLAN = "4"  # CALLPATH_DIALPLAN in deploy/asterisk/extensions.conf
UNREACHED = (
    "Asterisk couldn't connect to this server, so it rang nobody. "
    "Check the uri and the password in websocket_client.conf."
)
GONE = "Asterisk no longer has the call, and never said how it ended."


class AsteriskForm(forms.Form):
    base_url = rest.BaseUrlField(
        label="ARI address",
        max_length=500,
        help_text="Such as http://10.0.0.5:8088. A private address must be in CALLPATH_ALLOWED_NETWORKS.",
    )
    username = forms.CharField(
        label="ARI user", max_length=100, required=False, initial="callpath", validators=[rest.no_spaces]
    )
    password = SecretFormField(label="ARI password", max_length=200, help_text="As in ari.conf.")
    stream_password = SecretFormField(
        min_length=12,
        max_length=200,
        validators=[rest.no_spaces],
        help_text="Make one up, and put it in websocket_client.conf too. Asterisk proves itself with it.",
    )


class Asterisk(Driver):
    title: ClassVar[str] = "Asterisk"
    summary: ClassVar[str] = "Calls through your own Asterisk, and so through any SIP trunk."
    set_up: ClassVar[str] = "This is the uri in websocket_client.conf. Outbound calls need it too."
    form: ClassVar[type[forms.Form]] = AsteriskForm
    is_real: ClassVar[bool] = True

    def __init__(self, carrier: Carrier) -> None:
        self._carrier, self._config = carrier, carrier.config

    def test(self) -> str:
        status, info = self._ask("GET", "asterisk/info", params={"only": "system"})
        system = info.get("system")
        if not (found := isinstance(system, dict) and re.search(r"(\d+)\.(\d+)", str(system.get("version")))):
            raise CarrierError(
                f"That address answered {status}, and isn't ARI. Check http.conf and ari.conf."
            )
        if (major := int(found[1])) < 20 or int(found[2]) < OLDEST.get(major, 0):
            raise CarrierError(f"Asterisk {found[0]} is too old. It must be 20.18, 22.8 or later.")
        for module in MODULES:
            if self._ask("GET", f"asterisk/modules/{module}")[0] != 200:
                raise CarrierError(f"Asterisk hasn't loaded {module}. Check modules.conf.")
        self._check_dialplan()
        return f"Asterisk {found[0]} accepted the password, and has chan_websocket and the dialplan."

    def addresses(self) -> dict[str, str]:
        return {"inbound_url": self._carrier.stream_url()}

    def dial(self, call: PhoneCall) -> Report:
        query = {
            "endpoint": f"Local/{call.to_number}@callpath-out/n",
            "context": "callpath",
            "extension": "talk",
            "priority": 1,
            "channelId": str(call.id),
            "callerId": call.from_number,
            "timeout": RING_SECONDS + 15,  # The dialplan gives up first, and says so.
            "formats": "ulaw",
        }
        variables = {"__CALLPATH_CALL": str(call.id), "CALLPATH_RING": str(RING_SECONDS)}
        status, body = self._ask("POST", "channels", params=query, json={"variables": variables})
        if status in (200, 409):  # 409: it has this very call already.
            return Report(str(call.id), Progress.QUEUED)
        cause = rest.plain(body.get("message") or body.get("error")).rstrip(".")
        refused = status < 500 or cause == "Allocation failed"
        message = f"Asterisk answered {status}: {cause}. Check the [callpath-out] context."
        raise CarrierError(message, Fate.MISCONFIGURED if refused else Fate.UNKNOWN)

    def look_up(self, call: PhoneCall) -> list[Report]:
        reference = call.reference or str(call.id)
        status, channel = self._ask("GET", _channel(call))
        if status == 404:  # It keeps no history, so the phone may have rung.
            return [
                Report(reference, Progress.FAILED, GONE, Fate.DIALLED if call.reference else Fate.UNKNOWN)
            ]
        _check(status)
        if channel.get("state") == "Up":
            return [Report(reference, Progress.ANSWERED)]
        query = {"variable": "CALLPATH_UNREACHED"}
        if self._ask("GET", f"{_channel(call)}/variable", params=query)[1].get("value"):
            return [Report(reference, Progress.FAILED, UNREACHED, Fate.NOT_DIALLED)]
        return [Report(reference, Progress.RINGING, is_presumed=True)]

    def hang_up(self, call: PhoneCall) -> None:
        _check(self._ask("DELETE", _channel(call))[0], also=404)

    def transfer(self, call: PhoneCall, handover: Handover) -> None:
        if handover.brief or handover.keys:
            self._check_dialplan()  # An older one would put the caller straight through.
            self._share(call.reference, KEYS=handover.keys, BRIEF="1" if handover.brief else "")
        self._share(call.reference, CALLER_ID=call.our_number, PERSON=handover.number)

    def follow_transfer(self, call: PhoneCall, board: Switchboard) -> None:
        status, body = self._ask("GET", f"{_channel(call)}/variable", params={"variable": "BRIDGEPEER"})
        peer = "" if call.handover else str(body.get("value", ""))  # After a brief, only the key says yes.
        if peer and not peer.startswith("WebSocket/"):
            board.transfer_ended(call.id)
        elif status == 404 and self._ask("GET", _channel(call))[0] == 404:
            board.transfer_ended(call.id, "The caller hung up before anyone answered.")
            board.report(call.id, Report(call.reference, Progress.COMPLETED))

    def stream(self, upgrade: Upgrade, board: Switchboard) -> Stream | None:
        login = b64encode(f"{STREAM_USER}:{self._config['stream_password']}".encode()).decode()
        if constant_time_compare(upgrade.headers.get("authorization", ""), f"Basic {login}"):
            return AsteriskStream(next(iter(upgrade.subprotocols), None), board, self._say_busy, self._join)
        return None

    def _check_dialplan(self) -> None:
        dialplan = self._ask("GET", "asterisk/variable", params={"variable": "CALLPATH_DIALPLAN"})[1]
        if dialplan.get("value") != DIALPLAN:
            raise CarrierError("Asterisk hasn't loaded this release's dialplan. Check extensions.conf.")

    def _share(self, reference: str, **values: str) -> None:
        """ARI sets a channel's own variables only inside Stasis, and its shared ones anywhere."""
        for name, value in values.items():
            query = {"variable": f"SHARED(CALLPATH_{name},{reference})", "value": value}
            _check(self._ask("POST", "asterisk/variable", params=query)[0])

    def _join(self, reference: str) -> None:
        self._share(reference, TAKEN="1")

    def _say_busy(self, reference: str) -> None:
        status, _ = self._ask("DELETE", f"channels/{quote(reference, safe='')}", params={"reason": "busy"})
        _check(status, also=404)

    def _ask(self, method: str, path: str, **options: Unpack[client.Options]) -> tuple[int, dict[str, Any]]:
        options["auth"] = self._config["username"], self._config["password"]
        root = self._config["base_url"].removesuffix("/ari")
        status, body = rest.request(method, f"{root}/ari/{path}", **options)
        if status in (401, 403):
            raise CarrierError("Asterisk refused the ARI user or password.", Fate.MISCONFIGURED)
        return status, body


def _channel(call: PhoneCall) -> str:
    return f"channels/{quote(call.reference or str(call.id), safe='')}"


def _check(status: int, also: int = 0) -> None:
    if status >= 300 and status != also:
        raise CarrierError(f"Asterisk answered {status}.")
