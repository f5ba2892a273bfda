"""With no limit set, a server takes as many calls as their speech leaves room for."""

from contextlib import ExitStack

import pytest

from calls.live import capacity
from calls.voice import speech_share
from flows.spec import Flow
from integrations.speech.accounts import NO_ACCOUNTS
from tests.support.stepped_call import end, flow_of
from tests.support.voice_caller import BYE, LISTEN

REMOTE = {"listen": {"provider": "openai"}, "voices": {"en": {"provider": "openai"}}}


def taken(models, **keys):
    flow, count = Flow.model_validate(flow_of(end(), models=models, **keys)), 0
    with ExitStack() as calls:
        while count < 500 and not capacity.refusal():
            place = calls.enter_context(capacity.holding(count := count + 1))
            place.share = speech_share.speech_share(flow, "en", NO_ACCOUNTS)
    return count


def test_the_limit_follows_the_speech_in_use_and_the_cores(monkeypatch):
    monkeypatch.setattr(speech_share, "CORES", 2)
    larger = {"listen": {"model": "small"}}
    assert taken(larger) < taken({}) < taken({"voices": REMOTE["voices"]}) < taken(REMOTE) == 100
    on_two = taken({})
    monkeypatch.setattr(speech_share, "CORES", 8)
    assert on_two < taken({}) < 100


@pytest.mark.parametrize(("limit", "expected"), [(3, 3), (200, 200), (0, 500)])
def test_a_limit_that_is_set_holds_whatever_the_speech(settings, limit, expected):
    settings.CALLPATH_MAX_LIVE_CALLS = limit
    assert taken({}) == taken(REMOTE) == expected


@pytest.mark.django_db(transaction=True)
async def test_a_call_on_the_built_in_speech_lowers_the_limit(ring):
    taken(REMOTE)
    async with ring(LISTEN | {"line": "Yes?"}, BYE) as caller:
        await caller.hears(1)
        assert capacity.limit() < 100
        caller.leave()
