"""Getting an upload's work done: in the request, a worker or a child process, and again after a crash."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from celery import shared_task
from django.apps import apps
from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from calls.uploads.base import Unreadable
from calls.uploads.upload import LEASES, Superseded, Upload
from flows.base.encryption import WrongKey
from flows.base.jobs import nudge, sweep
from flows.base.processes import launch

logger = logging.getLogger(__name__)

MOST_TRIES = 5
AT_ONCE = 2  # large files, in each process
KEPT = timedelta(days=30)
_room = threading.Semaphore(AT_ONCE)


def begin(upload: Upload) -> None:
    """A small file is done on return."""
    if upload.is_small:
        if upload.claim():
            run(upload)
        upload.refresh_from_db()
    else:
        nudge(take_up, upload._meta.label, str(upload.pk))


@shared_task
def take_up(label: str, pk: str) -> None:
    if not _room.acquire(blocking=False):
        return  # The sweep offers it again.
    # In a thread of its own, because a worker that is told to stop waits for its tasks.
    threading.Thread(target=_take_up, args=(label, pk), name="upload", daemon=True).start()


def _take_up(label: str, pk: str) -> None:
    try:
        upload = apps.get_model(label).objects.filter(pk=pk).first()
        if upload and upload.claim():
            (_run_in_child if settings.CALLPATH_EMBEDDED_WORKER else run)(upload)
    finally:
        connection.close()
        _room.release()


def _run_in_child(upload: Upload) -> None:
    """Here it would take the interpreter from live calls. The child ends when its input closes."""
    with (
        _renewing(upload),
        launch("django", "readupload", upload._meta.label, str(upload.pk), upload.owner) as child,
    ):
        child.wait()


def run(upload: Upload) -> None:
    """The caller has claimed it. After any other fault, the lease runs out and it is tried again."""
    try:
        _work(upload)
    except Superseded:
        upload.remove_own_files()


def _work(upload: Upload) -> None:
    with _renewing(upload):
        try:
            if upload.tries > MOST_TRIES:
                raise Unreadable("Reading this file stopped again and again. The server's log has the cause.")
            upload.work()
        except (Unreadable, WrongKey) as error:
            upload.fail(str(error))
        except OSError as error:
            upload.hold()  # The files of a discarded upload are meant to be gone.
            logger.exception("The upload %s can't be read.", upload.pk)
            upload.fail(f"The server couldn't use its copy of the file: {error.strerror}. Upload it again.")


@contextmanager
def _renewing(upload: Upload) -> Iterator[None]:
    """Opening a large workbook can take longer than a lease."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASES.length.total_seconds() / 4):
            with suppress(DatabaseError):
                upload.lease.renew()
            connection.close()

    threading.Thread(target=renew, name="upload-lease", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _kinds() -> list[type[Upload]]:
    return [model for model in apps.get_models() if issubclass(model, Upload)]


@sweep
def take_up_overdue() -> None:
    for kind in _kinds():
        for pk in kind._default_manager.filter(due_at__lte=timezone.now()).values_list("pk", flat=True):
            nudge(take_up, kind._meta.label, str(pk))


@sweep(every=3600)
def clear_old() -> None:
    now = timezone.now()
    for kind in _kinds():
        for upload in kind._default_manager.filter(has_files=True, due_at=None, created_at__lt=now - KEPT):
            upload.forget()
