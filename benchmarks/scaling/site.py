"""One size of install, as the cases see it."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.test import Client

from benchmarks import contacts
from benchmarks.pages.install import clients, filled
from benchmarks.scaling import inputs, stored
from calls.models import Call
from integrations.models import Provider
from integrations.webhooks.models import Webhook
from tests.support.http_server import Server

FILE_ROWS = 2000  # at scale 1


class Site(ExitStack):
    def __init__(self, home: Path, scale: int) -> None:
        super().__init__()
        self.scale, self.steps = scale, stored.STEPS * scale
        self.rows = filled(home, lambda rows: stored.fill(rows, scale))
        self.clients = clients(self.rows["workspace"]) | {"nobody": Client(headers={"Host": "localhost"})}
        self.key = self.clients["admin"].defaults["HTTP_AUTHORIZATION"].split()[1]
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        # The one address that anything here is sent to.
        self.elsewhere = self.enter_context(Server(lambda asked: asked.reply(200, b"{}"))).url
        Provider.objects.update(base_url=self.elsewhere)
        Webhook.objects.update(url=self.elsewhere)
        shutil.copytree(settings.MEDIA_ROOT, self.folder / "media")

    def flow(self, **changes: str) -> inputs.Document:
        return inputs.flow(self.steps, **changes)

    def chat(self, turns: int = 1, **about: Any) -> Call:
        return stored.chat(self.rows["agent"], turns, **about)

    @cached_property
    def long_chat(self) -> Call:
        return self.chat(stored.TURNS * self.scale, purpose="playground")

    def file(self, name: str, content: Any) -> Path:
        (path := self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def contact_file(self, kind: str) -> Path:
        if not (path := self.folder / f"contacts.{kind}").exists():
            contacts.write(path, FILE_ROWS * self.scale)
        return path

    @contextmanager
    def undone(self) -> Iterator[None]:
        """So that each case meets the same install."""
        try:
            with transaction.atomic():
                yield
                transaction.set_rollback(True)
        finally:
            shutil.copytree(
                self.folder / "media", settings.MEDIA_ROOT, copy_function=_if_gone, dirs_exist_ok=True
            )


def _if_gone(source: str, target: str) -> None:
    if not Path(target).exists():
        shutil.copy(source, target)
