"""An uploaded file may hold private values, so it waits encrypted: a line for each megabyte."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage

from flows.base import storage
from flows.base.encryption import cipher, decrypt_bytes


def name_of(upload_id: UUID) -> str:
    return f"uploads/{upload_id.hex}/encrypted"


def store(upload_id: UUID, file: "File[bytes]") -> None:
    file.seek(0)
    key = cipher()
    with storage.to_write(name_of(upload_id)) as path, path.open("wb") as stored:
        stored.writelines(key.encrypt(block) + b"\n" for block in iter(lambda: file.read(1024**2), b""))


@contextmanager
def in_clear(upload_id: UUID) -> Iterator[Path]:
    """Readers need a real file. It is outside the storage, so no backup takes it."""
    remove_copies(upload_id)
    with tempfile.TemporaryDirectory(prefix=f"callpath-{upload_id.hex}-") as folder:
        with (
            default_storage.open(name_of(upload_id)) as stored,
            (path := Path(folder, "file")).open("wb") as copy,
        ):
            copy.writelines(map(decrypt_bytes, iter(stored.readline, b"")))
        yield path


def remove_copies(upload_id: UUID) -> None:
    """Those of a reader that was killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"callpath-{upload_id.hex}-*"):
        shutil.rmtree(folder, ignore_errors=True)
