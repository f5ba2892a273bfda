from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from calls.backups import archive


class Command(BaseCommand):
    help = "Fill a new install from a backup. It rings nobody until it is released."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        made = archive.restore(file)
        self.stdout.write(
            f"Restored to {made['made_at'][:16].replace('T', ' ')} UTC. "
            "Campaigns are paused, and queued calls and webhook deliveries are held.\n"
            "Start the server, add the opt-outs taken since then, and release it on the home page "
            "or with `callpath release`."
        )
