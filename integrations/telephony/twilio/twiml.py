"""What we tell Twilio to do with a call. Built as a tree, so that text stays text."""

from uuid import UUID
from xml.etree.ElementTree import Element, SubElement, tostring

from babel.core import get_global
from django.utils.crypto import salted_hmac

from integrations.telephony.base import KEY_SECONDS, RING_SECONDS, Handover
from integrations.telephony.models import Carrier

# When a stream breaks, Twilio goes on to the next verb. These pauses outlast a restart of the server.
RECONNECT_AFTER = (1, 4, 8, 12)
# Twilio reads a URL's fragment as its settings. Without these, one 502 from a proxy ends a call.
RETRIES = "#rc=3&rp=ct,5xx"


def callback_url(carrier: Carrier, event: str, call_id: UUID | None = None) -> str:
    return carrier.callback_url(event, call_id) + RETRIES


def stream_token(call_id: UUID) -> str:
    return salted_hmac("twilio stream", str(call_id), algorithm="sha256").hexdigest()[:32]


def connect(carrier: Carrier, call_id: UUID) -> str:
    response = Element("Response")
    for pause in (0, *RECONNECT_AFTER):
        if pause:
            SubElement(response, "Pause", length=str(pause))
        stream = SubElement(SubElement(response, "Connect"), "Stream", url=carrier.stream_url(call_id))
        SubElement(stream, "Parameter", name="token", value=stream_token(call_id))
    return tostring(response, "unicode")


def dial(carrier: Carrier, call_id: UUID, handover: Handover, caller_id: str) -> str:
    response = Element("Response")
    action = callback_url(carrier, "brief-ended" if handover.brief else "dial-ended", call_id)
    verb = SubElement(response, "Dial", action=action, timeout=str(RING_SECONDS), callerId=caller_id)
    number = SubElement(verb, "Number", {"sendDigits": handover.keys} if handover.keys else {})
    number.text = handover.number
    if handover.brief:
        verb.set("answerOnBridge", "true")  # With it, the caller hears ringing during the brief too.
        number.set("url", callback_url(carrier, "brief", call_id))
    else:  # `action` is only asked for when the two have finished talking.
        number.set("statusCallback", callback_url(carrier, "picked-up", call_id))
        number.set("statusCallbackEvent", "answered")
    return tostring(response, "unicode")


def brief(carrier: Carrier, call_id: UUID, handover: Handover) -> str:
    """It runs on the person's side alone. Twilio joins the two if it ends without hanging up."""
    response, action = Element("Response"), callback_url(carrier, "brief-key", call_id)
    for _ in range(handover.times):
        keys = {"numDigits": "1", "finishOnKey": "", "timeout": str(KEY_SECONDS)}
        gather = SubElement(response, "Gather", keys, action=action)
        SubElement(gather, "Say", language=_with_country(handover.language)).text = handover.brief
    SubElement(response, "Hangup")
    return tostring(response, "unicode")


def _with_country(language: str) -> str:
    """Twilio names each of its voices' languages so."""
    likely = get_global("likely_subtags").get(language)
    return f"{language}-{str(likely).rpartition('_')[2]}" if likely else language


HANG_UP = "<Response><Hangup/></Response>"
REJECT = "<Response><Reject/></Response>"  # The caller hears that the number isn't in service.
BUSY = '<Response><Reject reason="busy"/></Response>'
NOTHING = "<Response/>"
