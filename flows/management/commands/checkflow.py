import json
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.template.defaultfilters import pluralize

from flows.base.files import FileError
from flows.base.flow_files import check_file
from flows.spec import CheckReport, Finding


class Command(BaseCommand):
    help = "Check flow files. Exits 1 if any has an error."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print a line of JSON for each file")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        failed = False
        for name in files:
            try:
                report = check_file(name)
            except FileError as error:
                report = CheckReport([Finding(None, str(error))])
            failed |= bool(report.errors)
            self.stdout.write(
                json.dumps({"file": name, **report.as_json()}) if options["json"] else _told(name, report)
            )
        if failed:
            sys.exit(1)


def _told(name: str, report: CheckReport) -> str:
    levels = {"error": report.errors, "warning": report.warnings}
    counts = [f"{len(found)} {level}{pluralize(found)}" for level, found in levels.items() if found]
    lines = [f"  {level}: {finding}" for level, found in levels.items() for finding in found]
    return "\n".join([f"{name}: {', '.join(counts) or 'OK'}", *lines])
