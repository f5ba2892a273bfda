"""What a person does to a chat, from the admin or the API. The chat's own loop allows or refuses it."""

from calls.live import inbox
from calls.models import Call, InboxItem, Takeover
from calls.takeovers.hand_back import lacks
from flows.engine.inputs import StaffActed
from flows.web.api.errors import Conflict
from flows.web.api.waits import wait_for


class CannotGoBack(Conflict):
    """The step is at fault, and not the chat."""


def act(call: Call, acted: StaffActed, message_id: str = "") -> None:
    if call.channel != Call.Channel.CHAT:
        raise Conflict("Only a chat can be taken over.")
    if call.status != Call.Status.LIVE:
        raise Conflict("The chat has ended." if call.has_ended else "The chat hasn't begun yet.")
    if acted.action == "hand_back" and (lack := (steps := lacks(call)).get(acted.step)) != "":
        why = f"From there the agent needs {lack}, which this chat doesn't have. " if lack else ""
        others = ", ".join(step for step in steps if not steps[step])
        raise CannotGoBack(f"{why}The chat can go back to one of these steps: {others}.")
    item = wait_for(inbox.deliver, call, acted, message_id)
    if item.status == InboxItem.Status.TOO_LATE:
        raise Conflict("The chat has ended.")
    if not item.receipt:
        raise Conflict("The chat is busy, and hasn't taken that yet. Look at it before you try again.")
    if item.receipt == "refused":
        if name := Takeover.objects.filter(pk=call.pk).values_list("name", flat=True).first():
            raise Conflict(f"{name} has this chat.")
        raise Conflict("The chat is ending." if acted.action == "claim" else "Claim the chat first.")
