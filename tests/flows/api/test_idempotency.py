from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx2
from django.utils import timezone

from flows.models import Agent, IdempotentRequest
from flows.tasks import forget_old_requests
from tests.flows.spec.build import flow

AGENTS = "/api/v1/agents/"


def post(api, document):
    return api.post(AGENTS, {"flow": document}, headers={"Idempotency-Key": "one"})


def test_a_repeat_gets_the_first_answer(api, outsider):
    first, second = post(api, flow()), post(api, dict(reversed(flow().items())))
    assert (second.status_code, second.json(), second["Idempotent-Replayed"]) == (201, first.json(), "true")
    assert post(outsider.api, flow()).json()["id"] != first.json()["id"]
    assert Agent.objects.count() == 2


def test_the_same_key_with_another_body_is_refused(api):
    post(api, flow())
    assert (post(api, flow(name="Other")).status_code, Agent.objects.count()) == (422, 1)


def test_a_refused_request_leaves_its_key_free(api):
    assert [post(api, {}).status_code, post(api, flow()).status_code] == [400, 201]


def test_repeats_at_the_same_moment_do_it_once(server, api_key):
    headers = {"Authorization": f"Bearer {api_key}", "Idempotency-Key": "one"}
    with (
        httpx2.Client(base_url=server.url, headers=headers, timeout=60) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        answers = list(pool.map(lambda _: client.post(AGENTS, json={"flow": flow()}), range(8)))
    assert {(a.status_code, a.json()["id"]) for a in answers} == {(201, str(Agent.objects.get().pk))}


def test_a_request_that_the_server_died_in_is_never_run_again_blind(api):
    post(api, flow())
    IdempotentRequest.objects.update(status=None, created_at=timezone.now() - timedelta(minutes=5))
    assert (post(api, flow()).status_code, Agent.objects.count()) == (409, 1)


def test_a_key_is_forgotten_after_a_day(api):
    for hours, agents in [(23, 1), (25, 2)]:
        post(api, flow())
        IdempotentRequest.objects.update(created_at=timezone.now() - timedelta(hours=hours))
        forget_old_requests()
        post(api, flow())
        assert Agent.objects.count() == agents
