"""The live board: its page, its socket, and what staff can do to a call from it."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.db.models import F, Window
from django.db.models.functions import RowNumber
from django.http import HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from calls.lifecycle import watchers
from calls.live import inbox
from calls.models import Call, Decision, Utterance
from calls.reports.daily_sums import by_call
from calls.takeovers import pages, sessions
from calls.takeovers.sockets import SnapshotSocket
from calls.web.call_acts import ENDED, NotTaken, deliver, send_event
from flows.engine.inputs import HandedOver
from flows.models import Workspace
from flows.web.api.waits import wait_for
from flows.web.pages import admin_page, own_row

SHOWN, LINES = 48, 6


@permission_required("calls.view_call", raise_exception=True)
def page(request: Any) -> HttpResponse:
    trials = request.GET.get("trials") == "1"
    socket = "/ws/live/?" + urlencode({"token": sessions.token(request.session), "trials": int(trials)})
    return admin_page(request, "reports/board.html", title="Live board", socket=socket, trials=trials)


@permission_required("calls.change_call", raise_exception=True)
@require_POST
def act(request: Any, call_id: Any, action: str) -> HttpResponse:
    call = own_row(request, Call, call_id)
    if action == "hand-over" and call.channel == Call.Channel.CHAT and not call.has_ended:
        return pages.act(request, call_id, "claim")
    try:
        done, answer = _do(action, call, request)
    except NotTaken as refusal:
        return JsonResponse({"message": str(refusal)}, status=refusal.status_code)
    admin.site.get_model_admin(Call).log_change(request, call, done)
    return JsonResponse({"message": answer or done})


def _do(action: str, call: Call, request: Any) -> tuple[str, str]:
    """Gives the words for the log, and any others for the page."""
    if call.has_ended:
        raise NotTaken(ENDED, 409)
    if action == "end":
        wait_for(inbox.end, call, request.user.get_username())
        return "Ended the call.", ""
    if action == "event":
        name, receipt = send_event(call, request.POST)
        return f"Sent the event {name}.", receipt
    if call.status != Call.Status.LIVE:
        raise NotTaken("Nobody has picked up yet.", 409)
    deliver(call, HandedOver())
    return "Asked the agent to hand the call over.", ""


def snapshot(session_key: str, trials: bool) -> dict[str, Any] | None:
    """None unless this session may see calls. Asked each time, so a logout or a lost role ends it."""
    if not (user := sessions.user_of(session_key, "calls.view_call")):
        return None
    own = set(Workspace.for_user(user).values_list("pk", flat=True))
    going = Call.objects.filter(status__in=[Call.Status.RINGING, Call.Status.LIVE])
    # Sorted here: asked for an order, the database would walk all calls by their age.
    rows = going.values_list("doubts", "created_at", "pk", "workspace", "purpose")
    mine = sorted((row for row in rows if row[3] in own and (trials or row[4] == "real")), reverse=True)
    ids = [row[2] for row in mine[:SHOWN]]
    lines, decisions = _last(Utterance, ids, LINES), _last(Decision, ids, 1)
    calls = (
        Call.objects.filter(pk__in=ids)
        .prefetch_related("version", "agent", "takeover")
        .order_by("created_at")
    )
    return {"count": len(mine), "calls": [_card(c, lines[c.pk], decisions[c.pk]) for c in calls]}


def _last(model: Any, ids: list[Any], many: int) -> dict[Any, list[Any]]:
    from_end = Window(RowNumber(), partition_by="call", order_by=F("number").desc())
    return by_call(model.objects.filter(call__in=ids).annotate(place=from_end).filter(place__lte=many))


def _card(call: Call, lines: list[Utterance], decisions: list[Decision]) -> dict[str, Any]:
    flow, last = call.version.flow, decisions[0] if decisions else None
    held: Any = getattr(call, "takeover", None)
    return {
        "id": str(call.pk),
        "url": reverse("admin:calls_call_change", args=[call.pk]),
        "agent": call.agent.name,
        "person": call.person or call.get_channel_display(),
        "purpose": "" if call.purpose == Call.Purpose.REAL else call.get_purpose_display(),
        "since": (call.started_at or call.created_at).isoformat(),
        "step": call.version.titles.get(call.step, call.step) if call.started_at else "Ringing",
        "confidence": f"{last.lowest_confidence:.0%} sure" if last else "",
        "reason": last.reason if last else "",
        "doubts": f"{call.doubts} doubtful" if call.doubts else "",
        "lines": [{"speaker": line.speaker, "text": line.text[:400]} for line in lines],
        "events": flow.events,
        "is_chat": call.channel == Call.Channel.CHAT,
        "takeover": (f"With {held.name}" if held.name else "Waits for a person") if held else "",
    }


class BoardConsumer(SnapshotSocket):
    look_every, rest = 1, 0.3

    def snapshot(self) -> dict[str, Any] | None:
        return snapshot(self.session_key, self.given("trials") == "1")

    def groups_of(self, shown: dict[str, Any]) -> list[str]:
        return [watchers.watchers(call["id"]) for call in shown["calls"]]
