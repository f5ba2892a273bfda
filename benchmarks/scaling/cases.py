"""Every case, and what Django has that no case covers."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from django.contrib.admin import site as admin_site
from django.core.management import get_commands
from django.urls import resolve

from benchmarks.pages import addresses
from benchmarks.scaling import admin, api
from benchmarks.scaling.commands import COMMANDS, OF_ONE_SIZE, Command
from benchmarks.scaling.request import Request, route_named
from benchmarks.scaling.site import Site
from flows.web.admin import never
from tests.config.page_rules import rule_for
from tests.support import sample_rows
from tests.support.sample_rows import Route

LISTED = [*api.REQUESTS, *admin.REQUESTS]
LEFT_OUT = {
    "`serve` runs it for a large upload, and the uploads' cases time that work.": "readupload",
    "benchmarks.dial_rate and benchmarks.load time a carrier's requests.": """
        phone/<uuid:carrier_id>/<slug:event>/ phone/<uuid:carrier_id>/<slug:event>/<uuid:call_id>/""",
    "Django's and allauth's own, on one account, which need a second factor, mail or an OpenID server.": """
        mfa_authenticate mfa_reauthenticate mfa_deactivate_totp mfa_view_recovery_codes
        mfa_generate_recovery_codes mfa_download_recovery_codes account_reset_password
        openid_connect_login openid_connect_callback""",
    "An invitation has no page of its own.": "flows_invitation_change",
    "Django's own, which no page of ours uses.": "autocomplete view_on_site login",
}


def every(site: Site) -> list[Request | Command]:
    """A route with no GET of its own here is just opened, and fails the run if it refuses."""
    own = {(one.method, one.route.pattern) for one in LISTED}
    reads = [
        Request("GET", route, may_be_post_only=("POST", route.pattern) in own)
        for route in _routes()
        if ("GET", route.pattern) not in own and ("get" in route.methods or not route.methods)
    ]
    hard = [urlsplit(url) for url in addresses.hard_ones(site.rows)]
    searches = [
        Request("GET", route_named(resolve(url.path).url_name, url.path.split("/")[1]), query=url.query)
        for url in hard
    ]
    return [*reads, *searches, *admin.bulk_actions(site), *LISTED, *COMMANDS, *OF_ONE_SIZE * (site.scale > 1)]


def missing() -> list[str]:
    """Our commands, the API's writes and the admin's forms that have no case, and no reason for that."""
    timed = {one.word for one in (*COMMANDS, *OF_ONE_SIZE)}
    ours = [
        name for name, app in get_commands().items() if app.startswith(("flows", "calls", "integrations"))
    ]
    found = [f"callpath {name}" for name in ours if name not in timed and not _is_left_out(name)]
    sent = {(one.method, one.route.pattern) for one in LISTED}
    for route in _routes():
        found += [
            Request(method, route).name for method in _writes(route) if (method, route.pattern) not in sent
        ]
    return found


def _writes(route: Route) -> list[str]:
    """The list of who may use each page says which take a form."""
    if route.methods:
        return [method.upper() for method in route.methods if method != "get"]
    return (
        ["POST"]
        if (rule := rule_for(route)) and rule[1] is not None and not _is_closed(route, "change")
        else []
    )


def _routes() -> Iterator[Route]:
    for route in sample_rows.routes():
        if not (_is_left_out(route.name) or _is_closed(route, "add") or _is_closed(route, "delete")):
            yield route


def _is_left_out(name: str) -> bool:
    return any(name in names.split() for names in LEFT_OUT.values())


def _is_closed(route: Route, verb: str) -> bool:
    """Django has these pages for every model, even where nobody may use them."""
    return any(
        route.name == f"{page.opts.app_label}_{page.opts.model_name}_{verb}"
        and getattr(type(page), f"has_{verb}_permission") is never
        for page in admin_site._registry.values()
    )
