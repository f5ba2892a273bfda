"""What the install holds. At scale 10 there is ten times as much of everything."""

import uuid
from typing import Any

from asgiref.sync import async_to_sync
from django.core.files.base import ContentFile
from django.db import transaction

from benchmarks import replay
from benchmarks.pages import filling
from benchmarks.scaling import inputs
from calls.campaigns import roster
from calls.lifecycle.transitions import create_call
from calls.live import inbox
from calls.models import Call, Takeover
from calls.review import agent_tests
from calls.review.callers import rounds
from calls.review.models import AgentTest, Review
from flows.engine.inputs import Heard
from flows.models import Agent, Workspace
from integrations.knowledge import file_reader, uploads
from integrations.knowledge.tasks import index_documents
from tests.support.staff import FLOW

Rows = dict[str, Any]
# At scale 1.
STEPS, TURNS, DECISIONS, OF_EACH, SECTIONS, REPLAYED, CONTACTS = 40, 10, 10_000, 5, 20, 100, 500
# The kinds of row that staff keep lists of, and the fields that no two may share.
LISTED = {
    "user": ["username"], "carrier": ["name"], "number": ["number"], "campaign": ["name"],
    "knowledgebase": ["name"], "provider": ["name"], "credential": ["name"], "workspacevalue": ["name"],
    "webhook": [], "widgetkey": ["key"], "grouprole": ["group"], "invitation": ["digest"],
    "apikey": ["digest"], "erasure": [], "removal": [], "alert": [], "document": ["name"], "membership": [],
}  # fmt: skip


def fill(rows: Rows, scale: int) -> None:
    agent = rows["agent"]
    agent.save_flow(inputs.flow(STEPS * scale))
    agent.publish()
    filling.fill(rows, DECISIONS * scale)
    with transaction.atomic():
        _keep_only(Takeover, 8 * OF_EACH * scale)
        _keep_only(AgentTest, OF_EACH * scale, spare=rows["test"].pk)
        agent.tests.update(scenario=inputs.scenario(3))
        _lists(rows, scale)
        roster.add(rows["spare campaign"], list(map(roster.Entry, inputs.phones(CONTACTS * scale))))
        rows["survey"] = new_agent(rows["workspace"], replay.flow("Goodbye."))
        replay.store_calls(rows["survey"], REPLAYED * scale)
        rows["survey"].save_flow(replay.flow("Thanks, and goodbye."))
    _long_chats(rows, scale)
    agent.save_flow(inputs.flow(STEPS * scale, thanks="Thanks."))  # Half of the draft's steps are edited.
    agent_tests.queue(agent.tests.all())
    agent_tests.run_due(3600)
    rows["callerround"] = rounds.start(agent)
    rows["callerround"].runs.filter(number__gt=4 * OF_EACH * scale).delete()
    rounds.work_on(rows["callerround"].pk, 3600)
    rows["callerrun"] = rows["callerround"].runs.filter(result="finished").last()
    passages = file_reader.read("manual.md", inputs.manual(SECTIONS * scale).encode())
    rows["failed document"] = rows["document"]
    rows["document"] = uploads.add(rows["knowledgebase"], uploads.ReadFile("manual.md", passages))
    index_documents()


def new_agent(workspace: Workspace, flow: inputs.Document) -> Agent:
    (agent := Agent(workspace=workspace)).save_flow(flow)
    agent.publish()
    return agent


def chat(agent: Agent, turns: int, **about: Any) -> Call:
    """A real one, which waits for its next message."""
    call = create_call(agent.published, "chat", **about)
    async_to_sync(inbox.attend)(call.pk)
    for words in inputs.turns(turns):
        async_to_sync(inbox.deliver)(call, Heard(text=words))
    call.refresh_from_db()
    assert not call.has_ended, call.outcome
    return call


def _keep_only(model: Any, count: int, spare: Any = None) -> None:
    others = list(model.objects.exclude(pk=spare).values_list("pk", flat=True))
    model.objects.filter(pk__in=others[count:]).delete()


def _lists(rows: Rows, scale: int) -> None:
    """The last of each kind is a spare, which nothing depends on."""
    for n in range(OF_EACH * scale):
        rows["spare agent"] = new_agent(rows["workspace"], FLOW | {"name": f"Orders {n}"})
        for kind, own in LISTED.items():
            row = type(rows[kind]).objects.defer(None).get(pk=rows[kind].pk)
            row.pk, row._state.adding = uuid.uuid4() if isinstance(row.pk, uuid.UUID) else None, True
            vars(row).update(
                {name: f"+1202555{2000 + n}" if name == "number" else f"spare{n}" for name in own}
            )
            if kind == "membership":
                row.user = rows["spare user"]
            elif kind == "alert":
                row.agent = rows["spare agent"]
            elif kind == "campaign":
                row.status, row.started_at = "draft", None
            row.save()
            rows[f"spare {kind}"] = row
        rows["spare campaign"].numbers.add(rows["number"])


def _long_chats(rows: Rows, scale: int) -> None:
    for kind, purpose in (("trial", "playground"), ("call", "real")):
        rows[kind] = call = chat(rows["agent"], TURNS * scale, purpose=purpose)
        async_to_sync(inbox.end)(call)
    call.refresh_from_db()
    call.recording.save("call.wav", ContentFile(bytes(400_000 * scale)))
    rows["decision"] = decision = call.decisions.filter(by="rule").last()
    queued = {"workspace": call.workspace, "agent": call.agent, "call": call, "purpose": "real"}
    rows["review"] = Review.objects.get_or_create(decision=decision, defaults=queued)[0]
