from asgiref.sync import async_to_sync

from calls.lifecycle.transitions import create_call
from calls.live.lease import HeldCall
from calls.live.runner import run_chat
from calls.review.test_from_call import of_call
from tests.support.stepped_call import end, flow_of, rule

VIP = "+12025550142"


def test_a_call_that_turned_on_the_callers_number_becomes_a_test(transactional_db, make_agent):
    def saved(*paths):
        greet = {"id": "greet", "kind": "say", "line": "Hello.", "paths": list(paths)}
        agent = make_agent(flow_of(greet, end("bye"), end("vip", outcome="vip")))
        call = create_call(agent.published, "chat", from_number=VIP)
        async_to_sync(run_chat)(HeldCall.claim(call.pk))
        call.refresh_from_db()
        return of_call(call, "Known by number", assume_models=True).scenario

    scenario = saved(rule("vip", "call.from", "eq", VIP))
    assert (scenario["call"], scenario["turns"][-1]["expect"]["outcome"]) == ({"from": VIP}, "vip")
    assert VIP not in str(saved())
