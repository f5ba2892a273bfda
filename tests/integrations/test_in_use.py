import pytest
from django.urls import reverse

from calls.lifecycle.transitions import create_call
from flows.models import WorkspaceValue
from integrations.knowledge.models import KnowledgeBase
from integrations.models import Credential, Provider
from integrations.telephony.models import Carrier, Number
from tests.flows.spec.build import TOOL, flow, step

USES = flow(step("reply", knowledge=["shop"]), name="Orders", tools=[TOOL | {"credential": "Shop"}])


@pytest.fixture(params=["credentials", "knowledge"])
def row(request, workspace):
    if request.param == "knowledge":
        made = KnowledgeBase.objects.create(workspace=workspace, name="Shop")
    else:
        made = Credential.objects.create(
            workspace=workspace, name="Shop", secret="s3cret", hosts="shop.example"
        )
    made.url = f"/api/v1/{request.param}/{made.pk}/"
    return made


def page(row, view, *args):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{view}", args=args)


def names(row):
    return list(type(row).objects.values_list("name", flat=True))


def test_the_api_names_the_agents_and_keeps_what_they_use(api, row, make_agent):
    make_agent(USES)
    make_agent(flow(step("part", part="p"), name="Holder", parts={"p": USES}))
    make_agent(USES | {"name": "Draft"}, publish=False)

    renamed, deleted = api.patch(row.url, {"name": "Store"}), api.delete(row.url)

    assert (renamed.status_code, deleted.status_code, names(row)) == (400, 409, ["Shop"])
    assert "used by “Holder” and “Orders”." in renamed.data["name"][0]
    assert "used by “Holder” and “Orders”." in deleted.data["detail"]
    assert api.patch(row.url, {"name": "Shop"}).status_code == 200


def test_the_admin_names_the_agents_and_keeps_what_they_use(staff, row, make_agent):
    make_agent(USES)
    form = {"name": "Store", "kind": "bearer", "hosts": "shop.example"}
    together = {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}

    assert "“Orders”" in staff.get(page(row, "change", row.pk)).text
    assert "be renamed while it is used by “Orders”" in staff.post(page(row, "change", row.pk), form).text
    assert "The agent “Orders”" in staff.post(page(row, "delete", row.pk), {"post": "yes"}).text
    assert "The agent “Orders”" in staff.post(page(row, "changelist"), together).text
    assert names(row) == ["Shop"]


def test_it_is_free_once_no_version_in_use_names_it(api, row, make_agent, outsider):
    agent = make_agent(USES)
    make_agent(USES, workspace=outsider.workspace)
    call = create_call(agent.published, "chat")
    agent.save_flow(flow(name="Orders"))
    agent.publish()

    assert "“Orders” (version 1, " in api.delete(row.url).data["detail"]
    type(call).objects.update(status="ended")
    assert api.patch(row.url, {"name": "Store"}).status_code == 200
    assert api.delete(row.url).status_code == 204


def test_a_version_that_a_number_is_pinned_to_is_in_use(api, row, make_agent, workspace):
    agent = make_agent(USES)
    carrier = Carrier.objects.create(workspace=workspace, name="Dry", kind="rehearsal")
    Number.objects.create(workspace=workspace, carrier=carrier, number="+12025550100", agent=agent, version=1)
    agent.save_flow(flow(name="Orders"))
    agent.publish()

    assert "“Orders” (version 1, " in api.delete(row.url).data["detail"]
    Number.objects.update(version=2)
    assert api.delete(row.url).status_code == 204


@pytest.mark.parametrize(
    ("model", "uses"),
    [
        (WorkspaceValue, flow(welcome="This is {workspace.acme}.")),
        (Provider, flow(models={"listen": {"provider": "acme"}})),
        (Provider, flow(models={"voices": {"en": {"fallback": ["acme"]}}})),
        (Provider, flow(after_call={"model": {"provider": "acme"}})),
        (Provider, flow(step("reply", model={"fallback": ["acme"]}))),
    ],
)
def test_a_provider_or_a_value_stays_while_a_flow_names_it(staff, workspace, make_agent, model, uses):
    used, spare = (model.objects.create(workspace=workspace, name=name) for name in ("acme", "spare"))
    make_agent(uses | {"name": "Orders"})
    form = {"name": "other", "value": "x", "base_url": "https://llm.example/v1", "model": "m"}

    assert "be renamed while it is used by “Orders”" in staff.post(page(used, "change", used.pk), form).text
    for row in (used, spare):
        staff.post(page(row, "delete", row.pk), {"post": "yes"})
    assert names(used) == ["acme"]
