from django.utils import timezone

from flows.models import IdempotentRequest
from integrations.jobs import sweep


@sweep(every=60)
def forget_old_requests() -> None:
    IdempotentRequest.objects.filter(created_at__lt=timezone.now() - IdempotentRequest.KEPT_FOR).delete()
