"""What a new install needs before its first request."""

import gc
import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import locks
from django.core.management import call_command
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils.crypto import get_random_string

from flows.base.encryption import EncryptedField, WrongKey
from flows.models import Agent, Workspace

EXAMPLES = Path(__file__).parent / "examples"
ADMIN = "admin"
_SETUP_LOCK = 0xCA11


def examples() -> dict[str, dict[str, Any]]:
    """The example flows by file name, which is their slug. Like an export, each holds its parts."""
    found = {path.stem: json.loads(path.read_bytes()) for path in sorted(EXAMPLES.glob("*.json"))}
    for document in found.values():
        for part in document.get("parts", {}).values():
            part["flow"] = found[part["agent"]]
    return {name: document for name, document in found.items() if "steps" in document}


@transaction.atomic
def add_example(workspace: Workspace, document: dict[str, Any]) -> Agent:
    """Add and publish it, after those of its parts that the workspace lacks."""
    for part in document.get("parts", {}).values():
        if not workspace.agents.filter(slug=part["agent"]).exists():
            add_example(workspace, part["flow"])
    agent = Agent(workspace=workspace)
    agent.save_flow(document)
    # An agent of the workspace's own that has a part's slug may be a draft, which isn't ours to publish.
    if not agent.check_flow(agent.document(), to_publish=True).errors:
        agent.publish("Example")
    return agent


def add_examples(workspace: Workspace) -> dict[str, Agent]:
    """Every example's agent, added unless it is there."""
    return {
        slug: workspace.agents.filter(slug=slug).first() or add_example(workspace, document)
        for slug, document in examples().items()
    }


def migrate() -> None:
    with _alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            usual = gc.get_threshold()
            gc.set_threshold(50_000)  # At the usual pace, searching for garbage takes a fifth of the time.
            try:
                call_command("migrate", verbosity=0, interactive=False)
            finally:
                gc.set_threshold(*usual)


def first_start() -> str | None:
    """If nobody could log in, add the admin user and the example agents, and return the password."""
    with _alone(), transaction.atomic():
        if User.objects.exists():
            return None
        password = settings.CALLPATH_ADMIN_PASSWORD or get_random_string(20)
        admin, workspace = User.objects.create_superuser(ADMIN, password=password), Workspace.default()
        workspace.members.add(admin)
        add_examples(workspace)
        return password


def key_fault() -> str:
    """A restore without its key, or a machine with a key of its own, would otherwise show only in a call."""
    try:
        for model in apps.get_models():
            for name in (field.name for field in model._meta.fields if isinstance(field, EncryptedField)):
                model._base_manager.exclude(**{name: ""}).values_list(name).first()
    except WrongKey as error:
        return str(error)
    return ""


@contextmanager
def _alone() -> Iterator[None]:
    """Processes that start together would each try to make the same tables."""
    if connection.vendor == "postgresql":
        # The lock is a transaction's, on a connection of its own, because behind PgBouncer a session is
        # anyone's. Those who wait let go of theirs between tries, or they could use up its pool.
        with closing(connections.create_connection("default")) as holder:
            holder.set_autocommit(False)
            with holder.cursor() as cursor:
                while not cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_SETUP_LOCK]).fetchone()[0]:
                    holder.rollback()
                    time.sleep(0.2)
            try:
                yield
            finally:
                holder.rollback()
    else:
        with (settings.CALLPATH_HOME / "setup.lock").open("w") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
