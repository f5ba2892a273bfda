"""A chat that works values out, meets a refusal and bars its number, on a real server."""

from calls.models import DoNotCall
from tests.support.chat_client import chat  # noqa: F401
from tests.support.http_server import Server
from tests.support.stepped_call import end, flow_of, rule


def test_the_api_and_the_call_page_show_what_it_did(chat, staff):  # noqa: F811
    with Server() as shop:
        shop.answer = lambda handler: handler.reply(410, b'{"why": "closed"}')
        flow = flow_of(
            {"id": "terms", "kind": "set", "values": {"least": "round(recipient_data.owed * 0.2, 2)"}},
            {"id": "act", "kind": "action", "tool": "plan", "paths": [rule("gone", "_status", "eq", 410)]},
            end(),
            end("gone", line="The account is {_error.why}.", do_not_call=True, outcome="closed"),
            tools=[{"name": "plan", "url": f"{shop.url}/plan"}],
        )
        chat.start(flow, data={"owed": "1,000.03"}, **{"from": "+12125550123"})
    call = chat.read()
    assert (call["outcome"], call["transcript"][-1]["text"]) == ("closed", "The account is closed.")
    assert [(note["kind"], note["data"]) for note in call["notes"]] == [
        ("set", {"least": 200.01}),
        ("barred", {}),
    ]
    assert (call["tool_calls"][0]["status"], call["tool_calls"][0]["answer"]) == ("error", {"why": "closed"})
    assert DoNotCall.objects.get().phone == "+12125550123"
    page = staff.get(f"/admin/calls/call/{chat.id}/change/").text
    assert all(words in page for words in ("Worked out", "200.01", "put the caller on the do-not-call list"))
    assert "Fault at" not in page
