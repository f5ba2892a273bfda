"""Work that once made a query for each row. benchmarks.scaling finds more of the kind."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from calls.models import DoNotCall
from calls.review import replays
from calls.understanding.providers import Providers
from flows.models import Workspace
from integrations.models import Provider
from integrations.webhooks import events, models


def queries(work):
    with CaptureQueriesContext(connection) as made:
        work()
    return [one["sql"] for one in made]


def test_a_call_reads_every_provider_at_once_and_survives_a_lost_key(workspace, settings):
    for name, key in (("lost", "first"), ("kept", "second"), ("keyless", "second")):
        settings.CALLPATH_ENCRYPTION_KEY = key
        Provider.objects.create(workspace=workspace, name=name, api_key="" if name == "keyless" else "sesame")
    assert len(queries(lambda: Providers.of(workspace))) == 1
    keys = {name: llm.server.key for name, llm in Providers.of(workspace).added.items()}
    assert keys == {"lost": "", "kept": "sesame", "keyless": ""}


def test_a_draft_that_is_frozen_already_isnt_read_again(make_agent):
    agent = make_agent()
    first = agent.snapshot()
    assert not [sql for sql in queries(agent.snapshot) if "flows_step" in sql]
    type(agent).objects.get().save_flow(agent.document() | {"welcome": "Hi."})
    assert agent.snapshot() != first and agent.snapshot().document["welcome"] == "Hi."


@pytest.mark.parametrize("page", ["/admin/flows/agent/", "/admin/flows/agent/{}/replays/"])
def test_a_list_takes_no_query_for_a_row(staff, make_agent, page):
    agent, counts = make_agent(), []
    agent.save_flow(agent.document() | {"welcome": "Hi."})
    for _ in range(3):
        make_agent(), replays.start(agent)
        made = queries(lambda: staff.get(page.format(agent.pk)))
        counts.append(sum("flows_agent" in sql or "flows_version" in sql for sql in made))
    assert counts[1] == counts[2]


def test_typed_numbers_are_barred_at_once(staff, workspace):
    DoNotCall.objects.create(workspace=workspace, phone="+12025550100", source="call")
    numbers = "\n".join(f"+120255501{n:02}" for n in [*range(60), 1])
    form = {"numbers": numbers, "workspace_id": workspace.pk}
    assert len(queries(lambda: staff.post("/admin/calls/donotcall/add/", form))) < 30
    assert "Added 59 numbers. 1 had been barred before." in staff.get("/admin/calls/donotcall/").text
    assert DoNotCall.objects.get(phone="+12025550100").source == "call"


@pytest.mark.parametrize("way", ["api", "page", "action"])
def test_a_webhooks_deliveries_go_in_short_transactions(transactional_db, api, staff, monkeypatch, way):
    monkeypatch.setattr(models, "DELETED_AT_ONCE", 2)
    webhook = models.Webhook.objects.create(
        workspace=Workspace.default(), url="https://hooks.example.invalid/"
    )
    for _ in range(6):
        events.send_test(webhook)
    chosen = {"action": "delete_selected", "_selected_action": webhook.pk, "post": "yes"}
    made = queries(
        {
            "api": lambda: api.delete(f"/api/v1/webhooks/{webhook.pk}/"),
            "page": lambda: staff.post(f"/admin/webhooks/webhook/{webhook.pk}/delete/", {"post": "yes"}),
            "action": lambda: staff.post("/admin/webhooks/webhook/", chosen),
        }[way]
    )
    assert not models.Webhook.objects.exists() and not models.Delivery.objects.exists()
    transactions = "\n".join(made).split("COMMIT")
    assert sum('DELETE FROM "webhooks_delivery"' in each for each in transactions) == 3


@pytest.mark.sqlite
def test_a_deletion_finds_what_refers_to_its_row_by_an_index(db):
    """Or it would read a whole table for each row that goes."""
    unindexed = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            for column in connection.introspection.get_relations(cursor, table):
                cursor.execute(f'EXPLAIN QUERY PLAN SELECT 1 FROM "{table}" WHERE "{column}" = 1')
                unindexed += [f"{table}.{column}" for *_, step in cursor.fetchall() if "SEARCH" not in step]
    assert unindexed == []
