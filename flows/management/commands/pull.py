import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from flows.management.remote import RemoteInstall, add_url


class Command(BaseCommand):
    help = "Print an agent's draft as a flow file, from an install's REST API."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("agent", metavar="AGENT", help="its slug, id or name")
        add_url(parser)

    def handle(self, *args: Any, agent: str, url: str, **options: Any) -> None:
        found = RemoteInstall(url).find(agent.strip())
        # With its slug, the file goes back to the same agent whatever becomes of its name.
        flow = {"format": found["flow"]["format"], "slug": found["slug"]} | found["flow"]
        escaped = (getattr(self.stdout, "encoding", None) or "utf-8").lower() != "utf-8"
        self.stdout.write(json.dumps(flow, indent=2, ensure_ascii=escaped))
