"""The admin's sidebar: the pages that exist and that this user may open, grouped by job.

A ModelAdmin places itself with `sidebar = (group, title, icon)`, or stays out with `sidebar = None`.
Other pages are listed in the CALLPATH_SIDEBAR setting.
"""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.urls import NoReverseMatch, reverse
from django.utils.text import capfirst

GROUPS = ["Build", "Operate", "Connect", "Access"]
PLACES = {
    "agent": ("Build", "Agents", "account_tree"),
    "knowledgebase": ("Build", "Knowledge", "menu_book"),
    "sop": ("Build", "SOP", "rule"),
    "call": ("Operate", "Calls", "call"),
    "campaign": ("Operate", "Campaigns", "campaign"),
    "donotcall": ("Operate", "Do-not-call", "phone_disabled"),
    "provider": ("Connect", "Providers", "neurology"),
    "credential": ("Connect", "Credentials", "password"),
    "carrier": ("Connect", "Carriers", "cell_tower"),
    "number": ("Connect", "Numbers", "dialpad"),
    "webhook": ("Connect", "Webhooks", "webhook"),
    "delivery": ("Connect", "Deliveries", "outbox"),
    "apikey": ("Access", "API keys", "key"),
    "user": ("Access", "Users", "person"),
    "group": ("Access", "Roles", "group"),
}


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    groups: dict[str, list[dict[str, Any]]] = {name: [] for name in GROUPS}
    docs = ("Access", "API docs", "api", "api-docs")
    for group, title, icon, url_name in [*_model_pages(request), *settings.CALLPATH_SIDEBAR, docs]:
        try:
            link = reverse(url_name)
        except NoReverseMatch:
            continue
        groups.setdefault(group, []).append({"title": title, "icon": icon, "link": link})
    return [{"title": title, "items": items} for title, items in groups.items() if items]


def _model_pages(request: HttpRequest) -> Iterator[tuple[str, str, str, str]]:
    rank = {name: index for index, name in enumerate(PLACES)}
    pages = sorted(admin.site._registry.values(), key=lambda p: rank.get(str(p.opts.model_name), len(rank)))
    for page in pages:
        opts = page.opts
        group = "Operate" if opts.app_config.name.startswith("calls") else "Connect"
        usual = PLACES.get(str(opts.model_name), (group, str(capfirst(opts.verbose_name_plural)), "list"))
        place = getattr(page, "sidebar", usual)
        if place and page.has_module_permission(request) and page.has_view_or_change_permission(request):
            group, title, icon = place
            yield (group, title, icon, f"admin:{opts.app_label}_{opts.model_name}_changelist")
