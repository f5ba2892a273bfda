"""Erasing one person. What is to go is stored first, and then goes in short transactions.

So live calls never wait long to write, and an erasure that is cut short is finished from its own row.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Replace

from calls.campaigns import control
from calls.campaigns.imports import erasure as uploads
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Campaign, Contact
from calls.do_not_call.models import Removal
from calls.lifecycle import people
from calls.lifecycle.chunks import in_parts, taking_turns, update_each
from calls.lifecycle.people import Person, WhoIsIt
from calls.models import Call, DoNotCall
from calls.records import kept_answers, personal_data
from calls.records.models import Erasure
from calls.review.models import Example
from flows.web.api.errors import Conflict
from integrations.webhooks.models import Event


class StillOnACall(Conflict):
    default_detail = (
        "They have a call under way, so nothing was erased. End it or let it finish, and try again."
    )


@dataclass
class ToErase:
    """What an erasure would take, and the calls that it would leave though they may be theirs."""

    workspace_id: int
    phone: str
    calls: set[Any]
    contacts: set[int]
    left: set[Any]

    @classmethod
    def of(
        cls, workspace_id: int, phone: str = "", external_id: str = "", call: Call | None = None
    ) -> "ToErase":
        if call and (phone or external_id):
            raise WhoIsIt("Give a call alone, or the person's number or external id without it.")
        if call:
            theirs = Person.on(call)
            return cls(workspace_id, "", {call.pk}, set(), (theirs.calls | theirs.unsure) - {call.pk})
        if not (phone or external_id):
            raise WhoIsIt("Give a phone number, an external id or a call.")
        person = Person.find(workspace_id, phone, external_id)
        return cls(workspace_id, person.phone, person.calls, person.contacts, person.unsure)

    @property
    def plan(self) -> dict[str, Any]:
        return {"phone": self.phone, "calls": sorted(map(str, self.calls)), "contacts": sorted(self.contacts)}

    @property
    def digest(self) -> str:
        """A preview carries this, so that its button erases what it showed and nothing else."""
        return hashlib.sha256(json.dumps([self.workspace_id, self.plan]).encode()).hexdigest()

    def examples(self) -> int:
        fresh = Example.objects.filter(erased_at=None)
        return sum(fresh.filter(call__in=some).count() for some in in_parts(self.calls))

    def open_calls(self) -> list[Any]:
        return [pk for some in in_parts(self.calls) for pk in _open(pk__in=some).values_list("pk", flat=True)]

    def erase(self, reference: str = "") -> Erasure:
        erasure = self._begin(reference)
        # An earlier one too: it may be this person's, and have taken the number that leads to the rest.
        for one in unfinished().filter(workspace=self.workspace_id):
            finish(one)
        return erasure

    def _begin(self, reference: str) -> Erasure:
        if self.open_calls():
            raise StillOnACall
        campaigns = Campaign.objects.filter(
            pk__in=Contact.objects.filter(pk__in=self.contacts).values("campaign")
        )
        reading = _being_read().filter(campaign__workspace=self.workspace_id)
        erasure = Erasure(
            workspace_id=self.workspace_id,
            reference=reference,
            calls=len(self.calls),
            contacts=len(self.contacts),
            plan=json.dumps(self.plan | {"batches": list(reading.values_list("batch", flat=True))}),
        )
        with transaction.atomic():
            # The dialer takes the same locks, so it can't start a call to them before they are barred.
            list(campaigns.select_for_update(no_key=True).order_by("pk").values_list("pk"))
            if _open(contact_id__in=self.contacts).exists():
                raise StillOnACall
            if self.contacts:
                _bar(self.workspace_id, self.phone)
            erasure.save()
        return erasure


def _open(**which: Any) -> QuerySet[Call]:
    return Call.objects.filter(**which).exclude(status=Call.Status.ENDED)


def _being_read() -> QuerySet[ContactImport]:
    return ContactImport.objects.exclude(due_at=None)


def _bar(workspace_id: int, phone: str) -> None:
    """Their contacts were the record of having rung them. Without it, a new list would ring them afresh."""
    DoNotCall.bar(workspace_id, [phone], DoNotCall.Source.STAFF)


def unfinished() -> QuerySet[Erasure]:
    return Erasure.objects.exclude(plan="").order_by("-pk")


def finish(erasure: Erasure) -> bool:
    """Each step is safe to take twice. False when there is more to do, or someone else was quicker."""
    workspace_id, plan = erasure.workspace_id, json.loads(erasure.plan)
    phone, row = plan["phone"], unfinished().filter(pk=erasure.pk)
    if "calls" in plan:
        _erase_found(workspace_id, phone, plan.pop("calls"), plan.pop("contacts"))
    if phone and plan["batches"] and not _erase_late_rows(workspace_id, phone, plan["batches"]):
        row.update(plan=json.dumps(plan))
        return False
    return bool(row.update(plan=""))


def _erase_found(workspace_id: int, phone: str, calls: list[str], contacts: list[int]) -> None:
    if phone:
        _forget_number(workspace_id, phone)
    else:
        for some in in_parts(calls):
            for call in Call.objects.filter(pk__in=some):
                _forget_copies(call)
    for pk in contacts:
        with taking_turns():
            _erase_contact(workspace_id, pk)
    personal_data.erase_calls(workspace_id, calls)
    kept_answers.forget(workspace_id, calls, phone)


def _erase_late_rows(workspace_id: int, phone: str, batches: list[int]) -> bool:
    """From the files that were being read when the erasure began. False while it has to wait for one."""
    is_over = not _being_read().filter(batch__in=batches).exists()
    uploads.forget(workspace_id, phone)
    late = Contact.objects.filter(batch__in=batches, phone=phone)
    for pk in list(late.values_list("pk", flat=True)):
        _bar(workspace_id, phone)
        _erase_contact(workspace_id, pk)
    return is_over and not late.exists()


def _forget_number(workspace_id: int, phone: str) -> None:
    for model in (DoNotCall, Removal):
        update_each(model._default_manager.filter(workspace=workspace_id, phone=phone), note="")
    uploads.forget(workspace_id, phone)
    # A campaign that pauses itself quotes the carrier, who quotes the number.
    digits = phone.lstrip("+")
    paused = Campaign.objects.filter(workspace=workspace_id)
    told = Event.objects.filter(workspace=workspace_id, type="campaign.paused")
    for rows, column in ((paused, "pause_reason"), (told, "body")):
        without = Replace(column, Value(digits), Value("(erased)"), output_field=TextField())
        update_each(rows.filter(**{f"{column}__contains": digits}), **{column: without})
    for pk, countries in list(paused.values_list("pk", "barred_countries")):
        if digits in (words := json.dumps(countries)):
            as_read = paused.filter(pk=pk, barred_countries=countries)
            as_read.update(barred_countries=json.loads(words.replace(digits, "(erased)")))


def _forget_copies(call: Call) -> None:
    """When a call goes and its person stays: what their other rows took from it."""
    if call.opted_out:
        during = (call.created_at, call.ended_at)
        removals = Removal.objects.filter(workspace=call.workspace_id, source="call", added_at__range=during)
        update_each(removals.filter(phone=people.number_of(call)), note="")
    if call.contact_id:
        later = Call.objects.filter(contact_id=call.contact_id, created_at__gt=call.created_at)
        contacts = Contact.objects.filter(pk=call.contact_id)
        # A ring-back that came to nothing has left this call's results in place.
        if not later.filter(Q(direction=Call.Direction.OUTBOUND) | Q(outcome__in=contacts.values("outcome"))):
            personal_data.erase_results(call.workspace_id, list(contacts))


@transaction.atomic
def _erase_contact(workspace_id: int, pk: int) -> None:
    row = Contact.objects.filter(pk=pk)
    campaign = Campaign.objects.select_for_update(no_key=True).filter(pk__in=row.values("campaign")).first()
    if not (campaign and (contact := row.first())) or _open(contact_id=pk).exists():
        return
    # An import that waits to be confirmed still has its whole file.
    for upload in ContactImport.objects.filter(
        batch__in=[contact.batch_id], status=ContactImport.Status.PREVIEW
    ):
        upload.discard()
        transaction.on_commit(upload.forget)
    personal_data.erase_contact_data(workspace_id, [contact])
    row.update(phone="", external_id="")
    if contact.status != Contact.Status.FINISHED:
        control.finish(campaign, row, Contact.Reason.DO_NOT_CALL)
