"""Filling a workspace of its own by really running the examples against scripted callers."""

import json
import time
from collections.abc import Iterator
from typing import Any

from asgiref.sync import async_to_sync
from django.db import transaction

from calls.campaigns import control, dialer, roster, upkeep
from calls.campaigns.models import Campaign
from calls.lifecycle.transitions import create_call
from calls.live import inbox
from calls.models import Call
from calls.phone import outbound
from flows import setup
from flows.engine.inputs import Event, Heard
from flows.models import Agent, Workspace
from integrations.telephony.models import Carrier, Number

NAME = "Demo (scripted callers)"
# Numbers from 555-0100 to 555-0199 are kept for fiction.
OWN_NUMBER = "+12025550199"
CONTACTS = 21
PATIENCE = 180  # seconds for the campaign

# The examples' scenarios are tidy callers. These are the other kind.
AWKWARD = {
    "order-verification": [
        ["Hmm, it depends really", "My sister ordered it", "Purple"],
        ["I suppose so", "Flat 4, 88 Mill Lane", "Whenever"],
        ["Sorry, what was that?", "Go on then", "7 Orchard Close", "Monday", "Yes"],
        ["Who is this?"],
        [
            "I guess not",
            "No, no, we do want it",
            "Yes",
            "9 Elm Street",
            "Friday",
            "No, Thursday",
            "Yes",
        ],
    ],
    "table-booking": [
        ["Hi, I'm Ben, table for four at seven, no, eight. Is there parking?", "Tomorrow", "Yes"],
    ],
    "demo-booking": [
        ["Sort of, be quick", "Maybe, I'd have to ask my boss", "We'll see"],
        ["Go ahead", "We already use something else", "Just send me an e-mail"],
        ["Sure", "Could be interesting, I guess", "Friday at 2 pm"],
        ["What's this about?", "Okay", "Not at that price"],
    ],
    "support-line": [
        ["It's about the thing from last week", "The green one", "Never mind"],
        ["My parcel came but it's the wrong colour", "That's all, thanks"],
        ["I was charged twice and it still hasn't come", "1002"],
        ["Do you sell bird tables?", "No, thanks"],
    ],
}
CALLERS = """\
# Confirms | share 6 | ends in 00
Yes, I do.
It's 12 Park Road.
This Friday.
That's right.

# Cancels | share 2 | ends in 01
No, I've changed my mind.

# Busy | share 1 | ends in 02
[busy]

# No answer | share 2 | ends in 03
[no answer]

# Mailbox | share 1 | ends in 04
[mailbox]

# Opts out | share 1 | ends in 05
Please stop calling me.

# Unsure | share 2 | ends in 06
I'd have to think.
[hang up]

# Screens their calls | share 1 | ends in 07
Hi, if you record your name and reason for calling, I'll see if this person is available.
Hello?
[agree]
"""


@transaction.atomic
def prepare() -> tuple[Workspace, dict[str, Agent]]:
    Workspace.default()  # The first workspace is the real one, so it must be there before this.
    workspace, _ = Workspace.objects.get_or_create(is_demo=True, defaults={"name": NAME})
    agents = setup.add_examples(workspace)
    for agent in agents.values():
        if agent.published is None:
            agent.publish("Example")
    return workspace, agents


def scripts(example: str) -> Iterator[dict[str, Any]]:
    yield from json.loads((setup.EXAMPLES / "scenarios" / f"{example}.json").read_bytes())["scenarios"]
    for turns in AWKWARD.get(example, []):
        yield {"turns": [{"say": words} for words in turns]}


def chat(agent: Agent, script: dict[str, Any]) -> Call:
    """Only the caller's side is read from a script. What it assumes and expects is left to really happen."""
    assert agent.published
    variables = agent.published.flow.variables.items()
    samples = {name.removeprefix("recipient_data."): v.default for name, v in variables if v.required}
    call = create_call(agent.published, Call.Channel.CHAT, data=samples | script.get("data", {}))
    async_to_sync(inbox.attend)(call.pk)
    for turn in script["turns"]:
        if words := turn.get("say") or turn.get("keys"):
            async_to_sync(inbox.deliver)(call, Heard(text=words))
        elif "event" in turn:
            async_to_sync(inbox.deliver)(call, Event(name=turn["event"], data=turn.get("data", {})))
    async_to_sync(inbox.end)(call)
    call.refresh_from_db()
    return call


def rehearse(agent: Agent) -> Campaign:
    """Does a worker's job for this campaign alone: a whole worker would dial real campaigns too."""
    campaign = _campaign(agent)
    control.start(campaign.pk)
    give_up = time.monotonic() + PATIENCE
    while campaign.status != Campaign.Status.FINISHED and time.monotonic() < give_up:
        dialer.step(campaign.workspace_id)
        for pk in Call.objects.filter(campaign_id=campaign.pk, status="queued").values_list("pk", flat=True):
            outbound.send(pk)
        upkeep.look_after(str(campaign.pk))
        time.sleep(0.1)
        campaign.refresh_from_db()
    return campaign


@transaction.atomic
def _campaign(agent: Agent) -> Campaign:
    workspace = agent.workspace
    number = Number.objects.filter(workspace=workspace, carrier__kind="rehearsal").first()
    if number is None:
        carrier = Carrier(workspace=workspace, name="Rehearsal", kind="rehearsal", calls_per_second=5)
        carrier.configure(callers=CALLERS).save()
        number = Number.objects.create(workspace=workspace, carrier=carrier, number=OWN_NUMBER)
    campaign = Campaign.objects.create(
        workspace=workspace, agent=agent, name="Order check (rehearsal)", has_own_hours=True, goal="confirmed"
    )
    campaign.numbers.add(number)
    orders = [{"order_id": "1001", "total": 20 + 3 * n} for n in range(CONTACTS)]
    roster.add(campaign, [roster.Entry(f"+120255501{n:02}", order) for n, order in enumerate(orders)])
    return campaign
