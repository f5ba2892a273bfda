from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.views.decorators.csrf import csrf_exempt

from calls.live.database import Threads
from calls.phone import welcome
from calls.phone.switchboard import CarrierSwitchboard
from flows.base.prepared import prepared
from integrations.telephony.models import Carrier

# Their own, for a call's end may wait on its campaign's lock, and a live call's queries must not.
_in_a_thread = Threads(24, "carrier")


@prepared
def _carrier(pk: UUID) -> QuerySet[Carrier]:
    return Carrier.objects.filter(pk=pk).order_by()


@csrf_exempt
async def callback(
    request: HttpRequest, carrier_id: UUID, event: str, call_id: UUID | None = None
) -> HttpResponse:
    """A carrier's request. Its driver checks who sent it."""

    def answer() -> tuple[HttpResponse, list[UUID]]:
        if not (carrier := _carrier.first(carrier_id)):
            return HttpResponseNotFound(), []
        board = CarrierSwitchboard(carrier)
        return carrier.driver.callback(request, event, call_id, board), board.ringing

    response, ringing = await _in_a_thread(answer)
    welcome.prepare(ringing)
    response["Content-Length"], response["X-Content-Type-Options"] = len(response.content), "nosniff"
    return response
