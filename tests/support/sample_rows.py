"""One row of every kind, and every URL filled in with them."""

import re
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import get_resolver
from django.utils import timezone

from calls.campaigns import roster
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Batch, CallingRules, Campaign
from calls.do_not_call.models import ListImport, Removal
from calls.lifecycle.transitions import create_call
from calls.models import Call, Decision, DoNotCall, InboxRule, Note, ToolCall, Utterance
from calls.records.models import AuditEntry, Erasure, Retention
from calls.reports.daily_sums import catch_up, note_ending
from calls.reports.models import Alert, AlertRule
from calls.review.models import AgentTest, CallerRound, CallerRun, Replay, ReplayedCall, Review
from calls.sign_in.models import GroupRole, SignInRule
from calls.widget.models import WidgetKey
from flows.models import Agent, ApiKey, Invitation, Membership, WorkspaceValue
from integrations.knowledge.models import Document, KnowledgeBase
from integrations.models import Credential, Provider
from integrations.telephony.models import Carrier, Number
from integrations.webhooks.events import send_test
from integrations.webhooks.models import Webhook
from tests.support.staff import FLOW

OURS = "Quagga"  # in every row, so that a leak shows
MARKUP = "<img src=x onerror=alert(1)>"
WORDS = f'={OURS}()"></script>{MARKUP}'
# The row that an id stands for, by the word before it in the URL.
ALIASES = {
    "sop": "workspace", "live": "call", "files": "document", "knowledge": "knowledgebase", "phone": "carrier",
    "deliveries": "delivery", "widget-keys": "widgetkey", "do-not-call": "donotcall",
    "callers": "callerround", "runs": "callerrun", "caller-runs": "callerrun",
    "inbox": "trial", "takeovers": "call",
}  # fmt: skip


class Route(NamedTuple):
    name: str
    pattern: str
    methods: list[str]  # of an API route

    def url(self, rows):
        def fill(found):
            word = found[1]
            if word == "calls" and "playground" in self.pattern:
                word = "trial"
            elif word == "imports" and "donotcall" in self.pattern:
                word = "listimport"
            row = rows.get(ALIASES.get(word, word)) or rows.get(word.removesuffix("s"))
            return f"{found[1]}/{row.pk if row else 1}"

        path = self.pattern.replace("<path:content_type_id>/<path:object_id>", "1/1")
        path = re.sub(r"\(\?P<app_label>[^)]*\)", "calls", path)
        path = re.sub(r"\(\?P<(\w+)>[^)]*\)", r"<\1>", path).replace("<slug:event>", "status")
        path = re.sub(r"[\^$\\?]", "", path).replace("status/<uuid:call_id>", f"status/{rows['call'].pk}")
        return "/" + re.sub(r"([\w-]+)/<[^>]+>", fill, path)

    @property
    def names_a_row(self):
        return "<" in self.pattern


def routes(patterns=None, prefix=""):
    for one in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(one.pattern)
        if hasattr(one, "url_patterns"):
            yield from routes(one.url_patterns, pattern)
        else:
            methods = [name for name in getattr(one.callback, "actions", {}) if name != "head"]
            yield Route(one.name or pattern, pattern, methods)


def build(workspace):
    """The rows by kind. Whatever a caller or an upload could have written is WORDS."""
    rows, now, own = {"workspace": workspace}, timezone.now(), {"workspace": workspace}

    def make(model, kind="", /, **fields):
        rows[kind or model._meta.model_name] = row = model.objects.create(**fields)
        return row

    rows["agent"] = agent = Agent(**own)
    agent.save_flow(FLOW | {"name": OURS})
    version = agent.publish()
    rows["carrier"] = carrier = Carrier(**own, name=OURS, kind="rehearsal")
    carrier.configure(callers="").save()
    campaign = make(Campaign, **own, name=OURS, agent=agent)
    campaign.numbers.add(make(Number, **own, carrier=carrier, number="+12025550199"))
    roster.add(campaign, [roster.Entry("+12025550123", {"name": WORDS}, WORDS)])
    rows["contact"] = contact = campaign.contacts.get()
    batch = Batch.objects.create(campaign=campaign, landed=True)
    upload = {"name": WORDS, "size": 1, "due_at": None}
    make(ContactImport, "import", campaign=campaign, batch=batch, status="added", **upload)
    make(ListImport, **own, **upload)
    for kind in ("import", "listimport"):
        default_storage.save(rows[kind].rejected_name, ContentFile(f"Row,Reason\n2,{OURS}\n"))

    about = {"data": {"name": WORDS}, "external_id": WORDS, "collected_fields": {"wanted": WORDS}}
    about |= {"status": "ended", "outcome": "kept", "started_at": now, "ended_at": now, "doubts": 1}
    rows["trial"] = create_call(version, "chat", purpose="playground", **about)
    rows["call"] = create_call(version, "web", campaign_id=campaign.pk, contact_id=contact.pk, **about)
    for call in (rows["trial"], rows["call"]):
        at = {"call": call, "at": now, "step": "ask"}
        make(Utterance, **at, number=1, speaker="caller", text=WORDS)
        made = {"to": "kept", "by": "rule", "path": "yes", "confidence": 0.4, "doubtful": True}
        decision = make(Decision, **at, **made, number=2, reason=WORDS, collected={"wanted": WORDS})
        make(ToolCall, **at, number=3, name="look", arguments={"q": WORDS}, status="error", error=WORDS)
        make(Note, **at, number=4, kind="event", text=WORDS, data={"note": WORDS})
        note_ending(call)
    call.recording.save("call.wav", ContentFile(b"RIFF"))
    catch_up()

    queued = {**own, "agent": agent, "call": call, "purpose": Call.Purpose.REAL}
    rows["review"] = Review.objects.get_or_create(decision=decision, defaults=queued)[0]
    scenario = {"name": WORDS, "data": {"name": WORDS}, "turns": [{"connect": True}]}
    make(AgentTest, "test", agent=agent, call=call, scenario=scenario)
    replay = make(Replay, **own, agent=agent, version=version, status="done")
    make(ReplayedCall, replay=replay, call=call, result="skipped", words=WORDS, reason=WORDS)
    persona = {"caller": WORDS, "goal": WORDS, "channel": "chat", "data": {}}
    callers = make(CallerRound, **own, agent=agent, version=version, status="done", persona=persona)
    told = {"why": WORDS, "story": [{"kind": "caller", "text": WORDS}], "scenario": scenario}
    make(CallerRun, round=callers, number=1, result="finished", route=[version.flow.first], **told)
    make(DoNotCall, **own, phone="+12025550124", source="call", note=WORDS, call=call)
    make(Removal, **own, phone="+12025550125", source="call", note=WORDS, added_at=now, by=OURS, reason=OURS)
    make(Document, base=make(KnowledgeBase, **own, name=OURS), name=WORDS, passage_count=1, status="failed")
    make(Provider, **own, name=OURS, base_url="https://llm.example.invalid/v1", model="small")
    make(WorkspaceValue, **own, name=OURS, value=WORDS)
    make(WidgetKey, agent=agent, origins=["https://quagga.example.com"])
    make(SignInRule, **own)
    make(GroupRole, **own, group=OURS, roles=["viewer"])
    make(Credential, **own, name=OURS, secret="sesame", hosts="api.example.invalid")
    rows["delivery"] = send_test(make(Webhook, **own, url="https://hooks.example.invalid/", description=OURS))
    make(Membership, **own, user=make(User, username=OURS, is_staff=True), roles=["viewer"])
    make(Invitation, **own, name=OURS, roles=["viewer"], by=rows["user"], digest="none", expires_at=now)
    make(ApiKey, **own, name=OURS, digest="none")
    make(AuditEntry, **own, actor=OURS, action="changed", subject=WORDS)
    make(Erasure, **own, reference=OURS)
    make(Alert, **own, agent=agent, kind="fault", count=5, calls=9)
    for model in (AlertRule, Retention, CallingRules, InboxRule):
        rows[model._meta.model_name] = model.objects.get_or_create(**own)[0]
    return rows
