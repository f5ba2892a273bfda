from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from calls.backups import hold
from flows import setup
from flows.models import Workspace


class Command(BaseCommand):
    help = "After a restore: resume the campaigns that it paused, and let queued calls and webhooks go."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--keep-paused", action="store_true", help="leave the campaigns for staff to resume"
        )

    def handle(self, *args: Any, keep_paused: bool, **options: Any) -> None:
        setup.migrate()
        if not (held := Workspace.objects.exclude(restored_from=None)):
            self.stdout.write("Nothing is held.")
        for workspace in held:
            resume = [] if keep_paused else list(hold.campaigns(workspace))
            refusals = hold.release(workspace, resume, "callpath release")
            done = f"{workspace} is released. Campaigns resumed: {len(resume) - len(refusals)}."
            self.stdout.write("\n  ".join([done, *refusals]))
