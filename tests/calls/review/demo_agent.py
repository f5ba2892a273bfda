"""An agent that sells a demo, its past calls, and a model that is easy to foresee."""

import re

from calls.lifecycle.transitions import create_call
from calls.live.lease import HeldCall
from calls.live.loop import TakenInput
from calls.live.store import DatabaseStore
from flows.engine import inputs
from tests.support.llm_server import Answer
from tests.support.stepped_call import Phone, ai, end, flow_of, line

BUSY = "Mondays are hopeless"


def sales(later="The caller prefers next week.", **keys):
    return flow_of(
        line("offer", "Shall I book a demo?", ai("booked", "Yes please"), ai("later", later), title="Offer"),
        {"id": "later", "kind": "say", "line": "We'll write next week.", "title": "Next week"},
        end("bye", title="Goodbye"),
        end("booked", outcome="booked", title="Booked"),
        name="Demo sales",
        **keys,
    )


def by_wording(body):
    """Sure of the path whose condition or examples hold the caller's words; else unsure of none."""
    system, *said = (message["content"] for message in body["messages"])
    for name, condition in re.findall(r"^- (go_to_\w+): (.*)$", system, re.MULTILINE):
        if any(words in said[-1] and words in condition for words in ("Yes please", BUSY)):
            return Answer(keys={"path": name, "confidence": 0.95, "reasoning": "The caller said just that."})
    return Answer(keys={"path": None, "confidence": 0.55, "reasoning": "Nothing quite fits."})


class Noting(Phone):
    def __init__(self, document, channel="voice"):
        self.entries = []
        super().__init__(document, channel)

    def send(self, happened):
        known = len(self.effects)
        super().send(happened)
        self.entries.append(TakenInput(inputs.from_json(self.stored[-1]), self.effects[known:]))
        return self


def keep(agent, phone, **fields):
    """Store a call that was driven by hand, as a live one is stored."""
    call = create_call(agent.published, "chat" if phone.state.channel == "chat" else "web", **fields)
    held = HeldCall.claim(call.pk)
    DatabaseStore(held)._write(phone.state, phone.entries)
    held.lease.release()
    call.refresh_from_db()
    return call


def ring(agent, channel="voice"):
    return Noting(agent.published.document, channel).play()


def past(agent, *turns, channel="voice", **fields):
    """Each turn is the caller's words, the path that the model picked, and how surely."""
    phone = ring(agent, channel)
    for words, path, confidence in turns:
        phone.turn(words, path=path, confidence=confidence, model="model")
    return keep(agent, phone, **fields)
