"""S3-compatible storage that fails as a disk does, with an OSError, and soon."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage


@contextmanager
def _as_a_disk() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise OSError(errno.EIO, f"The bucket failed. {str(error).rstrip('.')}") from error


class Bucket(S3Storage):
    max_memory_size = 8 * 1024 * 1024
    client_config = Config(
        connect_timeout=5, read_timeout=30, retries={"max_attempts": 2, "mode": "standard"}
    )

    @_as_a_disk()
    def _open(self, name: str, mode: str = "rb") -> Any:
        opened = super()._open(name, mode)
        _ = opened.file  # It would be fetched on first use, outside this.
        return opened

    _save = _as_a_disk()(S3Storage._save)
    delete = _as_a_disk()(S3Storage.delete)
    exists = _as_a_disk()(S3Storage.exists)
    listdir = _as_a_disk()(S3Storage.listdir)
    size = _as_a_disk()(S3Storage.size)
