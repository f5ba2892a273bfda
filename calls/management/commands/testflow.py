import asyncio
import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from calls.scenarios import Result, ScenarioError, play, read_file
from calls.understanding.mind import Mind


class Command(BaseCommand):
    help = "Run scenario files. It dials nobody, calls no real tool and stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument(
            "--scripted", action="store_true", help="Run no model: only what is assumed happens."
        )
        parser.add_argument("--json", action="store_true", help="Print a JSON line for each scenario.")

    def handle(self, *args: Any, **options: Any) -> None:
        mind = None if options["scripted"] else Mind.standalone()
        results, unread = asyncio.run(self.run_files(options["files"], mind, options["json"]))
        failed = sum(not result.passed for result in results)
        if not options["json"] and results:
            self.stdout.write(f"{len(results) - failed} passed, {failed} failed.")
        if unread:
            raise CommandError("\n".join(unread))
        if failed:
            raise SystemExit(1)

    async def run_files(
        self, files: list[str], mind: Mind | None, as_json: bool
    ) -> tuple[list[Result], list[str]]:
        results, unread = [], []
        for file in files:
            try:
                flow, scenarios = read_file(Path(file))
            except ScenarioError as error:
                unread.append(f"{file}: {error}")
                continue
            for scenario in scenarios:
                results.append(await play(flow, scenario, mind, zone=settings.TIME_ZONE))
                self.show(file, results[-1], as_json)
        return results, unread

    def show(self, file: str, result: Result, as_json: bool) -> None:
        if as_json:
            line = {"file": file, "name": result.name, "passed": result.passed, "turns": result.turns}
            return self.stdout.write(json.dumps(line | {"failures": result.failures}))
        mark = self.style.SUCCESS("pass") if result.passed else self.style.ERROR("FAIL")
        text = "\n      ".join([f"{mark}  {file}: {result.name}", *result.failures])
        # JSON can spell half a surrogate pair, which no terminal can be sent.
        self.stdout.write(text.encode(errors="backslashreplace").decode())
