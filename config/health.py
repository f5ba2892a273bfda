"""/healthz says whether this server can take calls, and /readyz whether the whole install works."""

import logging
import os
import tempfile
import threading
import time

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.cache import cache, caches
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import Error, transaction
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from redis import RedisError

from calls.live import capacity
from calls.understanding.mind import warm_up
from config.runtime import memory
from flows.base import storage
from flows.models import Workspace

logger = logging.getLogger(__name__)
RETRY_SECONDS = 30
NO_WORKERS = "No sweep has run lately. Check that a worker and the beat are running."
TRIAL_BYTES = 32 * 1024  # more than a page that is already half used could take
TRIALS_HOLD = 300  # seconds, for a scrape
loaded = threading.Event()


def preload() -> None:
    if settings.CALLPATH_PRELOAD and not loaded.is_set():
        threading.Thread(target=_load, name="preload", daemon=True).start()


def _load() -> None:
    while not loaded.is_set():
        try:
            warm_up()
        except Exception as error:  # Whatever the cause, the admin stays up and the log names it.
            logger.error("The decision model didn't load; trying again in %s s. %s", RETRY_SECONDS, error)
            time.sleep(RETRY_SECONDS)
        else:
            memory.settle()
            loaded.set()


def healthz(request: HttpRequest) -> JsonResponse:
    for status, check in (("stopping", _server), ("unavailable", _database), ("starting", _model)):
        if fault := check():
            return JsonResponse({"status": status, "detail": fault}, status=503)
    return JsonResponse({"status": "ok"})


def readyz(request: HttpRequest) -> JsonResponse:
    found = faults()
    ready = not any(found.values())
    checks = {name: fault or "ok" for name, fault in found.items()}
    return JsonResponse(
        {"status": "ok" if ready else "unavailable", "checks": checks}, status=200 if ready else 503
    )


def faults(*, trusts_trials: bool = False) -> dict[str, str]:
    """What is wrong with each part, which is empty for one that works."""
    found = {"server": _server(), "database": _database(), "disk": "", "model": _model()}
    if not (trusts_trials and cache.get("trials.passed")):
        found |= {"database": found["database"] or _writing(), "disk": _disk()}
        cache.set("trials.passed", not (found["database"] or found["disk"]), TRIALS_HOLD)
    if settings.REDIS_URL:
        found["redis"] = ""
    try:
        found["workers"] = "" if caches["pulse"].get("workers") else NO_WORKERS
    except RedisError:
        found |= {"redis": "Redis doesn't answer.", "workers": "They can't be reached without Redis."}
    return found


def _server() -> str:
    return "This server is stopping." if capacity.stopping else ""


def _database() -> str:
    try:
        Workspace.objects.exists()
    except Error:
        return "The database doesn't answer."
    return ""


def _writing() -> str:
    """A database that is full, or a read-only copy, still answers."""
    try:
        with transaction.atomic():
            filler = os.urandom(TRIAL_BYTES // 2).hex()
            Session.objects.create(pk=filler[:40], session_data=filler, expire_date=timezone.now()).delete()
    except Error as error:
        logger.warning("The database can't be written to: %s", error)
        return "The database can't be written to. Check that its disk has room."
    return ""


def _disk() -> str:
    folder = settings.MEDIA_ROOT if os.path.isdir(settings.MEDIA_ROOT) else settings.CALLPATH_HOME
    try:
        if not storage.is_local():
            default_storage.delete(default_storage.save(f"trial-{os.urandom(8).hex()}", ContentFile(b"ok")))
        os.makedirs(folder, 0o700, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(os.urandom(TRIAL_BYTES))
    except OSError as error:
        return f"Recordings and uploads can't be stored: {error.strerror}."
    return ""


def _model() -> str:
    return "The decision model isn't loaded." if settings.CALLPATH_PRELOAD and not loaded.is_set() else ""
