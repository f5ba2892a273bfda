"""Trying an agent's draft. Its tools really run, so this is for those who may edit the agent."""

import json
import time
from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST, require_safe

from calls.lifecycle import outcomes
from calls.lifecycle.transitions import CallRefused, create_call
from calls.live import inbox, tokens
from calls.live.lease import HeldCall
from calls.live.loop import TakenInput
from calls.live.store import DatabaseStore
from calls.models import Call
from calls.scenarios.routes import channel_for, play_route
from calls.understanding.providers import Providers
from calls.web.call_acts import NotTaken, cleaned, deliver, send_event
from calls.web.call_data import CallDataForm, EventForm, MessageForm
from calls.web.timeline import Timeline
from flows.engine.inputs import Heard, Pressed
from flows.spec import Flow, check
from flows.spec.steps import ReplyStep
from flows.web.api.waits import wait_for
from flows.web.pages import agent_for, agent_page
from integrations.speech.base import NOT_INSTALLED, is_installed

KEYS = tuple("123456789*0#")


@require_safe
@xframe_options_sameorigin
def page(request: HttpRequest, agent_id: Any) -> HttpResponse:
    agent = agent_for(request, agent_id, to_change=True)
    flow = Flow.model_validate(agent.frozen())
    context = {
        "title": f"Playground: {agent.name}",
        "embedded": request.GET.get("embed") == "1",
        "data_form": CallDataForm(flow),
        "event_form": EventForm(label_suffix=""),
        "events": flow.events,
        "keys": KEYS,
        "need_llm": _needing_an_llm(flow, Providers.of(agent.workspace)),
        "no_voice": "" if is_installed() else NOT_INSTALLED,
    }
    return agent_page(request, "calls/playground.html", agent, **context)


def _needing_an_llm(flow: Flow, providers: Providers) -> list[str]:
    """The steps that have nothing to say on this install."""
    return [
        step.title or step.id
        for each in flow.flows.values()
        for step in each.steps
        if isinstance(step, ReplyStep) and not (step.samples or step.irreversible)
        if not providers.llm_for(step.model.over(each.models.reply), "reply")
    ]


@require_POST
def start(request: HttpRequest, agent_id: Any) -> HttpResponse:
    if "route" in request.POST:
        return _play(request, agent_id)
    version = agent_for(request, agent_id, to_change=True).snapshot()
    by_voice = request.POST.get("channel") == Call.Channel.WEB
    if by_voice and not is_installed():
        return _refuse(NOT_INSTALLED)
    form = CallDataForm(version.flow, request.POST)
    if form.is_valid():
        try:
            channel = Call.Channel.WEB if by_voice else Call.Channel.CHAT
            call = create_call(version, channel, data=form.call_data(), purpose=Call.Purpose.PLAYGROUND)
        except CallRefused as error:
            form.add_error(None, str(error))
        else:
            return JsonResponse(_state(request, call) | {"fields": _fields(form)}, status=201)
    # The fields go back too, since the draft may have gained variables while the page was open.
    return _refuse("The call data needs a look first.", fields=_fields(form))


def _play(request: HttpRequest, agent_id: Any) -> HttpResponse:
    """Play the route of one of Check's findings. The call ends there, so no tool gets its made-up values."""
    agent = agent_for(request, agent_id, to_change=True)
    version = agent.snapshot()
    try:
        hops = json.loads(request.POST["route"])
    except (ValueError, RecursionError):
        hops = None
    findings = [found for found in check(version.document).warnings if hops and found.hops == hops]
    if not findings or not (wanted := findings[0].route):
        return _refuse("Check finds nothing on that route in the saved draft. It may have been mended.")
    played = play_route(version.flow, wanted, time.time(), agent.workspace.zone)
    channel = Call.Channel.CHAT if channel_for(wanted) == "chat" else Call.Channel.WEB
    try:
        call = create_call(version, channel, data=played.data, purpose=Call.Purpose.PLAYGROUND)
    except CallRefused as error:
        return _refuse(str(error))
    if held := HeldCall.claim(call.pk):
        wait_for(DatabaseStore(held).save, played.state, [TakenInput(*each) for each in played.taken])
        held.lease.release()
    told = "This is the route, with made-up values. No tool was called. " + " ".join(
        f.message for f in findings
    )
    if not played.has_arrived:
        at = version.titles[wanted.cues[played.followed].step]
        told = f"The route could be played only as far as {at}: made-up values don't meet the rules there."
    return JsonResponse(_state(request, _call(request, agent_id, call.pk)) | {"notice": told}, status=201)


@require_safe
def state(request: HttpRequest, agent_id: Any, call_id: Any) -> HttpResponse:
    return JsonResponse(_state(request, _call(request, agent_id, call_id)))


def _posted_to_a_call(act: Callable[[Call, QueryDict], str | None]) -> Callable[..., HttpResponse]:
    """A view that answers with the message which `act` gives, if any."""

    @require_POST
    def view(request: HttpRequest, agent_id: Any, call_id: Any) -> HttpResponse:
        try:
            message = act(_call(request, agent_id, call_id), request.POST)
        except NotTaken as refusal:
            return _refuse(str(refusal), refusal.status_code)
        return JsonResponse({"message": message} if message else {})

    return view


@_posted_to_a_call
def connect(call: Call, given: QueryDict) -> None:
    """Open a new chat. It is a step of its own so that the page is listening when the first reply streams."""
    if call.channel == Call.Channel.CHAT and not call.has_ended:
        wait_for(inbox.attend, call.pk)


@_posted_to_a_call
def say(call: Call, given: QueryDict) -> None:
    """Not over the socket, where a page can't tell that a message was lost."""
    if call.channel != Call.Channel.CHAT:
        raise NotTaken("Only a chat takes messages.")
    deliver(call, Heard(**cleaned(MessageForm(given))))


@_posted_to_a_call
def event(call: Call, given: QueryDict) -> str:
    return send_event(call, given)[1]


@_posted_to_a_call
def press(call: Call, given: QueryDict) -> None:
    if (key := given.get("key", "")) not in KEYS:
        raise NotTaken("A key is a digit, * or #.")
    deliver(call, Pressed(key=key))


@_posted_to_a_call
def end(call: Call, given: QueryDict) -> None:
    if not call.has_ended:
        wait_for(inbox.end, call)


def _call(request: HttpRequest, agent_id: Any, call_id: Any) -> Call:
    """Never a real call: editing an agent gives no right to read or steer those."""
    agent = agent_for(request, agent_id, to_change=True)
    return get_object_or_404(agent.calls, pk=call_id, purpose=Call.Purpose.PLAYGROUND)


def _refuse(message: str, status: int = 400, **more: str) -> JsonResponse:
    return JsonResponse({"error": message, **more}, status=status)


def _fields(form: CallDataForm) -> str:
    return render_to_string("calls/fields.html", {"form": form})


def _state(request: HttpRequest, call: Call) -> dict[str, Any]:
    timeline = Timeline(call)
    may_read = admin.site.get_model_admin(Call).has_view_permission(request)
    context = {
        "call": call,
        "timeline": timeline,
        "outcome": outcomes.of(call),
        "stale": call.version.revision != call.agent.revision,
        "page": reverse("admin:calls_call_change", args=[call.pk]) if may_read else "",
    }
    made = [move.moment for move in timeline.moves]
    return {
        "id": call.pk,
        "channel": call.channel,
        "status": call.status,
        "step": call.step,
        "socket": tokens.socket_path(call, request),
        "html": render_to_string("calls/trial.html", context),
        "decisions": [
            {
                "from": one.step,
                "to": one.to or None,
                "path": one.path or None,
                "by": one.by,
                "reason": one.reason,
                "confidence": one.lowest_confidence,
            }
            for one in made
        ],
    }
