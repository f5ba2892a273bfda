"""Twilio's requests to us. Each may come twice, late, or before the answer to our own request."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseForbidden, HttpResponseNotFound

from integrations.telephony.base import NOT_TAKEN, PhoneCall, Switchboard
from integrations.telephony.models import Carrier, public_url
from integrations.telephony.rest import plain
from integrations.telephony.twilio import statuses, twiml
from integrations.telephony.twilio.signatures import is_signed

TRANSFER_FAILURES = {"busy": "The line was busy.", "no-answer": "Nobody answered."}


def answer(
    carrier: Carrier, request: HttpRequest, event: str, call_id: UUID | None, board: Switchboard
) -> HttpResponse:
    posted = [(name, value) for name, values in request.POST.lists() for value in values]
    signature, url = request.headers.get("X-Twilio-Signature", ""), public_url() + request.get_full_path()
    # The fragment never reaches us, and a server that isn't Twilio's may sign it all the same.
    if not any(
        is_signed(carrier.config["auth_token"], signature, url + end, posted) for end in ("", twiml.RETRIES)
    ):
        return HttpResponseForbidden("The signature is wrong. Check the auth token and CALLPATH_PUBLIC_URL.")
    fields = {name: plain(value) for name, value in posted or request.GET.dict().items()}
    sid = fields.get("CallSid", "")[:128]
    if event == "inbound" and sid:
        call = board.incoming(sid, fields.get("From", ""), fields.get("To", ""))
        refusal = twiml.BUSY if board.no_room_for == sid else twiml.REJECT
        document = twiml.connect(carrier, call.id) if call and not call.progress.is_final else refusal
    elif event in ("brief", "brief-key"):  # These are about the person's call, not the caller's.
        call = board.find(call_id)
        document = _about_a_brief(carrier, event, call, fields, board) if call else twiml.HANG_UP
    elif event not in ("status", "machine", "picked-up", "dial-ended", "brief-ended"):
        return HttpResponseNotFound()
    elif (call := board.find(call_id, sid)) and (event == "picked-up" or call.reference in ("", sid)):
        document = _about_a_call(carrier, event, call, fields, board)
    else:
        document = twiml.NOTHING
    return HttpResponse(document, content_type="text/xml; charset=utf-8")


def _about_a_brief(
    carrier: Carrier, event: str, call: PhoneCall, fields: dict[str, str], board: Switchboard
) -> str:
    if event == "brief":
        return twiml.brief(carrier, call.id, call.handover) if call.handover else twiml.HANG_UP
    if fields.get("Digits") == "1" and call.handover:
        board.transfer_ended(call.id)
    return twiml.NOTHING if (now := board.find(call.id)) and now.is_transferred else twiml.HANG_UP


def _about_a_call(
    carrier: Carrier, event: str, call: PhoneCall, fields: dict[str, str], board: Switchboard
) -> str:
    status = fields.get("CallStatus")
    if event == "picked-up":  # This one is about the person's call, not the caller's.
        if status in ("in-progress", "answered", "completed"):
            board.transfer_ended(call.id)
        return twiml.NOTHING
    document = twiml.NOTHING
    if event in ("dial-ended", "brief-ended"):
        result = fields.get("DialCallStatus", "")
        picked_up = result in ("completed", "answered")
        failure = TRANSFER_FAILURES.get(result, "Twilio couldn't connect the person.")
        if event == "brief-ended":  # To Twilio, a mailbox that heard the brief is a completed call too.
            picked_up, failure = call.is_transferred, NOT_TAKEN if picked_up else failure
        board.transfer_ended(call.id, "" if picked_up else failure)
        document = twiml.HANG_UP if picked_up else twiml.connect(carrier, call.id)
    if event == "machine" and (answered_by := fields.get("AnsweredBy", "")).startswith(("machine", "fax")):
        board.machine(call.id, ready=answered_by != "machine_start", fax=answered_by == "fax")
    if report := statuses.report(
        fields.get("CallSid"),
        status,
        seconds=fields.get("CallDuration"),
        sip_code=fields.get("SipResponseCode"),
        code=fields.get("ErrorCode"),
        message=fields.get("ErrorMessage"),
    ):
        board.report(call.id, report)
    return document
