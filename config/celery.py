import gc
import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("callpath")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Celery's current app is per thread, and views run in many.
app.set_default()


@signals.worker_ready.connect
def _settle(**_: Any) -> None:
    gc.freeze()  # What has loaded by now stays, so no search for garbage need look at it.
