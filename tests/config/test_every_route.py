"""Visits every URL and socket as each role, as another workspace and as nobody."""

import csv
import html
import io
import re

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from calls.lifecycle.transitions import create_call
from calls.models import Takeover
from config import sockets
from flows.models import ApiKey
from flows.models.keys import AREAS
from flows.web.roles import ROLES
from tests.config import routes as known
from tests.config.page_rules import page_routes, rule_for
from tests.support import sample_rows
from tests.support.staff import member  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
SCOPES = {name: area for area, names in known.API.items() for name in names.split()}
BOOKKEEPING = re.compile(r'"(django_session|records_auditentry)"|"flows_apikey" SET "last_used_at"')
# Allowed, it waits for another thread, which can't see this test's rows. tests/calls/live has that case.
WAITS = {"call-end"}
BODY = {"do": "pause"}  # A campaign's controls answer 404 to a post that names none.


@pytest.fixture
def rows(workspace):
    return sample_rows.build(workspace)


def api_routes():
    return [route for route in sample_rows.routes() if route.methods]


def turns_away(location):
    # Django answers for a row that it can't find by going home.
    return location == "/admin/" or location.startswith("/admin/login/")


class Visit:
    """One request, undone afterwards."""

    def __init__(self, client, method, url):
        connection.queries_log.clear()
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            answer = getattr(client, method)(url, {} if method == "get" or "/api/" in url else BODY)
            while method == "get" and answer.status_code == 302 and not turns_away(answer["Location"]):
                answer = client.get(answer["Location"])
            self.answer = answer
            self.text = (b"".join(answer) if answer.streaming else answer.content).decode(
                "utf-8-sig", "replace"
            )
            transaction.set_rollback(True)
        writes = [one["sql"] for one in queries if one["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
        self.wrote = any(not BOOKKEEPING.search(sql) for sql in writes)
        self.status, self.kind = answer.status_code, answer.get("Content-Type", "")
        self.refused = self.status in (401, 403, 404) or turns_away(answer.get("Location", ""))
        self.label = f"{method.upper()} {url} gave {self.status}"

    def faults(self, *, allowed, ours, reads_only=False):
        if self.status >= 500:
            yield "crashed"
        if self.status != 405 and allowed is not None and allowed == self.refused:
            yield "was refused" if allowed else "was let in"
        if self.wrote and (reads_only or self.refused):
            yield "changed something"
        if not ours and sample_rows.OURS in self.text:
            yield "leaked"
        markup = (
            self.answer.json().get("html", "")
            if self.text.startswith('{"id"') and "json" in self.kind
            else ""
        )
        if sample_rows.MARKUP in (self.text if "html" in self.kind else markup):
            yield "ran a caller's words as markup"
        if "csv" in self.kind and any(
            cell[:1] == "=" for row in csv.reader(io.StringIO(self.text)) for cell in row
        ):
            yield "exported a caller's words as a formula"


def test_every_route_and_socket_is_known():
    listed = {*known.PUBLIC, *known.STAFF}
    unknown = [
        route.name
        for route in sample_rows.routes()
        if not (route.name in SCOPES if route.methods else route.name in listed or rule_for(route))
    ]
    assert unknown == [], "Say in tests/config/routes.py who may use these."
    assert {*listed, *known.PAGES, *SCOPES} - {route.name for route in sample_rows.routes()} == set()
    addresses = {str(one.pattern) for one in sockets.routes} - {""}
    assert addresses == set(known.SOCKETS)


@pytest.mark.parametrize("role", ROLES)
def test_a_role_opens_just_its_own_pages(rows, member, role):  # noqa: F811
    client, faults, shown = member(role), [], 0
    client.raise_request_exception = False
    for route in page_routes():
        (readers, writers), url = rule_for(route), route.url(rows)
        read = Visit(client, "get", url)
        shown += html.escape(sample_rows.MARKUP) in read.text
        faults += [f"{read.label}: {f}" for f in read.faults(allowed=role[0] in readers, ours=True)]
        if route.name.endswith(("_history", "/")):
            continue
        post, reads_only = Visit(client, "post", url), writers is known.READS
        allowed = None if reads_only else role[0] in writers
        faults += [
            f"{post.label}: {f}" for f in post.faults(allowed=allowed, ours=True, reads_only=reads_only)
        ]
    assert faults == [], "\n".join(faults)
    assert shown >= 5


def test_another_workspaces_admin_finds_nothing_of_ours(rows, member, outsider):  # noqa: F811
    client, faults = member("admin", workspace=outsider.workspace), []
    client.raise_request_exception = False
    staffs = [route for route in sample_rows.routes() if route.name in known.STAFF and route.name != "logout"]
    search = f"?s={sample_rows.OURS[:4]}&extended=1&app_label=flows&model_name=step&field_name=agent"
    for route in [*page_routes(), *staffs]:
        hidden = route.names_a_row and route not in staffs
        for method in ("get", "post") if hidden and not route.name.endswith("/") else ("get",):
            visit = Visit(client, method, route.url(rows) + (search if route in staffs else ""))
            faults += [
                f"{visit.label}: {f}" for f in visit.faults(allowed=False if hidden else None, ours=False)
            ]
    assert faults == [], "\n".join(faults)


def test_nobody_gets_only_what_is_public(rows, api_key):
    # A key opens no page, so it is sent along to those.
    nobody, with_key, faults = Client(), Client(headers={"Authorization": f"Bearer {api_key}"}), []
    for route in sample_rows.routes():
        url = route.url(rows)
        if (expected := known.PUBLIC.get(route.name)) is not None:
            answer = nobody.get(url)
            assert answer.status_code in (expected if isinstance(expected, tuple) else [expected]), url
            assert sample_rows.OURS not in answer.text, url
            continue
        for method in route.methods or ("head", "post"):
            visit = Visit(nobody if route.methods else with_key, method, url)
            faults += [f"{visit.label}: {fault}" for fault in visit.faults(allowed=False, ours=False)]
    assert faults == [], "\n".join(faults)


def test_a_key_opens_just_its_scopes_in_its_workspace(rows, workspace, outsider, staff):
    def key(scopes):
        client = APIClient(raise_request_exception=False)
        client.credentials(
            HTTP_AUTHORIZATION=f"Bearer {ApiKey(workspace=workspace, scopes=scopes).generate()}"
        )
        return client

    faults, requests = [], [(route, method) for route in api_routes() for method in route.methods]
    # Deleting comes last, since no rollback brings a row's files back.
    for route, method in sorted(requests, key=lambda request: request[1] == "delete"):
        area, url = SCOPES[route.name], route.url(rows)
        reader, writer = key({area: "read"}), key({area: "write"})
        others = key({name: "write" for name in AREAS if name != area})
        visitors = [
            ("the scope to write", writer, True, True),
            ("the scope to read", reader, method == "get", True),
            ("every other scope", others, False, False),
            ("a superuser's login", staff, False, False),
            ("another workspace", outsider.api, not route.names_a_row, False),
        ]
        for who, client, allowed, ours in visitors[route.name in WAITS :]:
            visit = Visit(client, method, url)
            faults += [f"{visit.label} with {who}: {f}" for f in visit.faults(allowed=allowed, ours=ours)]
    assert faults == [], "\n".join(faults)


def test_a_socket_opens_only_with_the_token_that_was_made_for_it(server, rows, member, outsider):  # noqa: F811
    def token(client, url):
        found = re.search(r"/ws/[^\"]*token=([^\"&]*)", client.get(url).text)
        return html.unescape(found[1]) if found else ""

    def opens(client, path):
        cookie = {"Cookie": f"callpath_session={client.session.session_key}"}
        try:
            with connect(server.ws_url + path, additional_headers=cookie, proxy=None) as socket:
                return sample_rows.OURS in socket.recv(10)
        except (InvalidStatus, ConnectionClosed):
            return False

    chat, web = (create_call(rows["agent"].published, kind, status="live") for kind in ("chat", "web"))
    for call in (chat, web):
        call.transcript.create(number=1, at=call.created_at, speaker="caller", text=sample_rows.OURS)
    Takeover.objects.create(call=chat, workspace=chat.workspace, status="waiting", until=chat.created_at)
    clients = {role: member(role) for role in ROLES} | {"outsider": outsider.staff, "nobody": Client()}
    for who, client in clients.items():
        for pattern, opened_by in known.SOCKETS.items():
            call = web if "voice" in pattern else chat
            path = "/" + pattern.replace("<uuid:call_id>", str(call.pk))
            path = path.replace("<uuid:carrier_id>", str(rows["carrier"].pk))
            page = "/admin/live/" if opened_by == "board" else f"/admin/calls/call/{call.pk}/change/"
            assert not opens(client, path), (who, pattern)
            may = who in ROLES and opened_by is not None
            assert opens(client, f"{path}?token={token(client, page)}") == may, (who, pattern)


def test_every_list_gives_only_the_rows_that_changed_since(rows, api):
    lists = 0
    for url in (route.url(rows) for route in api_routes() if "get" in route.methods):
        whole = api.get(url)
        if "json" in whole["Content-Type"] and "next" in whole.json():
            lists += 1
            old, new = (api.get(url, {"updated_after": f"{year}-01-01T00:00Z"}) for year in (2000, 2200))
            assert (url, old.json().get("results"), new.json().get("results")) == (
                url,
                whole.json()["results"],
                [],
            )
    assert lists > 20
