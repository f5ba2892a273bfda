from datetime import datetime, timedelta
from uuid import UUID, uuid4

import pytest
from django.db import IntegrityError, transaction
from django.forms import model_to_dict
from django.utils import timezone

from calls.lifecycle.transitions import create_call
from calls.models import Call, DoNotCall
from flows.base.prepared import insert_row, prepared, update_row
from tests.support.stepped_call import end, flow_of


@prepared
def calls_to(phone: str, since: datetime):
    return Call.objects.filter(to_number=phone, created_at__gt=since).select_related("version")


@prepared
def by_id(pk: UUID):
    return Call.objects.filter(pk=pk)


@pytest.fixture
def calls(make_agent):
    version = make_agent(flow_of(end())).published
    return [create_call(version, "phone", to_number=f"+1202555010{n}", data={"n": n}) for n in range(2)]


def test_each_use_has_its_own_arguments_and_fresh_rows(calls):
    first, second = calls
    before, after = first.created_at - timedelta(seconds=1), timezone.now()
    (found,) = calls_to(first.to_number, before)
    assert (found, found.data, found.created_at) == (first, {"n": 0}, first.created_at)
    assert found.version.document == first.version.document
    assert calls_to(second.to_number, before) == [second]
    assert calls_to(first.to_number, after) == calls_to("' OR ''='", before) == []

    Call.objects.update(to_number=first.to_number)
    assert set(calls_to(first.to_number, before)) == set(calls)
    assert by_id.get(str(second.pk)) == second
    with pytest.raises(Call.DoesNotExist):
        by_id.get(uuid4())


def test_an_update_changes_one_row_and_marks_it_only_if_clients_see_the_change(calls):
    first, second = calls
    update_row(Call, first.pk, owner="me")
    assert by_id.get(first.pk).updated_at == first.updated_at
    update_row(Call, str(first.pk), collected_fields={"a": 1}, state="secret")
    changed = Call.objects.get(pk=first.pk)
    assert (changed.collected_fields, changed.state) == ({"a": 1}, "secret")
    assert changed.updated_at > first.updated_at and by_id.get(second.pk).collected_fields == {}


def test_an_inserted_row_is_as_a_saved_one_and_a_repeat_can_be_skipped(calls, workspace):
    call = calls[0]
    stored = Call.objects.get(pk=call.pk)
    assert model_to_dict(stored) == model_to_dict(call) and stored.created_at == call.created_at
    call.outcome = "booked"
    call.save()
    assert Call.objects.get(pk=call.pk).outcome == "booked"

    first, again = (DoNotCall(workspace=workspace, phone="+12025550100", note=note) for note in ("'%s", "2"))
    assert insert_row(first, or_skip=True) and not insert_row(again, or_skip=True)
    assert DoNotCall.objects.values_list("pk", "note").get() == (first.pk, "'%s")
    with pytest.raises(IntegrityError), transaction.atomic():
        insert_row(again)
