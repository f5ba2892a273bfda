import re
from datetime import datetime, timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from flows import setup
from flows.models import ApiKey, Workspace
from flows.models.keys import AREAS
from flows.spec.limits import UNSTORABLE


class Command(BaseCommand):
    help = "Print a new API key. Only its hash is stored."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="what will use the key")
        parser.add_argument(
            "--workspace", help="a workspace's name; it is made if there is none of that name"
        )
        about = f"such as calls:read or calls:write; give it again for more. The areas: {', '.join(AREAS)}"
        parser.add_argument("--scope", "--scopes", action="append", help=about)
        parser.add_argument("--expires", help="a number of days such as 90d, a date, or a date and a time")

    def handle(self, *args: Any, name: str, workspace: str | None, **options: Any) -> None:
        name = _tidy(name, "The key's name")
        scopes, expires_at = _scopes(options["scope"]), _expiry(options["expires"])
        setup.migrate()
        owner = (
            Workspace.default() if workspace is None else self._find(_tidy(workspace, "A workspace's name"))
        )
        key = ApiKey(workspace=owner, name=name, scopes=scopes, expires_at=expires_at).generate()
        self.stderr.write(f'The key "{name}" of the workspace {owner}. It can\'t be shown again.', str)
        self.stdout.write(key)

    def _find(self, name: str) -> Workspace:
        rows = Workspace.objects
        if found := rows.filter(name=name).first() or rows.filter(name__iexact=name).first():
            return found
        self.stderr.write(f'There was no workspace called "{name}", so it has been made.', str)
        return rows.get_or_create(name=name)[0]


def _scopes(given: list[str] | None) -> dict[str, str] | None:
    scopes: dict[str, str] = {}
    for scope in " ".join(given or ()).lower().replace(",", " ").split():
        area, _, level = scope.partition(":")
        if area not in AREAS or level not in ("read", "write"):
            raise CommandError(
                f"“{scope}” isn't a scope. Write AREA:read or AREA:write, of {', '.join(AREAS)}."
            )
        scopes[area] = max(level, scopes.get(area, level))
    if given and not scopes:
        raise CommandError("--scope is empty. Leave it out for a key with every scope.")
    return scopes or None


def _expiry(given: str | None) -> datetime | None:
    if given is None:
        return None
    try:
        days = re.fullmatch(r"([0-9]{1,5}) ?(d|days?)?", given.strip())
        moment = timezone.now() + timedelta(int(days[1])) if days else datetime.fromisoformat(given.strip())
    except ValueError:
        raise CommandError("--expires takes days, as in 90d, or a date such as 2027-12-31.") from None
    moment = moment if moment.tzinfo else timezone.make_aware(moment)
    if moment <= timezone.now():
        raise CommandError("--expires has passed already.")
    return moment


def _tidy(name: str, what: str) -> str:
    if not 0 < len(name.strip()) <= 100 or UNSTORABLE.search(name):
        raise CommandError(f"{what} must be text of 1 to 100 characters.")
    return name.strip()
