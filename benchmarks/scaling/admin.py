"""The admin's forms, buttons and bulk actions, and the pages that need more than an address."""

import json
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.utils import timezone

from benchmarks.scaling import inputs, scenes, stored
from benchmarks.scaling.request import Request, get, post
from benchmarks.scaling.scenes import instead, spare
from benchmarks.scaling.site import Site
from benchmarks.scaling.stored import Rows
from calls.campaigns.imports.models import ContactImport
from calls.takeovers import presence
from flows.models import Invitation, Workspace
from integrations.knowledge.tasks import index_documents

PASSWORD = "a long first password"
TWICE = {"password1": PASSWORD, "password2": PASSWORD}
LIVE: dict[str, Any] = {"is_live": True}
NEW_CHAT, LONG_CHAT = LIVE | {"on": scenes.new_chat}, LIVE | {"on": scenes.long_chat}
HELD = LIVE | {"on": scenes.claimed(lambda site: presence.holder(User.objects.get(username="admin")))}
EVENT = {"event": "seen", "data": '{"page": "basket"}'}


def _with(fields: dict[str, Any], **kinds: str) -> Any:
    """These fields, and others that each hold the id of a row."""
    return lambda site: fields | {name: site.rows[kind].pk for name, kind in kinds.items()}


def _draft(site: Site) -> dict[str, Any]:
    site.rows["agent"].refresh_from_db()
    return {"flow": site.flow(thanks="Good."), "revision": site.rows["agent"].revision}


def _both_edits(site: Site) -> dict[str, Any]:
    base, mine = site.rows["agent"].published.document, site.flow(name="Mine")
    return {"base": base, "flow": mine, "choices": {}, "earlier": [mine] * 5}


def _tool(site: Site) -> dict[str, Any]:
    return {"tool": {"name": "look", "url": site.elsewhere}, "variables": {}, "arguments": {}, "values": {}}


def _scenario(site: Site) -> dict[str, str]:
    return {"scenario": json.dumps(inputs.scenario(stored.TURNS * site.scale))}


def _contacts(site: Site) -> dict[str, Any]:
    return {"file": site.contact_file("csv"), "region": "IN"}


def _second_version(site: Site) -> Rows:
    return {"version": SimpleNamespace(pk=2)}


def _invited(site: Site) -> Rows:
    workspace, by = Workspace.objects.get(name="Another"), User.objects.get(username="superuser")
    invitation = Invitation(workspace=workspace, name="Asha", email="asha@example.com", roles=["viewer"])
    return {"join": SimpleNamespace(pk=invitation.generate(by))}


def _restored(site: Site) -> None:
    Workspace.objects.update(restored_from=timezone.now())


def _has_password(site: Site) -> None:
    User.objects.create_user("asha", password=PASSWORD, is_staff=True)


# What staff type into each model's form for a new row. The page for changing one is sent back as it came.
ADDED: dict[str, Any] = {
    "auth_user": {"username": "fresh", **TWICE},
    "flows_workspace": {"name": "Fresh"},
    "flows_membership": {"username": "fresh", "password": PASSWORD, "roles": ["viewer"]},
    "flows_invitation": {"name": "Asha", "roles": ["viewer"]},
    "flows_apikey": {"name": "Fresh"},
    "flows_agent": lambda site: {"start": "file", "file": site.file("flow.json", site.flow(name="New"))},
    "calls_donotcall": lambda site: {"numbers": "\n".join(inputs.phones(100 * site.scale))},
    "campaigns_campaign": _with({"name": "May"}, agent="agent", numbers="number"),
    "flows_workspacevalue": {"name": "fresh", "value": "Yes"},
    "sign_in_grouprole": {"group": "fresh", "roles": ["viewer"]},
    "integrations_provider": lambda site: {"name": "fresh", "base_url": site.elsewhere, "model": "small"},
    "integrations_credential": {"name": "fresh", "secret": "sesame", "hosts": "api.example.invalid"},
    "knowledge_knowledgebase": {"name": "Fresh"},
    "telephony_number": _with({"number": "+12025550166"}, carrier="carrier"),
    "webhooks_webhook": lambda site: {"url": site.elsewhere},
}
CHANGED = """auth_user flows_workspace flows_membership flows_apikey flows_sop calls_inboxrule
    campaigns_callingrules flows_workspacevalue sign_in_signinrule sign_in_grouprole integrations_provider
    integrations_credential knowledge_knowledgebase telephony_carrier telephony_number webhooks_webhook
    records_retention reports_alertrule""".split()  # noqa: SIM905
DELETED: dict[str, Any] = {
    **{
        name: spare(name.rpartition("_")[2])
        for name in """auth_user flows_membership flows_invitation flows_apikey campaigns_campaign
        flows_workspacevalue sign_in_grouprole integrations_provider integrations_credential
        telephony_carrier telephony_number""".split()  # noqa: SIM905
    },
    "flows_workspace": lambda site: {"workspace": Workspace.objects.get(name="Another")},
    "flows_agent": scenes.unused_agent,
    **dict.fromkeys(["knowledge_knowledgebase", "webhooks_webhook", "calls_donotcall"]),
}

MODELS = [
    *(
        post(f"{name}_add", body, status=200 if name in ("flows_apikey", "flows_invitation") else 0)
        for name, body in ADDED.items()
    ),
    *(post(f"{name}_change") for name in CHANGED),
    *(post(f"{name}_delete", {"post": "yes", "reason": "Asked"}, on=on) for name, on in DELETED.items()),
    post("telephony_carrier_add", {"name": "Fresh", "kind": "rehearsal"}, query="kind=rehearsal"),
    post(
        "records_erasure_add", {"phone": scenes.PERSON}, "the preview", on=scenes.frequent_caller, status=200
    ),
    post("records_erasure_add", {"phone": scenes.PERSON, "erase": "1"}, on=scenes.frequent_caller),
    post("review_review_change", {"to": "dropped"}),
]
AGENTS = [
    post("canvas-save", _draft),
    post("canvas-merge", _both_edits),
    post("canvas-read", lambda site: {"text": json.dumps(site.flow())}),
    post("canvas-test-tool", _tool),
    post("flows_agent_publish", about="with its tests", on=scenes.edited_draft),
    post(
        "flows_agent_import",
        lambda site: {"file": site.file("retell.json", inputs.export("retell", site.steps))},
    ),
    post("flows_agent_restore", on=_second_version),
    post("flows_agent_use", on=_second_version),
    post("widget-keys", {"origins": "https://shop.example.com"}),
    post("playground-start"),
    post("playground-connect", **LONG_CHAT),
    post("playground-say", {"text": "One."}, **LONG_CHAT),
    post("playground-event", EVENT, **LONG_CHAT),
    post("playground-press", {"key": "1"}, **LONG_CHAT),
    post("playground-end", **NEW_CHAT),
    post("review-tests-run", about="and the tests", then=scenes.run_tests),
    post("review-test-new", _scenario, "and the test", then=scenes.run_tests),
    post("review-test", _scenario),
    post("review-test-delete"),
    post("review-save-call"),
    post("review-callers", {"paths": "1"}),
    post("review-round-stop", on=scenes.running_callers),
    post("review-round-save"),
    post("review-run"),
    post("review-replays", lambda site: {"limit": 1000 * site.scale}),
]
CALLS = [
    post("calls_call_end", **NEW_CHAT),
    post("live-event", EVENT, **LONG_CHAT),
    *(post(name, **NEW_CHAT) for name in ("live-hand-over", "live-end", "inbox-claim")),
    post("inbox-available", {"available": "on"}),
    *(
        post(f"inbox-{word}", {"text": "Hello.", "step": "ask"}, **HELD)
        for word in ("write", "leave", "close", "hand-back")
    ),
    post("place-call", _with({"to": "+12025550177", "ignore_hours": "on"}, agent="agent", number="number")),
    post("telephony_number_place_call"),
    post("release", on=_restored),
]
CAMPAIGNS = [
    get("campaigns_campaign_delete", on=spare("campaign")),
    post("campaign-settings"),
    *(post("campaign-control", {"do": word}, word) for word in ("pause", "cancel")),
    post("campaign-control", {"do": "start"}, "start", on=spare("campaign")),
    post("campaign-drop"),
    post("campaign-import", _contacts, "and reading it", then=scenes.read_uploads),
    get("contact-import", about="a preview", on=scenes.previewed),
    post("contact-import", about="and reading it again", on=scenes.previewed, then=scenes.read_uploads),
    post(
        "contact-import-confirm",
        lambda site: {"reading": ContactImport.objects.get(status="preview").owner},
        on=scenes.previewed,
    ),
    post("contact-import-discard", about="and emptying it", on=scenes.previewed, then=scenes.read_uploads),
    post("do_not_call_import", _contacts, "and reading it", then=scenes.read_uploads),
]
OTHERS = [
    post(
        "knowledge_upload", lambda site: {"files": scenes.manual(site)}, "and indexing", then=index_documents
    ),
    post("knowledge_remove"),
    post("knowledge_retry", on=instead("document", "failed document")),
    get("knowledge_search", "q=What+does+the+kettle+cost"),
    *(post(f"webhooks_{word}") for word in ("test", "rotate", "resend")),
    post("account_login", {"username": "asha", "password": PASSWORD}, on=_has_password, user="nobody"),
    *(post(name, user="nobody") for name in ("account_logout", "logout")),
    post("auth_user_password_change", TWICE),
    get("join", on=_invited),
    post("join", on=_invited),
    get("join-as-new", on=_invited, user="nobody"),
    post("join-as-new", {"username": "fresh", **TWICE}, on=_invited, user="nobody"),
    get("search", "s=call"),
    get("admin/(?P<url>.*)$", status=404),
]
REQUESTS = [*MODELS, *AGENTS, *CALLS, *CAMPAIGNS, *OTHERS]


def bulk_actions(site: Site) -> Iterator[Request]:
    """Every action that a list offers, on every row but those that others depend on."""
    asked = SimpleNamespace(user=User.objects.get(username="superuser"), GET={})
    for model, page in admin.site._registry.items():
        kind, needed = (
            model._meta.model_name,
            [row.pk for name, row in site.rows.items() if type(row) is model and "spare" not in name],
        )
        for action in page.get_actions(asked):
            rows = model.objects.exclude(pk__in=needed).values_list("pk", flat=True)
            body = {
                "action": action,
                "post": "yes",
                "_selected_action": list(rows[: stored.OF_EACH * site.scale]),
            }
            yield post(f"{model._meta.app_label}_{kind}_changelist", body, action, user="superuser")
