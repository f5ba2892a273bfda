"""Recordings and uploads, in a folder or a bucket alike, for code that needs a real path."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage


def is_local() -> bool:
    return isinstance(default_storage, FileSystemStorage)


@contextmanager
def to_read(name: str) -> Iterator[Path]:
    if is_local():
        yield Path(default_storage.path(name))
        return
    with tempfile.NamedTemporaryFile() as copy:
        with default_storage.open(name) as stored:
            shutil.copyfileobj(stored, copy)
        copy.flush()
        yield Path(copy.name)


@contextmanager
def to_write(name: str) -> Iterator[Path]:
    """What is at this path when the block ends is stored under the name."""
    if is_local():
        (path := Path(default_storage.path(name))).parent.mkdir(parents=True, exist_ok=True)
        yield path
        return
    with tempfile.NamedTemporaryFile() as draft:
        yield Path(draft.name)
        default_storage.save(name, File(draft))


def names_under(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        start = f"{folder}/" if folder else ""
        yield from (start + name for name in files if name != ".")
        for name in folders:
            yield from names_under(start + name)


def remove_if_empty(folder: str) -> None:
    if is_local():
        with suppress(OSError):
            Path(default_storage.path(folder)).rmdir()


def remove_folder(folder: str) -> None:
    if is_local():
        shutil.rmtree(default_storage.path(folder), ignore_errors=True)
    for name in list(names_under(folder)):
        default_storage.delete(name)
