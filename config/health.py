"""Whether calls can be taken: the database answers, and the default decision model is loaded."""

import logging
import threading
import time

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils.module_loading import import_string

from flows.models import Workspace

logger = logging.getLogger(__name__)
RETRY_SECONDS = 30
loaded = threading.Event()


def preload() -> None:
    if settings.CALLPATH_PRELOAD and not loaded.is_set():
        threading.Thread(target=_load, name="preload", daemon=True).start()


def _load() -> None:
    while not loaded.is_set():
        try:
            import_string(settings.CALLPATH_DECISION_LOADER)()
        except Exception as error:  # Whatever the cause, the admin stays up and the log names it.
            logger.error("The decision model didn't load; trying again in %s s. %s", RETRY_SECONDS, error)
            time.sleep(RETRY_SECONDS)
        else:
            loaded.set()


def healthz(request: HttpRequest) -> JsonResponse:
    try:
        Workspace.objects.exists()
    except Error:
        return JsonResponse({"status": "unavailable", "detail": "The database doesn't answer."}, status=503)
    if settings.CALLPATH_PRELOAD and not loaded.is_set():
        return JsonResponse({"status": "starting", "detail": "The decision model isn't loaded."}, status=503)
    return JsonResponse({"status": "ok"})
