import io
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import RequestFactory

from integrations.models import Credential
from tests.integrations.tools.tool_calls import SECRET, AnyMethod, call
from tests.support.http_server import Server


@pytest.fixture
def shop(settings):
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.0/8"]
    with Server() as server:
        server.RequestHandlerClass = AnyMethod
        yield server


def answers(shop, body, status=200, headers=None):
    shop.answer = lambda handler: handler.reply(status, body, headers)


@pytest.mark.parametrize("method", ["POST", "PUT"])
def test_arguments_go_as_json_with_the_idempotency_key(shop, method):
    answers(shop, b'\xef\xbb\xbf{"status": "sent"}')
    arguments = {"note": 'a "b" & ñ', "count": 2}
    got = call(
        shop, method=method, arguments=arguments, headers={"idempotency-key": "x", "X-Name": " Muñoz "}
    )
    (sent,) = shop.received
    assert (got.id, got.failure, got.answer) == (3, "", {"status": "sent"})
    assert (json.loads(sent.body), sent.headers.get_all("Idempotency-Key")) == (arguments, ["call-3"])
    assert sent.headers["X-Name"].encode("latin-1").decode() == "Muñoz"


@pytest.mark.parametrize("method", ["GET", "DELETE"])
def test_arguments_go_in_the_query_and_stay_data(shop, method):
    arguments = {"q": "a&admin=1#", "paid": True, "ids": [1, 2], "at": {"x": 1}, "none": None}
    got = call(shop, "/orders/..%2Fadmin?v=2", method=method, arguments=arguments)
    url = urlsplit(shop.received[0].path)
    assert (got.answer, url.path, shop.received[0].body) == ({}, "/orders/..%2Fadmin", b"")
    assert parse_qs(url.query) == {
        "v": ["2"],
        "q": ["a&admin=1#"],
        "paid": ["true"],
        "ids": ["1", "2"],
        "at": ['{"x": 1}'],
    }


@pytest.mark.parametrize(
    "label", ["application/x-www-form-urlencoded", "Application/X-WWW-Form-Urlencoded; charset=utf-8"]
)
def test_a_forms_content_type_gets_a_form(shop, label):
    arguments = {"To": "+12025550142", "Body": "See you & ñ", "ok": True, "n": [1, 2], "none": None}
    call(shop, arguments=arguments, headers={"content-type": label})
    assert shop.received[0].body == b"To=%2B12025550142&Body=See+you+%26+%C3%B1&ok=true&n=1&n=2"


def test_a_multipart_content_type_gets_parts(shop):
    call(shop, arguments={"to": ["a", "b"], "text": "ñ\n--"}, headers={"Content-Type": "multipart/form-data"})
    (sent,) = shop.received
    form = RequestFactory().generic("POST", "/", sent.body, sent.headers["Content-Type"]).POST
    assert dict(form) == {"to": ["a", "b"], "text": ["ñ\n--"]}


@pytest.mark.parametrize(
    ("status", "body", "charset", "answer"),
    [
        (200, b"Accepted\n", "utf-8", {"text": "Accepted"}),
        (202, b"<ok>\0</ok>", "utf-8", {"text": "<ok></ok>"}),
        (201, b"Se\xf1or", "iso-8859-1", {"text": "Señor"}),
        (200, b"ok \xff", "no-such-set", {"text": "ok \ufffd"}),
        (200, b'{"name": "Mu\xf1oz"}', "iso-8859-1", {"name": "Muñoz"}),
    ],
)
def test_any_2xx_is_a_success(shop, status, body, charset, answer):
    answers(shop, body, status, {"Content-Type": f"text/plain; charset={charset}"})
    got = call(shop)
    assert (got.failure, got.answer) == ("", answer)


def test_an_action_sends_a_files_text_in_the_declared_type_and_goes_on_after_a_plain_answer(
    shop, tmp_path, capsys, monkeypatch
):
    answers(shop, b"Accepted")
    parameters = {"properties": {"guests": {"type": "integer"}, "table": {"type": "string"}}}
    arguments = {"guests": "{guests}", "table": "{table}"}
    steps = [
        {"id": "save", "kind": "action", "tool": "save", "arguments": arguments, "save_as": "saved"},
        {"id": "done", "kind": "end", "line": "They said {saved.text}."},
    ]
    tools = [{"name": "save", "url": shop.url, "parameters": parameters}]
    flow = tmp_path / "flow.json"
    flow.write_text(
        json.dumps({"format": 1, "name": "Save", "opening": "speak", "tools": tools, "steps": steps})
    )
    monkeypatch.setattr("sys.stdin", io.StringIO())
    call_command("chat", str(flow), data='{"guests": "4", "table": "07"}')
    assert shop.received[0].body == b'{"guests":4,"table":"07"}'
    assert "They said Accepted." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"path": "/orders/../admin"}, "“..”"),
        ({"path": "/orders/%2e%2E"}, "“..”"),
        ({"path": "/orders/.?x=1"}, "“.”"),
        ({"path": "x/"}, "valid web address"),
        ({"headers": {"X-Name": "a\r\nX-Admin: 1"}}, "control character"),
        ({"credential": "shop-key"}, "Set CALLPATH_CREDENTIAL_SHOP_KEY"),
    ],
)
def test_a_request_that_isnt_safe_is_never_sent(shop, changes, cause):
    assert cause in call(shop, **changes).failure
    assert shop.received == []


def test_loopback_is_refused_unless_allowed(shop, settings):
    settings.CALLPATH_ALLOWED_NETWORKS = []
    assert "isn't a public address" in call(shop).failure
    assert shop.received == []


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (503, b'{"result": "ok"}', "answered 503"),
        (301, b"", "address has moved"),
        (200, b'{"n": NaN}', "isn't finite"),
        (200, b'"\\u0000"', "isn't text"),
        (200, b"[" * 21 + b"]" * 21, "more than 20 levels"),
        (200, b"[" * 100_000, "more than 20 levels"),
        (200, b'"' + b"x" * 270_000 + b'"', "larger than 256 KB"),
        (200, b" " * 2_000_000, "larger than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_answer_is_a_failure_and_isnt_retried(shop, status, body, cause):
    answers(shop, body, status, {"Location": "/elsewhere"})
    got = call(shop, "/pins/4821?key=hush", secrets=("4821",))
    assert cause in got.failure
    assert (len(shop.received), "hush" in got.failure, "4821" in got.failure) == (1, False, False)
    assert got.answer is None or got.status >= 300


def test_a_slow_tool_times_out(shop):
    shop.answer = lambda handler: shop.closing.wait(60)
    assert call(shop, timeout=0.3).failure == "The tool didn't answer within 0.3 s."


def test_with_no_workspace_a_credential_comes_from_the_environment(shop, monkeypatch):
    monkeypatch.setenv("CALLPATH_CREDENTIAL_SHOP_KEY", SECRET)
    call(shop, credential="shop-key")
    assert shop.received[0].headers["Authorization"] == f"Bearer {SECRET}"


@pytest.mark.django_db(transaction=True)
class TestStoredCredentials:
    @pytest.mark.parametrize(
        ("kind", "header", "value"),
        [
            ("bearer", "Authorization", f"Bearer {SECRET}"),
            ("header", "X-Api-Key", SECRET),
            ("basic", "Authorization", "Basic YW5hOnMzY3JldC10MGtlbg=="),
        ],
    )
    def test_it_is_sent_but_never_stored_in_the_clear(self, shop, workspace, kind, header, value):
        workspace.credentials.create(
            name="shop", kind=kind, header=header, username="ana", secret=SECRET, hosts="127.0.0.1"
        )
        answers(shop, json.dumps({"echo": [f"got {value}"]}).encode())
        got = call(shop, workspace=workspace, credential="shop", headers={header.lower(): "the flow's"})
        assert shop.received[0].headers.get_all(header) == [value]
        assert value.split()[-1] not in got.answer["echo"][0]
        with connection.cursor() as cursor:
            cursor.execute("SELECT secret FROM integrations_credential")
            assert SECRET not in cursor.fetchone()[0]

    def test_it_goes_only_to_its_hosts(self, shop, workspace):
        workspace.credentials.create(name="shop", secret=SECRET, hosts="api.example.com")
        got = call(shop, workspace=workspace, credential="shop")
        assert (got.failure, shop.received) == ("The credential “shop” may not be sent to 127.0.0.1.", [])

    def test_with_no_hosts_it_goes_nowhere(self, shop, workspace):
        workspace.credentials.create(name="shop", secret=SECRET)
        got = call(shop, workspace=workspace, credential="shop")
        assert ("sent nowhere until it has Hosts" in got.failure, shop.received) == (True, [])

    @pytest.mark.parametrize(
        ("kind", "written", "sent"),
        [
            ("query", "/orders?v=2", "/orders?v=2&q=a&api_key=T01%2Fs3cret%2Bt0ken"),
            ("path", "/hooks/[secret]/new", "/hooks/T01/s3cret%2Bt0ken/new?q=a&api_key=the+model%27s"),
        ],
    )
    def test_in_the_address_it_is_in_no_answer_cause_or_log(
        self, shop, workspace, caplog, kind, written, sent
    ):
        keys = {"kind": kind, "parameter": "api_key", "secret": "T01/s3cret+t0ken", "hosts": "127.0.0.1"}
        workspace.credentials.create(name="shop", **keys)
        request = {"credential": "shop", "method": "GET", "arguments": {"q": "a", "api_key": "the model's"}}
        shop.answer = lambda client: client.reply(200, json.dumps({client.path: client.path}).encode())
        echoed = call(shop, written, workspace, **request)
        shop.answer = lambda client: client.wfile.write(f"What is {client.path}?\r\n\r\n".encode())
        broken = call(shop, written, workspace, **request)
        assert [got.path for got in shop.received] == [sent] * 2
        assert ("****" in str(echoed.answer), "damaged" in broken.failure) == (True, True)
        assert "s3cret" not in f"{echoed.answer} {broken.failure} {caplog.text}"

    @pytest.mark.parametrize(("kind", "path"), [("path", "/orders"), ("bearer", "/hooks/[secret]")])
    def test_a_place_in_the_path_and_its_kind_go_together(self, shop, workspace, kind, path):
        workspace.credentials.create(name="shop", kind=kind, secret=SECRET, hosts="127.0.0.1")
        assert ("[secret]" in call(shop, path, workspace, credential="shop").failure, shop.received) == (
            True,
            [],
        )

    def test_another_workspaces_and_the_environments_arent_used(self, shop, workspace, outsider, monkeypatch):
        monkeypatch.setenv("CALLPATH_CREDENTIAL_SHOP", SECRET)
        outsider.workspace.credentials.create(name="shop", secret=SECRET)
        got = call(shop, workspace=workspace, credential="shop")
        assert ("no credential named “shop”" in got.failure, shop.received) == (True, [])


@pytest.mark.parametrize(
    ("host", "allowed"),
    [
        ("API.example.com.", True),
        ("a.shop.test", True),
        ("myshop.test", False),
        ("api.example.com.test", False),
    ],
)
def test_a_credentials_hosts(host, allowed):
    assert Credential(hosts="api.example.com, *.Shop.test").may_go_to(host) is allowed


@pytest.mark.parametrize(
    ("status", "body", "answer"),
    [
        (409, b'{"code": "taken"}', {"code": "taken"}),
        (502, b"<h1>Bad gateway</h1>", {}),
        (404, b"", {}),
        (500, b"[" * 5000, {}),
    ],
)
def test_a_failure_keeps_its_status_and_its_json(shop, status, body, answer):
    answers(shop, body, status)
    got = call(shop)
    assert (got.failure, got.status, got.answer) == (f"The tool answered {status}.", status, answer)


def test_a_success_that_is_not_json_has_its_status_and_its_text(shop):
    answers(shop, b"Booked!\n", 201)
    got = call(shop)
    assert (got.failure, got.status, got.answer) == ("", 201, {"text": "Booked!"})
