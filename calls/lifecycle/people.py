"""Who a call is with. Opt-outs, search and erasure all ask here, so they can't disagree.

A person is a phone number. A call with no number is theirs when it has their external id, and that id
belongs to no other number: ids are the clients' own, and two lists may each have a row "1".
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Q

from calls.lifecycle.chunks import in_parts
from calls.models import Call
from flows.base.wiring import wired
from integrations.telephony.models import Number

INBOUND, OUTBOUND = Call.Direction.INBOUND, Call.Direction.OUTBOUND
SIDES = ("direction", "from_number", "to_number")


class WhoIsIt(ValueError):
    """What was given doesn't name one person. The message says what would."""


def direction_of(workspace_id: int, from_number: str, to_number: str, given: str = "") -> str:
    """Which way a chat or a browser call goes, and so which of its numbers is the person's."""
    numbers = Number.objects.filter(workspace=workspace_id, number__in={from_number, to_number} - {""})
    own = set(numbers.values_list("number", flat=True))
    if (from_number in own) != (to_number in own):
        found, key = (OUTBOUND, "from") if from_number in own else (INBOUND, "to")
        if given and given != found:
            raise WhoIsIt(f"`{key}` is one of your numbers, so the `direction` is {found}, not {given}.")
        return found
    if from_number and to_number and not given:
        raise WhoIsIt(
            f"{'Both `from` and `to` are' if own else 'Neither `from` nor `to` is'} among your numbers, so "
            'give `direction`: "inbound" if the person is `from`, or "outbound" if they are `to`.'
        )
    return given or (OUTBOUND if to_number else INBOUND)


def number_of(call: Call) -> str:
    """The person's number: the call's own, or else the one that its external id belongs to."""
    if call.person or not call.external_id:
        return call.person
    numbers = _numbers_by_id(call.workspace_id, [call.external_id])[call.external_id]
    return numbers.pop() if len(numbers) == 1 else ""


@dataclass
class Person:
    """What one workspace holds of someone."""

    workspace_id: int
    phone: str = ""
    calls: set[UUID] = field(default_factory=set)
    contacts: set[int] = field(default_factory=set)
    # Calls with no number, and with an id that another number has too.
    unsure: set[UUID] = field(default_factory=set)

    @classmethod
    def find(cls, workspace_id: int, phone: str = "", external_id: str = "") -> "Person":
        ids = {external_id} - {""}
        numbers = {phone, *_numbers_by_id(workspace_id, ids)[external_id]} - {""}
        if len(numbers) > 1:
            endings = ", ".join(sorted(f"…{number[-4:]}" for number in numbers)[:5])
            cause = "That number and that external id name" if phone else "That external id names"
            raise WhoIsIt(
                f"{cause} {len(numbers)} numbers ({endings}), which may be different people's. "
                "Give the person's phone number alone."
            )
        person = cls(workspace_id, next(iter(numbers), ""))
        if person.phone:
            ids |= person._add_by_number()
        person._add_by_ids(ids - {""})
        return person

    @classmethod
    def on(cls, call: Call) -> "Person":
        """Whoever the call is with, as far as that is known."""
        phone = number_of(call)
        try:
            return cls.find(call.workspace_id, phone, "" if phone else call.external_id)
        except WhoIsIt:
            return cls(call.workspace_id)

    def _add_by_number(self) -> set[str]:
        """Returns the external ids that came with it."""
        # By direction, or the workspace's own number would match every call that it made.
        theirs = Q(direction=OUTBOUND, to_number=self.phone) | Q(direction=INBOUND, from_number=self.phone)
        calls = dict(
            Call.objects.filter(theirs, workspace=self.workspace_id).values_list("pk", "external_id")
        )
        listed = wired("contacts")(self.workspace_id).filter(phone=self.phone)
        contacts = dict(listed.values_list("pk", "external_id"))
        self.calls, self.contacts = set(calls), set(contacts)
        return {*calls.values(), *contacts.values()}

    def _add_by_ids(self, ids: Collection[str]) -> None:
        numbers = _numbers_by_id(self.workspace_id, ids)
        for call in _calls_with(self.workspace_id, ids):
            if not call.person:
                (self.unsure if numbers[call.external_id] - {self.phone} else self.calls).add(call.pk)


def _numbers_by_id(workspace_id: int, ids: Collection[str]) -> defaultdict[str, set[str]]:
    named = [(call.external_id, call.person) for call in _calls_with(workspace_id, ids)]
    for some in in_parts(ids):
        contacts = wired("contacts")(workspace_id).filter(external_id__in=some)
        named += contacts.values_list("external_id", "phone")
    numbers = defaultdict(set)
    for external_id, number in named:
        if number:
            numbers[external_id].add(number)
    return numbers


def _calls_with(workspace_id: int, ids: Collection[str]) -> list[Call]:
    # The workspace is checked here, or SQLite would walk all of its calls and pass over the ids' index.
    calls = Call.objects.only("workspace", "external_id", *SIDES)
    found = (call for some in in_parts(ids) for call in calls.filter(external_id__in=some))
    return [call for call in found if call.workspace_id == workspace_id]
