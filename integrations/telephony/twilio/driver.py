from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import Any, ClassVar, Unpack
from urllib.parse import quote
from uuid import UUID

from django import forms
from django.core.validators import RegexValidator
from django.http import HttpRequest, HttpResponse

from flows.base.encryption import SecretFormField
from flows.engine.mailbox import LONGEST_GREETING
from integrations.http import client
from integrations.telephony import rest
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
from integrations.telephony.models import Carrier, public_url
from integrations.telephony.streams import Stream, Upgrade
from integrations.telephony.twilio import callbacks, statuses, twiml
from integrations.telephony.twilio.signatures import is_signed
from integrations.telephony.twilio.stream import TwilioStream

API = "https://api.twilio.com"
VERSION = "/2010-04-01"
NOT_LIVE = "21220"
CLOCKS_DIFFER = timedelta(minutes=2)
LONGEST_HELLO_MS = 4000  # Twilio's own 2,400 makes a machine of whoever answers with their firm's name
TRIAL = (
    "This is a trial account. Twilio strips <Stream> from a trial's calls, so the agent could neither speak "
    "nor hear. Upgrade the account in Twilio's console."
)


class TwilioForm(forms.Form):
    account_sid = forms.CharField(
        label="Account SID",
        max_length=64,
        validators=[RegexValidator(r"\A[A-Za-z0-9_-]+\Z", "An account SID is letters and digits alone.")],
        help_text="On the first page of Twilio's console. It begins with AC.",
    )
    auth_token = SecretFormField(
        max_length=200,
        validators=[rest.no_spaces],
        help_text="Beside the account SID. Stored encrypted, and never shown again.",
    )
    base_url = rest.BaseUrlField(
        label="Base URL",
        max_length=500,
        required=False,
        initial=API,
        help_text="Change it only for another Twilio region, or a service that speaks the same API.",
    )


class Twilio(Driver):
    title: ClassVar[str] = "Twilio"
    summary: ClassVar[str] = "Calls through a Twilio account. This server needs a public HTTPS address."
    set_up: ClassVar[str] = (
        "In Twilio's console, open each number. Give the first URL under “A call comes in” "
        "and the second under “Call status changes”, both as HTTP POST. Copy each whole: "
        "the part after # has Twilio try again when a request fails."
    )
    form: ClassVar[type[forms.Form]] = TwilioForm
    is_real: ClassVar[bool] = True
    sends_texts: ClassVar[bool] = True

    def __init__(self, carrier: Carrier) -> None:
        self._carrier, self._config = carrier, carrier.config

    def test(self) -> str:
        account = self._ask("GET", ".json")
        if account.get("status", "active") != "active":
            raise CarrierError(f"The Twilio account is {rest.plain(account['status'])}.")
        if account.get("type") == "Trial":
            raise CarrierError(TRIAL)
        if fault := self.cannot_reach_us():
            raise CarrierError(f"Twilio accepted the token. {fault}")
        return "Twilio accepted the token."

    def addresses(self) -> dict[str, str]:
        return {f"{event}_url": twiml.callback_url(self._carrier, event) for event in ("inbound", "status")}

    def dial(self, call: PhoneCall) -> Report:
        if fault := self.cannot_reach_us():
            raise CarrierError(fault, Fate.MISCONFIGURED)
        fields = {
            "To": call.to_number,
            "From": call.from_number,
            "Twiml": twiml.connect(self._carrier, call.id),
            "Timeout": RING_SECONDS,
            "StatusCallback": twiml.callback_url(self._carrier, "status", call.id),
            "StatusCallbackEvent": ["initiated", "ringing", "answered", "completed"],
        }
        if call.detects_mailbox:
            fields |= {
                "MachineDetection": "DetectMessageEnd" if call.leaves_message else "Enable",
                "MachineDetectionSpeechThreshold": LONGEST_HELLO_MS,
                # At its limit Twilio calls the greeting over, and the message would be spoken over it.
                "MachineDetectionTimeout": LONGEST_GREETING,
                "AsyncAmd": "true",
                "AsyncAmdStatusCallback": twiml.callback_url(self._carrier, "machine", call.id),
            }
        created = self._ask("POST", "/Calls.json", data=fields)
        return _report({"status": "queued"} | created)

    def look_up(self, call: PhoneCall) -> list[Report]:
        if call.reference:
            found = self._ask("GET", _path(call), unless_gone=True)
            return [_report(found)] if found else []
        # Not by StartTime, which a call in Twilio's queue doesn't have yet.
        query = {"To": call.to_number, "From": call.from_number, "PageSize": 50}
        listed = self._ask("GET", "/Calls.json", params=query).get("calls")
        if not isinstance(listed, list):
            raise CarrierError("Twilio's list of calls couldn't be read.")
        return [_report(found) for found in listed if isinstance(found, dict) and _may_be(call, found)]

    def hang_up(self, call: PhoneCall) -> None:
        # Cancelling does nothing to a call that has been answered meanwhile.
        if call.progress != Progress.ANSWERED and not call.inbound:
            left = self._ask("POST", _path(call), data={"Status": "canceled"}, unless_gone=True)
            if statuses.PROGRESS.get(str(left.get("status")), Progress.ANSWERED).is_final:
                return
        self._ask("POST", _path(call), data={"Status": "completed"}, unless_gone=True)

    def transfer(self, call: PhoneCall, handover: Handover) -> None:
        document = twiml.dial(self._carrier, call.id, handover, call.our_number)
        self._ask("POST", _path(call), data={"Twiml": document})

    def send_text(self, from_number: str, to_number: str, text: str) -> None:
        sent = self._ask("POST", "/Messages.json", data={"From": from_number, "To": to_number, "Body": text})
        if not sent.get("sid"):
            raise CarrierError("The answer wasn't Twilio's. Check the base URL.")
        if sent.get("status") in ("failed", "undelivered"):
            cause = statuses.cause(sent.get("error_code"), sent.get("error_message"))
            raise CarrierError(f"Twilio couldn't send it{cause}")

    def callback(
        self, request: HttpRequest, event: str, call_id: UUID | None, board: Switchboard
    ) -> HttpResponse:
        return callbacks.answer(self._carrier, request, event, call_id, board)

    def stream(self, upgrade: Upgrade, board: Switchboard) -> Stream | None:
        signature = upgrade.headers.get("x-twilio-signature", "")
        url = self._carrier.stream_url(upgrade.call_id)
        if upgrade.call_id and is_signed(self._config["auth_token"], signature, url):
            return TwilioStream(upgrade.call_id, board)
        return None

    def cannot_reach_us(self) -> str:
        """Otherwise someone is rung, and hears nothing."""
        if public_url().startswith(
            "https://" if self._config["base_url"].endswith(".twilio.com") else "http"
        ):
            return ""
        return "Twilio can't reach this server. Set CALLPATH_PUBLIC_URL to its public https:// address."

    def _ask(
        self, method: str, path: str, *, unless_gone: bool = False, **options: Unpack[client.Options]
    ) -> dict[str, Any]:
        sid, root = self._config["account_sid"], self._config["base_url"].removesuffix(VERSION)
        options["auth"] = sid, self._config["auth_token"]
        status, body = rest.request(method, f"{root}{VERSION}/Accounts/{sid}{path}", **options)
        code = body.get("code")
        if unless_gone and (status == 404 or str(code) == NOT_LIVE):
            return {}
        if status == 401:
            raise CarrierError("Twilio refused the account SID or the auth token.", Fate.MISCONFIGURED)
        if status >= 300:
            message = f"Twilio answered {status}{statuses.cause(code, body.get('message'))}"
            raise CarrierError(message, statuses.fate_of(status, code))
        if not body and method == "GET":
            raise CarrierError("The answer wasn't Twilio's. Check the base URL.")
        return body


def _path(call: PhoneCall) -> str:
    return f"/Calls/{quote(call.reference, safe='')}.json"


def _report(found: dict[str, Any]) -> Report:
    if report := statuses.report(found.get("sid"), found.get("status"), seconds=found.get("duration")):
        return report
    raise CarrierError("Twilio's answer didn't say which call it was, or how it stands.")


def _may_be(call: PhoneCall, found: dict[str, Any]) -> bool:
    numbers = {"to": call.to_number, "from": call.from_number}
    if any(found.get(end, number) != number for end, number in numbers.items()):
        return False
    try:
        return not call.sent_at or parsedate_to_datetime(found["date_created"]) > call.sent_at - CLOCKS_DIFFER
    except (KeyError, TypeError, ValueError):
        return True  # In doubt, it was dialled.
