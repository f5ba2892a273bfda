"""What a contact has answered on earlier calls, so that a retry or a call-back needn't ask again."""

from typing import Any

from calls.campaigns.models import Contact
from calls.models import Call
from flows.spec.steps import PartStep

UNFINISHED = (Contact.Reason.OUT_OF_ATTEMPTS, Contact.Reason.EXPIRED)


def for_call(call: Call) -> dict[str, Any]:
    """The engine has the last word on which of them count."""
    flow = call.version.flow
    if not call.contact_id or not flow.early_steps:
        return {}
    contact = Contact.objects.filter(pk=call.contact_id).only("status", "reason", "collected_fields").first()
    # Whoever rings after their business is done has new business, or wants to change an answer.
    if not contact or (contact.status == Contact.Status.FINISHED and contact.reason not in UNFINISHED):
        return {}
    parts = {step.save_as for step in flow.steps if isinstance(step, PartStep)}
    return {
        name: v for name, v in (contact.collected_fields or {}).items() if name in flow.answer_names | parts
    }
