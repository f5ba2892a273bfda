"""An unknown key or filter is refused by name, on every route."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from drf_spectacular.generators import SchemaGenerator

from calls.models import Call
from tests.support import sample_rows

EDITABLE = ["agent", "campaign", "carrier", "knowledge", "number", "webhook"]


@pytest.fixture
def rows(workspace):
    return sample_rows.build(workspace)


def url_of(name, rows):
    return next(route.url(rows) for route in sample_rows.routes() if route.name == name)


def test_every_route_refuses_an_unknown_name_and_changes_nothing(api, rows):
    requests = [(method, route.url(rows)) for route in sample_rows.routes() for method in route.methods]
    api.get("/api/v1/agents/")  # A key's first use is noted.
    with CaptureQueriesContext(connection) as queries:
        for method, url in requests:
            for query, body in (("?colour=red", ""), ("?colour=", ""), ("", '{"colour": null}')):
                answer = api.generic(method, url + query, body, "application/json")
                assert (answer.status_code, list(answer.json())) == (400, ["colour"]), (method, url, query)
                assert '"colour"' in answer.json()["colour"][0]
    assert len(requests) > 70
    assert [one["sql"] for one in queries if not one["sql"].startswith("SELECT")] == []


def test_the_schema_closes_every_object_of_a_request():
    schemas = SchemaGenerator().get_schema(public=True)["components"]["schemas"]
    closed = {
        name: one.get("additionalProperties") for name, one in schemas.items() if name.endswith("Request")
    }
    assert closed == dict.fromkeys(closed, False)
    assert (
        "id" in schemas["WebhookUpdateRequest"]["properties"].keys() - schemas["WebhookRequest"]["properties"]
    )


def test_a_call_is_not_made_without_what_was_asked_of_it(api, make_agent):
    body = {"agent": make_agent().pk, "channel": "chat", "not_before": "2031-01-01T00:00Z", "externalId": "7"}
    errors = api.post("/api/v1/calls/", body).json()
    assert list(errors) == ["not_before", "externalId"]
    assert 'Did you mean "external_id"?' in errors["externalId"][0]
    assert not Call.objects.exists()


def test_a_draft_is_not_published_in_place_of_a_version(api, make_agent):
    agent = make_agent(publish=False)
    assert list(api.post(f"/api/v1/agents/{agent.pk}/publish/", {"version": 1}).json()) == ["version"]
    assert not agent.published_versions()


@pytest.mark.parametrize(
    ("body", "place", "nearest"),
    [
        ({"retry": {"max_attempt": 9}}, ["retry", "max_attempt"], "max_attempts"),
        ({"hours": {"start": "9:00", "end": "17:00", "day": ["mon"]}}, ["hours", "day"], "days"),
        ({"split": [{"version": 1}, {"version": 1, "wieght": 2}]}, ["split", "1", "wieght"], "weight"),
    ],
)
def test_a_key_inside_an_object_or_a_list_is_named(api, rows, body, place, nearest):
    found = api.patch(url_of("campaign-detail", rows), body).json()
    for name in place:
        found = found[name]
    assert f'Did you mean "{nearest}"?' in found[0]


def test_a_misspelt_key_of_one_contact_adds_none(api, rows):
    contacts = [
        {"phone": "+12025550171", "data": {"any": {"key": 1}}},
        {"phone": "+12025550172", "notbefore": 1},
    ]
    answer = api.post(url_of("campaign-contacts", rows), {"contacts": contacts})
    assert (answer.status_code, list(answer.json()["contacts"])) == (400, ["1"])
    assert 'Did you mean "not_before"?' in answer.json()["contacts"]["1"]["notbefore"][0]
    assert rows["campaign"].contacts.count() == 1


@pytest.mark.parametrize("route", ["campaign-contacts", "knowledge-list", "knowledge-document-list"])
def test_an_upload_with_an_unknown_field_or_a_second_file_is_refused(api, rows, route):
    def file():
        return SimpleUploadedFile("people.txt", b"phone\n+12025550171\n")

    for more, name in (
        ({"country": "IN"}, "country"),
        ({"other": file()}, "other"),
        ({"file": [file(), file()]}, "file"),
    ):
        answer = api.post(url_of(route, rows), {"file": file()} | more, format="multipart")
        assert (answer.status_code, list(answer.json())) == (400, [name])


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("calls/?outcomes=kept", 'Did you mean "outcome"?'),
        ("calls/?format=csv", '"format" isn\'t a known query parameter'),
        ("calls/?outcome=kept&outcome=dropped", '"outcome" is given 2 times'),
        ("calls/{call.pk}/?status=live", "This route takes no query."),
        ("agents/{agent.pk}/versions/?name=x", "Use only cursor, page_size, updated_after."),
    ],
)
def test_a_query_that_would_be_passed_over_is_refused(api, rows, path, words):
    answer = api.get(f"/api/v1/{path.format(**rows)}")
    [[message]] = answer.json().values()
    assert answer.status_code == 400
    assert words in message


def test_a_key_in_the_wrong_place_is_told_the_right_one(api, rows):
    assert (
        "Send it in the query"
        in api.delete(url_of("donotcall-detail", rows), {"reason": "Asked"}).json()["reason"][0]
    )
    assert "Send it in the body" in api.post(url_of("agent-publish", rows) + "?note=x").json()["note"][0]


def test_an_action_takes_an_empty_body_in_any_form_and_nothing_more(api, rows):
    url, form = url_of("webhook-rotate", rows), "application/x-www-form-urlencoded"
    for body, kind in (("", form), ("{}", form), ("{ }", "application/json"), ("null", "application/json")):
        assert api.generic("POST", url, body, kind).status_code == 200, body
    assert api.post(url, {}, format="multipart").status_code == 200
    assert list(api.post(url, {"secret": "mine"}, format="multipart").json()) == ["secret"]
    assert list(api.generic("POST", url, "secret=mine", form).json()) == ["secret"]


def test_a_row_can_be_sent_back_as_it_was_read(api, rows, settings):
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.1/32"]
    type(rows["webhook"]).objects.update(url="http://127.0.0.1:9/")
    routes = [route for route in sample_rows.routes() if "put" in route.methods]
    assert {route.name for route in routes} >= {f"{name}-detail" for name in EDITABLE}
    for route in routes:
        row = api.get(url := route.url(rows)).json()
        for method in {"put", "patch"} & set(route.methods):
            answer = getattr(api, method)(url, row)
            assert (answer.status_code, answer.json().keys()) == (200, row.keys()), (method, url)
            assert answer.json().get("created_at") == row.get("created_at")


def test_a_read_only_key_is_refused_where_it_would_seem_to_be_set(api, rows):
    answer = api.patch(url_of("campaign-detail", rows), {"status": "running"})
    assert (answer.status_code, answer.json()) == (400, {"status": ['"status" is read-only.']})
    made = api.post("/api/v1/webhooks/", {"url": "https://hooks.example.invalid/", "secret": "mine"})
    assert (made.status_code, list(made.json())) == (400, ["secret"])
