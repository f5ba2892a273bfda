from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone

from calls.lifecycle.transitions import create_call
from calls.models import Call, Decision, Utterance
from tests.support.staff import permitted  # noqa: F401

DESK = {
    "format": 1,
    "name": "Front desk",
    "opening": "speak",
    "variables": {"recipient_data.name": {"default": "Asha"}},
    "global_paths": [{"id": "paid", "to": "bye", "when": "event", "event": "paid"}],
    "steps": [
        {
            "id": "menu",
            "kind": "line",
            "title": "Main menu",
            "line": "Hello {name}. What do you need?",
            "paths": [
                {
                    "id": "by_word",
                    "to": "pin",
                    "when": "rule",
                    "rules": [{"field": "_message", "op": "eq", "value": "pin"}],
                }
            ],
        },
        {
            "id": "pin",
            "kind": "keypad",
            "title": "Your PIN",
            "line": "Key in your PIN.",
            "save_as": "pin",
            "min_digits": 2,
            "max_digits": 2,
        },
        {"id": "bye", "kind": "end", "title": "Goodbye", "line": "Bye.", "outcome": "all_done"},
    ],
}


@pytest.fixture
def front_desk_agent(make_agent):
    return make_agent(DESK)


class Past:
    """A call that has ended, and the rows that a test adds to it, one a second."""

    def __init__(self, agent, channel="chat", **fields):
        self.start, self.numbers = timezone.now(), count(1)
        ended = {"status": "ended", "outcome": "completed", "started_at": self.start, "ended_at": self.start}
        self.call = create_call(agent.published, channel)
        Call.objects.filter(pk=self.call.pk).update(**ended | fields)
        self.call.refresh_from_db()
        self.url = f"/admin/calls/call/{self.call.pk}/change/"

    def row(self, kind, /, **fields):
        number = next(self.numbers)
        place = {"number": number, "at": self.start + timedelta(seconds=number), "step": "menu"}
        return kind(call=self.call, **place | fields)

    def add(self, kind, /, **fields):
        row = self.row(kind, **fields)
        if kind is Decision:
            row.doubtful = row.is_doubtful()
        row.save()
        return row

    def said(self, speaker, text, **fields):
        return self.add(Utterance, speaker=speaker, text=text, **fields)


@pytest.fixture
def past(front_desk_agent):
    return lambda agent=front_desk_agent, **fields: Past(agent, **fields)
