"""Saying once that an agent's failures or doubtful decisions have jumped, or that a provider is down."""

from collections import Counter, defaultdict
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from calls.lifecycle.faults import HAS_FAULT
from calls.models import Call, Utterance
from calls.phone.messages import NO_MAIL_SERVER
from calls.reports.models import Alert, AlertRule, Day, Summary, split_addresses
from calls.reports.periods import calls_url
from flows.models import Agent, Workspace
from integrations.outages import Outage, Service
from integrations.telephony.models import public_url
from integrations.webhooks.events import emit

WINDOW = timedelta(minutes=15)
MAIL_AGAIN, MAIL_FOR = timedelta(minutes=5), timedelta(hours=6)
SHORTEST_OUTAGE = timedelta(minutes=1)
ENOUGH_TO_COMPARE = 20  # calls in the week before


def calls_behind(alert: Alert) -> str:
    since = timezone.localdate(alert.created_at - WINDOW)
    if alert.provider:
        return calls_url(workspace=alert.workspace_id, since=since, mark=Alert.Kind.FAULT)
    return calls_url(
        workspace=alert.workspace_id, agent=alert.agent_id, purpose="real", since=since, mark=alert.kind
    )


def _recent() -> dict[Any, Counter[str]]:
    """By agent, the real calls that are under way or have just ended."""
    recent: dict[Any, Counter[str]] = defaultdict(Counter)
    since = timezone.now() - WINDOW
    # A chat stays open for a day, so it counts while its customer writes, and not again as it closes.
    wrote = Exists(Utterance.objects.filter(call=OuterRef("pk"), speaker="caller", at__gt=since))
    is_astir = ~Q(channel=Call.Channel.CHAT) | Q(created_at__gt=since) | wrote
    seen: dict[Any, list[Any]] = {}
    sources: list[Any] = [
        Call.objects.filter(status=Call.Status.LIVE),
        Summary.objects.filter(ended_at__gt=since),
    ]
    for ids in sources:
        calls = Call.objects.filter(is_astir, pk__in=ids.values("pk")).annotate(fault=HAS_FAULT)
        seen |= {pk: rest for pk, *rest in calls.values_list("pk", "agent", "purpose", "fault", "doubts")}
    for agent_id, purpose, fault, doubts in seen.values():
        if purpose == Call.Purpose.REAL:
            recent[agent_id].update(calls=1, fault=int(fault), doubtful=int(doubts > 0))
    return recent


def look() -> None:
    recent, open_alerts = _recent(), Alert.objects.filter(cleared_at=None)
    for agent in Agent.objects.filter(pk__in=[*recent, *open_alerts.values_list("agent", flat=True)]):
        rule, seen = AlertRule.objects.get_or_create(workspace_id=agent.workspace_id)[0], recent[agent.pk]
        for kind in (Alert.Kind.FAULT.value, Alert.Kind.DOUBTFUL.value):
            share, usual = seen[kind] / (seen["calls"] or 1), _usual(agent, kind)
            # Twice the usual share; or, when that is high already, halfway from it to every call.
            line = max(rule.percent / 100, min(2 * (usual or 0), (1 + (usual or 0)) / 2))
            if rule.enabled and seen[kind] >= rule.fewest and share >= line:
                _raise(rule, kind, agent=agent, count=seen[kind], calls=seen["calls"], usual=usual)
            elif not rule.enabled or share < (line + (usual or 0)) / 2:
                # Well under the line, so that a share which hovers about it is one alert and not twenty.
                open_alerts.filter(agent=agent, kind=kind).update(cleared_at=timezone.now())


def look_at_providers(down: dict[Service, Outage]) -> None:
    raised = []
    for service, outage in down.items():
        for workspace in Workspace.objects.filter(pk=service.workspace_id or 0):
            if (rule := AlertRule.objects.get_or_create(workspace=workspace)[0]).enabled:
                cause = f"For {service.use}: {outage.why}"
                raised.append(_raise(rule, Alert.Kind.PROVIDER.value, provider=service.provider, cause=cause))
    # One that comes and goes is one alert and not twenty.
    over = Alert.objects.filter(
        kind=Alert.Kind.PROVIDER, cleared_at=None, created_at__lt=timezone.now() - SHORTEST_OUTAGE
    ).exclude(pk__in=raised)
    if over.exists():
        over.update(cleared_at=timezone.now())


def _usual(agent: Agent, kind: str) -> float | None:
    today = timezone.localdate()
    week = Day.objects.filter(agent=agent, purpose="real", day__lt=today, day__gte=today - timedelta(7))
    total = sum(map(Counter, week.values_list("figures", flat=True)), Counter[str]())
    return total[kind] / total["calls"] if total["calls"] >= ENOUGH_TO_COMPARE else None


@transaction.atomic
def _raise(rule: AlertRule, kind: str, agent: Agent | None = None, provider: str = "", **figures: Any) -> int:
    defaults = {**figures, "email_due_at": timezone.now() if rule.emails else None}
    alert, is_new = Alert.objects.get_or_create(
        workspace_id=rule.workspace_id,
        agent=agent,
        provider=provider,
        kind=kind,
        cleared_at=None,
        defaults=defaults,
    )
    if is_new:
        data = {
            "id": alert.pk,
            "kind": kind,
            "agent": alert.agent_id,
            "message": str(alert),
            "url": public_url() + calls_behind(alert),
        }
        data |= figures | ({"provider": provider} if provider else {})
        emit(
            rule.workspace_id,
            "alert.raised",
            data,
            key=str(alert.pk),
            purpose=Call.Purpose.REAL,
            agent=alert.agent_id,
        )
    return alert.pk


def send_due_mail() -> None:
    now = timezone.now()
    for alert in Alert.objects.filter(email_due_at__lte=now).select_related("agent"):
        row = Alert.objects.filter(pk=alert.pk)
        again = now + MAIL_AGAIN if now < alert.created_at + MAIL_FOR else None
        if row.filter(email_due_at=alert.email_due_at).update(email_due_at=again):
            fault = _mail(alert)
            row.update(email_error=fault, email_due_at=again if fault else None)


def _mail(alert: Alert) -> str:
    if not settings.CALLPATH_SENDS_EMAIL:
        return NO_MAIL_SERVER
    to = split_addresses(AlertRule.objects.get(workspace=alert.workspace_id).emails)
    subject = " ".join(f"Callpath: {alert.headline}".split())
    try:
        send_mail(subject, f"{alert}.\n\nThe calls: {public_url() + calls_behind(alert)}\n", None, to)
    except (OSError, ValueError) as error:
        return f"The e-mail wasn't sent: {error}"
    return ""
