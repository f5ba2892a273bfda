"""The API's writes, and the reads that need more than an address."""

from typing import Any

from benchmarks.scaling import inputs, scenes, stored
from benchmarks.scaling.request import Request, get, post, route_named
from benchmarks.scaling.scenes import instead, spare
from benchmarks.scaling.site import Site
from integrations.knowledge.tasks import index_documents

ASHA = {"name": "Asha"}
LIVE: dict[str, Any] = {"is_live": True}
HELD = LIVE | {"on": scenes.claimed(scenes.key_holder)}


def _id(site: Site, kind: str) -> str:
    return str(site.rows[kind].pk)


def _data(site: Site) -> dict[str, str]:
    return {f"note{n}": text for n, text in enumerate(inputs.sentences(5 * site.scale))}


def _contacts(site: Site, first: int = 10**6) -> dict[str, Any]:
    phones = inputs.phones(stored.CONTACTS * site.scale, first)
    return {"contacts": [{"phone": phone, "data": {"name": "Asha", "order": phone}} for phone in phones]}


def _call(channel: str, **more: Any) -> Any:
    return lambda site: {"agent": _id(site, "agent"), "channel": channel, "data": _data(site), **more}


def _kept(name: str, kind: str, body: Any, deleted: str = "") -> list[Request]:
    """Making, replacing, changing and deleting one kind of row."""
    detail = route_named(f"{name}-detail")
    return [
        post(f"{name}-list", body),
        *(Request(method, detail, body, on=spare(kind)) for method in ("PUT", "PATCH")),
        Request("DELETE", detail, on=instead(kind, deleted or f"spare {kind}")),
    ]


AGENTS = [
    post("agent-list", lambda site: {"flow": site.flow(name="New")}),
    Request("PUT", route_named("agent-detail"), lambda site: {"flow": site.flow(thanks="Good.")}),
    Request("DELETE", route_named("agent-detail"), on=scenes.unused_agent),
    post("agent-publish", about="with its tests", on=scenes.edited_draft),
    post("agent-publish", {"version": 2}, "back to a version"),
    *_kept(
        "widget-key",
        "widgetkey",
        lambda site: {"origins": [f"https://s{n}.example.com" for n in range(2 * site.scale)]},
    ),
    post("agent-replay", about="and the replay", on=instead("agent", "survey"), then=scenes.run_replay),
    post("agent-test-callers", about="and the callers", then=scenes.run_callers),
    post("callerround-stop", on=scenes.running_callers),
    post("callerrun-test"),
    post("decision-review", {"to": "dropped"}),
]
CALLS = [
    get("call-list"),
    get("call-list", "channel=phone&page_size=200", "each with its transcript"),
    post("call-list", _call("chat"), "a chat", **LIVE),
    post("call-list", _call("web"), "a browser call"),
    post(
        "call-list",
        _call("phone", to="+12025550177", ignore_hours=True, **{"from": "+12025550199"}),
        "a phone call",
    ),
    post("call-messages", {"text": "One."}, on=scenes.long_chat, **LIVE),
    post("call-events", lambda site: {"event": "seen", "data": _data(site)}, on=scenes.long_chat, **LIVE),
    post("call-end", on=scenes.new_chat, **LIVE),
    post(
        "widget-calls",
        lambda site: {"key": site.rows["widgetkey"].key, "channel": "web"},
        headers={"Origin": "https://quagga.example.com"},
    ),
    post("takeover-claim", ASHA, on=scenes.new_chat, **LIVE),
    post("takeover-messages", ASHA | {"text": "Hello."}, **HELD),
    post("takeover-leave", ASHA, **HELD),
    post("takeover-close", ASHA, **HELD),
    post("takeover-hand-back", ASHA | {"step": "ask"}, **HELD),
    Request("PATCH", route_named("takeover-settings"), {"wait_seconds": 90}),
    post("erasure-list", {"phone": scenes.PERSON}, on=scenes.frequent_caller),
    post("erasure-list", {"phone": scenes.PERSON, "dry_run": True}, "a dry run", on=scenes.frequent_caller),
    post("erasure-list", lambda site: {"call": _id(site, "call")}, "one long call"),
]
CAMPAIGNS = [
    *_kept(
        "campaign",
        "campaign",
        lambda site: {"name": "May", "agent": _id(site, "agent"), "from": ["+12025550199"]},
    ),
    post("campaign-start", on=spare("campaign")),
    post("campaign-pause"),
    post("campaign-cancel"),
    post("campaign-contacts", _contacts, "as JSON"),
    post("campaign-contacts", lambda site: _contacts(site, 0), "all repeats", on=spare("campaign")),
    *(
        post(
            "campaign-contacts",
            lambda site, kind=kind: {"file": site.contact_file(kind), "region": "IN"},
            f"as {kind.upper()}",
            then=scenes.read_uploads,
        )
        for kind in ("csv", "xlsx")
    ),
    Request("PATCH", route_named("campaign-contact"), lambda site: {"data": _data(site)}),
    post("campaign-cancel-contact"),
    post("donotcall-list", {"phone": "+12025550177"}),
    Request("DELETE", route_named("donotcall-detail"), query="reason=Asked"),
]
INTEGRATIONS = [
    *_kept("knowledge", "knowledgebase", {"name": "Prices"}, deleted="knowledgebase"),
    post(
        "knowledge-document-list",
        lambda site: {"file": scenes.manual(site)},
        "and indexing",
        then=index_documents,
    ),
    Request("DELETE", route_named("knowledge-document-detail")),
    post("knowledge-document-retry", on=instead("document", "failed document")),
    get("knowledge-search", "query=What+does+the+kettle+cost"),
    *_kept("carrier", "carrier", {"name": "Stage", "kind": "rehearsal"}),
    post("carrier-test"),
    *_kept(
        "number",
        "number",
        lambda site: {"number": "+12025550166", "carrier": _id(site, "carrier"), "data": _data(site)},
    ),
    *_kept(
        "credential", "credential", {"name": "shop", "secret": "sesame", "hosts": ["api.example.invalid"]}
    ),
    *_kept("webhook", "webhook", lambda site: {"url": site.elsewhere}, deleted="webhook"),
    post("webhook-rotate"),
    post("webhook-test"),
    post("delivery-resend"),
]
OTHERS = [
    get("metrics", headers={"Authorization": "Bearer scraper"}),
    get("readyz", about="with no worker", status=503),
    get("^api/", status=404),
    *(
        post(f"demo-shop/{path}")
        for path in (
            "orders/<number>/address",
            "orders/<number>/cancel",
            "plans",
            "tables",
            "clinic/appointments",
        )
    ),
    post("demo-shop/demos", {"day": "2027-03-04"}),
]
REQUESTS = [*AGENTS, *CALLS, *CAMPAIGNS, *INTEGRATIONS, *OTHERS]
