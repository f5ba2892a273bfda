"""A recording is stored in parts as its call goes on, and they are joined when it has ended.

A part is encrypted, as the call's state is: a later step may show that it holds a secret. That is stored as a
`Silence`, with the masking of the transcript, and whoever joins the parts applies it.
"""

import asyncio
import io
import logging
import wave
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import uuid4

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from calls.live import database
from calls.models import Call, OpenRecording, Silence
from calls.voice.recording import Recording, RecordingPart
from flows.base import storage
from flows.base.encryption import WrongKey, cipher, decrypt_bytes
from flows.base.leases import Leases

logger = logging.getLogger(__name__)

FOLDER = "recording-parts"
EVERY = 5
LEASES = Leases(timedelta(minutes=5))
LEFT_TO_ITS_SERVER = timedelta(seconds=5)
AWAY = (OSError, *database.AWAY)

# Not the database's few threads, which a slow bucket would keep from every call.
_aside = database.Threads(8, "recordings")


class Keeper:
    """Stores one process's stretch of a call."""

    def __init__(self, call: Call, recording: Recording) -> None:
        self._call_id, self._recording, self._token = call.pk, recording, uuid4().hex
        self._stem = f"recordings/{call.created_at:%Y/%m}/{call.pk}"
        self._has_begun = False

    async def keep_up(self, open_since: Callable[[], float]) -> None:
        """`open_since` is the moment from which the caller's words may yet be masked."""
        while True:
            await asyncio.sleep(EVERY)
            if part := self._recording.next_part(open_since()):
                try:
                    await _aside(self._write, part)
                except AWAY as error:
                    logger.warning("The recording of call %s waits in memory: %s", self._call_id, error)
                    self._recording.take_back(part)

    async def finish(self) -> None:
        if self._recording.has_begun:
            await asyncio.shield(_aside(self._finish))

    def _finish(self) -> None:
        recording = self._recording
        Silence.objects.bulk_create(
            Silence(call_id=self._call_id, start=start, end=end) for start, end in recording.take_silences()
        )
        if Call.objects.filter(pk=self._call_id, status=Call.Status.ENDED).exists():
            self._open()
            with suppress(*AWAY):
                if join(self._call_id, recording.whole(), self._token):
                    return recording.forget()
        if part := recording.next_part():
            self._write(part)
        recording.forget()

    def _open(self) -> None:
        OpenRecording.objects.get_or_create(call_id=self._call_id, defaults={"stem": self._stem})

    def _write(self, part: RecordingPart) -> None:
        if not self._has_begun:
            self._open()
            self._has_begun = True
        name = f"{FOLDER}/{self._call_id}/{part.start:010}-{self._token}"
        default_storage.save(name, ContentFile(cipher().encrypt(part.wav())))
        self._open()  # Another process may have ended the call, and joined what there was.


def abandoned() -> list[Any]:
    """The ids of calls that have ended, or gone, and whose parts nobody is joining."""
    lately = Q(ended_at=None) | Q(ended_at__gt=timezone.now() - LEFT_TO_ITS_SERVER)
    in_hand = Call.objects.filter(lately, pk=OuterRef("pk"))
    return list(OpenRecording.objects.filter(LEASES.free(), ~Exists(in_hand)).values_list("pk", flat=True))


def join(call_id: Any, own: RecordingPart | None = None, token: str = "") -> bool:
    """`own` stands for the parts with this token. False when another process is at it."""
    if not (lease := LEASES.claim(OpenRecording.objects.filter(pk=call_id))):
        return False
    try:
        if not (row := lease.rows.first()):
            return False
        names = sorted(storage.names_under(f"{FOLDER}/{call_id}"))
        calls = Call.objects.filter(pk=call_id, erased=None)
        if (before := calls.values_list("recording", flat=True).first()) is not None:
            others = [name for name in names if not (token and token in name)]
            if whole := _joined(call_id, list(_read(before, others)), own):
                # The other of two names, so that one file is always whole, and neither is ever lost track of.
                name = next(name for name in _names(row) if name != before)
                default_storage.delete(name)
                calls.update(recording=default_storage.save(name, ContentFile(whole.wav())))
                if before:
                    default_storage.delete(before)
        _close(row, names)
    finally:
        lease.release()
    return True


def discard(call_ids: Iterable[Any]) -> None:
    """`call_ids` may be a query."""
    for row in OpenRecording.objects.filter(call_id__in=call_ids):
        _close(row, list(storage.names_under(f"{FOLDER}/{row.pk}")))


def _names(row: OpenRecording) -> tuple[str, str]:
    return f"{row.stem}.wav", f"{row.stem}-2.wav"


def _close(row: OpenRecording, parts: list[str]) -> None:
    in_use = Call.objects.filter(pk=row.pk).values_list("recording", flat=True).first()
    for name in [*parts, *(name for name in _names(row) if name != in_use)]:
        default_storage.delete(name)
    OpenRecording.objects.filter(pk=row.pk).delete()
    if any(storage.names_under(folder := f"{FOLDER}/{row.pk}")):  # One came meanwhile.
        OpenRecording.objects.get_or_create(call_id=row.pk, defaults={"stem": row.stem})
    else:
        storage.remove_if_empty(folder)


def _read(joined_before: str, names: list[str]) -> Iterator[RecordingPart]:
    for name in filter(None, [joined_before, *names]):
        # A server that dies as it writes leaves half a file.
        with suppress(FileNotFoundError, WrongKey), default_storage.open(name) as file:
            is_part = name != joined_before
            data = decrypt_bytes(file.read()) if is_part else file.read()
            start = int(name.rpartition("/")[2].partition("-")[0]) if is_part else 0
            with wave.open(io.BytesIO(data)) as reader:
                frames = np.frombuffer(reader.readframes(reader.getnframes()), "<i2").reshape(-1, 2)
                yield RecordingPart(start, frames, reader.getframerate())


def _joined(call_id: Any, stored: list[RecordingPart], own: RecordingPart | None) -> RecordingPart | None:
    if not (parts := [*stored, own] if own else stored):
        return None
    rate = parts[-1].rate
    frames = np.zeros((max(part.end for part in parts), 2), "<i2")

    def lay(part: RecordingPart) -> None:
        # A server that hasn't noticed losing the call records silence over its successor's sound.
        np.copyto(frames[part.start : part.end], part.frames, where=part.frames != 0)

    for part in stored:
        lay(part)
    for start, end in Silence.objects.filter(call=call_id).values_list("start", "end") if stored else ():
        frames[round(start * rate) : round(end * rate), 0] = 0
    if own:
        lay(own)
    return RecordingPart(0, frames, rate)
