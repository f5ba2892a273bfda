"""What the benchmark opens."""

import html
import re
from base64 import b64encode
from collections import defaultdict
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from django.contrib import admin
from django.urls import reverse

from calls.models import Call
from calls.records.models import AuditEntry
from calls.review.models import Review
from integrations.webhooks.models import Delivery
from tests.support import sample_rows

ALIKE = 7  # links followed from one page, of those that differ only in their values


def of_every_route(rows: dict[str, Any]) -> list[str]:
    """Some of these take only a POST, or aren't for this user."""
    own = [
        route
        for route in sample_rows.routes()
        if "get" in route.methods or route.pattern.startswith("admin/")
    ]
    return [route.url(rows) for route in own if not route.name.endswith("/")]


def linked_from(url: str, page: str) -> list[str]:
    """A list's own filters, sortings and further pages."""
    alike = defaultdict(list)
    for query in dict.fromkeys(map(html.unescape, re.findall(r'href="\?([^"#]+)"', page))):
        alike[frozenset(parse_qs(query))].append(f"{urlsplit(url).path}?{query}")
    return [link for links in alike.values() for link in dict.fromkeys([*links[: ALIKE - 1], links[-1]])]


def hard_ones(rows: dict[str, Any]) -> list[str]:
    """Searches and filters that find much or nothing, and pages near the end of long lists."""
    agent, campaign, webhook = (rows[kind].pk for kind in ("agent", "campaign", "webhook"))
    old = Call.objects.order_by("created_at")[100]
    review = Review.objects.order_by("pk")[100].pk
    contact = rows["campaign"].contacts.order_by("-pk")[100].pk
    late, nothing = _cursor(old.created_at), ["q=nobody+said+this", "q=2025550177"]
    contacts = ["status=waiting", "status=calling", "reason=opted_out", "outcome=failed"]
    queries = {
        "/admin/": ["days=90&purpose=all"],
        f"/admin/flows/agent/{agent}/traffic/": ["days=90"],
        "/admin/calls/call/": [
            *("outcome=failed", "outcome=live", "purpose=playground", "channel=chat", "doubtful=1"),
            *("confidence=0.5", "mark=fault", "mark=path:yes", f"agent={agent}&mark=stuck:ask"),
            *(f"campaign={campaign}", f"contact={old.contact_id}", f"version={old.version_id}"),
            *("q=still", "q=नहीं", f"q={old.pk.hex[:8]}", f"after={old.pk}", f"until={old.created_at:%F}"),
        ],
        "/admin/review/review/": [
            *(f"agent={agent}", f"agent={agent}&why=unclear", "why=sample", f"before={review}"),
            *("reviewed=on", "reviewed=on&why=unclear"),
        ],
        f"/admin/campaigns/campaign/{campaign}/contacts/": [*contacts, *nothing, f"after={contact}"],
        # These two don't count their pages, so they link only to the next.
        "/admin/records/auditentry/": [f"p={AuditEntry.objects.count() // 100 or 1}"],
        "/admin/webhooks/delivery/": [f"p={Delivery.objects.count() // 100 or 1}", "type=alert.raised"],
        "/api/v1/calls/": [
            *("outcome=failed", "status=live", "confidence_under=0.5", "channel=chat", "external_id=nobody"),
            *(f"agent={agent}", f"campaign={campaign}", "to=%2B12025550177", late),
        ],
        f"/api/v1/campaigns/{campaign}/contacts/": [*contacts, "phone=12025550177", _cursor(contact)],
        "/api/v1/deliveries/": [
            "status=pending",
            "status=failed",
            "type=alert.raised",
            "type=call.ended",
            late,
        ],
        f"/api/v1/webhooks/{webhook}/deliveries/": [late],
        "/api/v1/reviews/": ["waiting=true", "waiting=false", "why=unclear", _cursor(review)],
        "/api/v1/takeovers/": ["status=waiting", "status=claimed"],
        "/api/v1/audit/": ["action=erased", "actor=nobody", "subject_id=nothing", late],
        "/api/v1/do-not-call/": ["source=api", "phone=12025550177"],
    }
    for path, own in queries.items():
        if path.startswith("/api/"):
            own.append("page_size=200")
    for model, page in admin.site._registry.items():
        if (page.search_fields or model is Call) and model._meta.app_label != "auth":
            path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
            queries.setdefault(path, []).extend(nothing)
    return [f"{path}?{query}" for path, own in queries.items() for query in own]


def _cursor(position: Any) -> str:
    return urlencode({"cursor": b64encode(urlencode({"p": position}).encode())})
