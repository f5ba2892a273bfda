import pytest

from calls.do_not_call.models import Removal
from calls.models import DoNotCall

LIST = "/api/v1/do-not-call/"


def test_any_spelling_is_barred_once(api, workspace):
    first = api.post(LIST, {"phone": "+91 98765-43210", "note": "Ticket 7"})
    again = api.post(LIST, {"phone": "098765 43210", "region": "in"})

    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    (entry,) = api.get(f"{LIST}?phone=+919876543210").json()["results"]
    assert (entry["phone"], entry["source"], entry["note"]) == ("+919876543210", "api", "Ticket 7")
    assert DoNotCall.binding(workspace.pk).count() == 1


def test_a_number_in_a_range_that_no_carrier_is_known_to_have_can_be_barred(api):
    assert api.post(LIST, {"phone": "+15550100001"}).json()["phone"] == "+15550100001"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"phone": "9876543210"}, "no region"),
        ({"phone": "9876543210", "region": "India"}, "isn't a region"),
        ({"phone": "soon"}, "isn't a phone number"),
        ({"phone": ["+919876543210"]}, "Not a valid string"),
        ({}, "required"),
    ],
)
def test_what_is_not_a_number_is_refused(api, body, cause):
    answer = api.post(LIST, body)
    assert (answer.status_code, cause in answer.text, DoNotCall.objects.count()) == (400, True, 0)


def test_removal_needs_a_reason_and_is_logged(api):
    route = f"{LIST}{api.post(LIST, {'phone': '+919876543210'}).json()['id']}/"
    assert (api.delete(route).status_code, DoNotCall.objects.count()) == (400, 1)
    assert (api.delete(f"{route}?reason=Signed up again").status_code, DoNotCall.objects.count()) == (204, 0)
    assert Removal.objects.values_list("phone", "by", "reason").get() == (
        "+919876543210", "API key Tests", "Signed up again"
    )  # fmt: skip


def test_a_key_reaches_neither_another_workspaces_list_nor_the_installs(api, outsider):
    theirs = outsider.api.post(LIST, {"phone": "+919876543210"}).json()["id"]
    installs = DoNotCall.objects.create(phone="+919876543210", source="staff").pk
    assert api.get(LIST).json()["results"] == []
    assert [api.delete(f"{LIST}{pk}/?reason=x").status_code for pk in (theirs, installs)] == [404, 404]
    assert api.post(LIST, {"phone": "+919876543210"}).status_code == 201
