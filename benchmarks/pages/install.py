"""A filled install, and its users."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.test import Client

from flows import setup
from flows.models import ApiKey, Membership, Workspace
from tests.support import sample_rows


def filled(home: Path, fill: Callable[[dict[str, Any]], None]) -> dict[str, Any]:
    """One row of every kind, in a database that is filled unless an earlier run has done it."""
    setup.migrate()
    if not (kept := home / "rows.pickle").exists():
        rows = sample_rows.build(Workspace.default())
        Workspace.objects.create(name="Another")
        fill(rows)
        kept.write_bytes(pickle.dumps({kind: (type(row), row.pk) for kind, row in rows.items()}))
    return {kind: model.objects.get(pk=pk) for kind, (model, pk) in pickle.loads(kept.read_bytes()).items()}


def clients(workspace: Workspace) -> dict[str, Client]:
    """A superuser's pages span the workspaces, so they take other queries than an admin's."""
    found = {}
    headers = {"Host": "localhost", "Authorization": f"Bearer {ApiKey.issue(workspace, 'Benchmark')}"}
    for name in ("admin", "superuser"):
        user, _ = User.objects.get_or_create(username=name, is_staff=True, is_superuser=name == "superuser")
        Membership.objects.get_or_create(workspace=workspace, user=user, defaults={"roles": ["admin"]})
        found[name] = Client(raise_request_exception=False, headers=headers)
        found[name].force_login(user)
    return found
