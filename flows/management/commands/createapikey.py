from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from flows import setup
from flows.models import ApiKey, Workspace
from flows.spec.limits import UNSTORABLE


class Command(BaseCommand):
    help = "Print a new API key. Only its hash is stored."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="what will use the key")
        parser.add_argument(
            "--workspace", help="a workspace's name; it is made if there is none of that name"
        )

    def handle(self, *args: Any, name: str, workspace: str | None, **options: Any) -> None:
        name = _tidy(name, "The key's name")
        setup.migrate()
        owner = (
            Workspace.default() if workspace is None else self._find(_tidy(workspace, "A workspace's name"))
        )
        key = ApiKey.issue(owner, name)
        self.stderr.write(f'The key "{name}" of the workspace {owner}. It can\'t be shown again.', str)
        self.stdout.write(key)

    def _find(self, name: str) -> Workspace:
        rows = Workspace.objects
        if found := rows.filter(name=name).first() or rows.filter(name__iexact=name).first():
            return found
        self.stderr.write(f'There was no workspace called "{name}", so it has been made.', str)
        return rows.get_or_create(name=name)[0]


def _tidy(name: str, what: str) -> str:
    if not 0 < len(name.strip()) <= 100 or UNSTORABLE.search(name):
        raise CommandError(f"{what} must be text of 1 to 100 characters.")
    return name.strip()
