"""What a carrier's callbacks and sockets may do to calls."""

import logging
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from calls.lifecycle.transitions import CallRefused, create_call
from calls.live import capacity, inbox
from calls.models import Call
from calls.phone import carrier_status
from calls.phone.caller_id import caller, user_of, written_in_full
from calls.phone.models import Leg
from flows.base.prepared import prepared
from flows.base.wiring import wired
from flows.engine.inputs import MachineAnswered
from flows.models.sealed import unseal
from integrations.telephony.base import Fate, PhoneCall, Progress, Report
from integrations.telephony.models import Carrier, Number

logger = logging.getLogger(__name__)


@prepared
def _by_id(carrier: UUID, call: UUID) -> QuerySet[Leg]:
    return Leg.as_carriers_see_them().filter(carrier=carrier, pk=call)


@prepared
def _by_reference(carrier: UUID, reference: str) -> QuerySet[Leg]:
    return Leg.as_carriers_see_them().filter(carrier=carrier, reference=reference)


class CarrierSwitchboard:
    def __init__(self, carrier: Carrier) -> None:
        self.carrier = carrier
        self.ringing: list[UUID] = []  # the calls that it was told are ringing
        self.no_room_for = ""

    def find(self, call_id: UUID | None, reference: str = "") -> PhoneCall | None:
        if not (call_id or reference):
            return None
        ours = self.carrier.pk
        leg = _by_id.first(ours, call_id) if call_id else _by_reference.first(ours, reference)
        return leg.for_carrier() if leg else None

    def incoming(self, reference: str, from_number: str, to_number: str) -> PhoneCall | None:
        if known := self.find(None, reference):
            return known
        try:
            self._take(reference, from_number, to_number)
        except CallRefused as refusal:
            logger.warning("A call to %s was turned away. %s", to_number, refusal)
        except IntegrityError:
            pass  # The same request came twice at once.
        return self.find(None, reference)

    @transaction.atomic
    def _take(self, reference: str, from_number: str, to_number: str) -> None:
        if why := capacity.refusal():
            self.no_room_for = reference
            raise CallRefused(why)
        number = self._number_dialled(user_of(to_number))
        fields: dict[str, Any] = {
            "direction": Call.Direction.INBOUND,
            "status": Call.Status.RINGING,
            "from_number": caller(from_number, beside=number.number)[:64],
            "to_number": number.number,
        }
        if not (call := wired("ring_back")(number, fields["from_number"], **fields)):
            if not (version := number.answering):
                raise CallRefused("The number has no agent with a published version.")
            call = create_call(version, Call.Channel.PHONE, data=unseal(number.data), **fields)
        now = timezone.now()
        Leg.objects.create(
            call=call,
            carrier=self.carrier,
            reference=reference,
            fate=Fate.DIALLED,
            progress=Progress.RINGING,
            progressed_at=now,
            check_at=now + carrier_status.ASK_EVERY,
        )

    def _number_dialled(self, dialled: str) -> Number:
        for number in self.carrier.numbers.filter(number__endswith=dialled[-6:]):
            if written_in_full(dialled, beside=number.number) == number.number:
                return number
        raise CallRefused(f"It isn't one of {self.carrier.name}'s numbers.")

    def report(self, call_id: UUID, report: Report) -> None:
        carrier_status.take_report(call_id, report)
        if report.progress == Progress.RINGING:
            self.ringing.append(call_id)

    def machine(self, call_id: UUID, *, ready: bool, fax: bool = False) -> None:
        inbox.put(call_id, MachineAnswered(ready=ready, guess=True, fax=fax))

    def transfer_ended(self, call_id: UUID, failure: str = "") -> None:
        Leg.objects.filter(carrier=self.carrier, pk=call_id, transfer_failure=None).update(
            transfer_failure=failure, handover=""
        )
