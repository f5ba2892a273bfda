"""The inbox, one chat's page, and what staff do there. Both pages are drawn from `sockets.InboxConsumer`."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import Http404, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from calls.live.takeovers import tell_staff
from calls.models import Call, InboxRule, Presence, Takeover
from calls.takeovers import acts, presence
from flows.engine.inputs import StaffActed
from flows.models import Workspace
from flows.spec.limits import TURN_CHARACTERS, UNSTORABLE
from flows.web.api.errors import Conflict
from flows.web.pages import admin_page, own_row

DONE = {
    "claim": "Took the chat over.",
    "leave": "Put the chat back in the inbox.",
    "close": "Closed the chat.",
}


@permission_required("calls.view_takeover", raise_exception=True)
def inbox(request: Any) -> HttpResponse:
    own = InboxRule.objects.filter(workspace__in=Workspace.for_user(request.user))
    elsewhere = own.filter(taken_by=InboxRule.TakenBy.OWN_SYSTEM).values_list("workspace__name", flat=True)
    return admin_page(
        request, "takeovers/inbox.html", title="Inbox", elsewhere=list(elsewhere), in_inbox=True
    )


def chat(request: Any, call_id: Any) -> HttpResponse:
    call = own_row(request, Call, call_id, "calls.view_takeover", "calls.view_call")
    if call.channel != Call.Channel.CHAT:
        raise Http404
    context = {"call": call, "in_inbox": True, "longest": TURN_CHARACTERS}
    return admin_page(
        request, "takeovers/chat.html", title=f"Chat with {call.person or 'a visitor'}", **context
    )


@permission_required(presence.MAY_TAKE, raise_exception=True)
@require_POST
def switch(request: Any) -> HttpResponse:
    presence.switch(request.user, available := request.POST.get("available") == "on")
    for workspace in Workspace.for_user(request.user):
        tell_staff(workspace.pk)
    return JsonResponse({"message": "You are available." if available else "You are away."})


@permission_required(presence.MAY_TAKE, raise_exception=True)
@require_POST
def act(request: Any, call_id: Any, action: Any) -> HttpResponse:
    call, user = own_row(request, Call, call_id), request.user
    text, step = (request.POST.get(name, "").replace("\r\n", "\n").strip() for name in ("text", "step"))
    if action == "write" and (not 0 < len(text) <= TURN_CHARACTERS or UNSTORABLE.search(text)):
        return JsonResponse(
            {"message": f"Write a message of up to {TURN_CHARACTERS:,} characters."}, status=400
        )
    who: dict[str, Any] = {"name": name_of(user), "holder": presence.holder(user)}
    had_it = Takeover.objects.filter(pk=call.pk, holder=who["holder"]).exists()
    if not call.has_ended:
        Presence.objects.get_or_create(user=user, workspace_id=call.workspace_id)
        presence.seen(user, [call.workspace_id])
    acted = StaffActed(action=action, text=text if action == "write" else "", step=step, **who)
    # The page's own id for a message, so that one sent again after a lost answer is shown once.
    sent_as = "".join(filter(str.isalnum, request.POST.get("id", "")))[:40]
    try:
        acts.act(call, acted, sent_as and f"staff {user.pk} {sent_as}")
    except Conflict as refusal:
        return JsonResponse({"message": str(refusal)}, status=409)
    done = DONE.get(action, f"Handed the chat back to {step}.")
    answer = JsonResponse({"message": "", "url": reverse("inbox-chat", args=[call.pk])})
    if action == "claim" and had_it:
        answer["Idempotent-Replayed"] = "true"
    elif action != "write":
        admin.site.get_model_admin(Call).log_change(request, call, done)
    return answer


def name_of(user: Any) -> str:
    """The customer reads it, and a user name is often an e-mail address."""
    return str(user.first_name.strip() or user.get_username().partition("@")[0] or "Staff")
