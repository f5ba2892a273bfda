from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from calls.backups import archive


class Command(BaseCommand):
    help = "Write the database, the keys, the recordings and the uploads to one file. The server can stay up."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        made = archive.back_up(file)
        rows = sum(made["rows"].values())
        self.stdout.write(
            f"{file} holds {rows:,} rows, {made['files']:,} files and the keys. Keep it secret."
        )
