from django.utils import timezone

from calls.phone import settling
from calls.phone.models import Leg
from calls.phone.placing import send_call
from integrations.jobs import nudge, sweep
from integrations.telephony.base import Fate

BATCH = 200


@sweep
def sweep_legs() -> None:
    """Finds the calls whose sender died, or whose carrier has been silent."""
    now = timezone.now()
    for leg in Leg.objects.filter(check_at__lte=now).select_related("call").order_by("check_at")[:BATCH]:
        if not Leg.objects.filter(pk=leg.pk, check_at=leg.check_at).update(check_at=now + settling.ASK_EVERY):
            continue
        # A campaign's unsent call goes back to its dialer, which knows whether it is still wanted.
        wanted = not leg.call.campaign_id and now - leg.call.created_at < settling.STALE
        nudge(send_call if leg.fate == Fate.WAITING and wanted else settling.settle_call, str(leg.pk))
