"""The admin's sidebar: the pages that this user may open, grouped by job."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse

from flows.models import Workspace

# A title, an icon, and either the model that the page lists or its URL's name.
PAGES = {
    "Build": [
        ("Agents", "account_tree", "flows.Agent"),
        ("Knowledge", "menu_book", "knowledge.KnowledgeBase"),
        ("SOP", "rule", "flows.Sop"),
    ],
    "Operate": [
        ("Calls", "call", "calls.Call"),
        ("Campaigns", "campaign", "campaigns.Campaign"),
        ("Do-not-call", "phone_disabled", "calls.DoNotCall"),
        ("Calling rules", "schedule", "campaigns.CallingRules"),
        ("Review", "fact_check", "review.Review"),
        ("Alerts", "notifications", "reports.Alert"),
        ("Live board", "sensors", "live-board"),
        ("Inbox", "forum", "inbox"),
    ],
    "Connect": [
        ("Providers", "neurology", "integrations.Provider"),
        ("Credentials", "password", "integrations.Credential"),
        ("Values", "data_object", "flows.WorkspaceValue"),
        ("Carriers", "cell_tower", "telephony.Carrier"),
        ("Numbers", "dialpad", "telephony.Number"),
        ("Webhooks", "webhook", "webhooks.Webhook"),
        ("Deliveries", "outbox", "webhooks.Delivery"),
    ],
    "Access": [
        ("API keys", "key", "flows.ApiKey"),
        ("Users", "person", "auth.User"),
        ("Workspaces", "domain", "flows.Workspace"),
        ("Members", "group", "flows.Membership"),
        ("Invitations", "mail", "flows.Invitation"),
        ("Sign-in", "lock", "sign_in.SignInRule"),
        ("Sign-in groups", "groups", "sign_in.GroupRole"),
        ("Audit log", "history", "records.AuditEntry"),
        ("Retention", "auto_delete", "records.Retention"),
        ("Erasures", "person_remove", "records.Erasure"),
        ("API docs", "api", "api-docs"),
    ],
}
WITH_SEVERAL_WORKSPACES = {"flows.Workspace", "flows.Invitation"}


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    hidden = set(WITH_SEVERAL_WORKSPACES if Workspace.objects.count() < 2 else ())
    hidden -= {"flows.Invitation"} if settings.CALLPATH_SENDS_EMAIL else set()
    hidden |= set() if settings.CALLPATH_OIDC_URL else {"sign_in.GroupRole"}
    groups = {
        group: [
            {"title": title, "icon": icon, "link": link}
            for title, icon, target in pages
            if target not in hidden and (link := _link(request, target))
        ]
        for group, pages in PAGES.items()
    }
    return [{"title": title, "items": items} for title, items in groups.items() if items]


def account_links(request: Any) -> list[dict[str, str]]:
    has_password = request.user.is_authenticated and request.user.has_usable_password()
    links = {"Change password": "admin:password_change"} if has_password else {}
    return [
        {"title": title, "link": reverse(name)}
        for title, name in (links | {"Second factor": "mfa_index"}).items()
    ]


def _link(request: HttpRequest, target: str) -> str | None:
    if "." not in target:
        return reverse(target)
    page = admin.site.get_model_admin(apps.get_model(target))
    may_open = page.has_module_permission(request) and page.has_view_or_change_permission(request)
    return reverse(f"admin:{page.opts.app_label}_{page.opts.model_name}_changelist") if may_open else None
