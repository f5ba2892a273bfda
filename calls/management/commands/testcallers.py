import asyncio
import json
import os
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from calls.review.callers import described, report
from calls.review.callers.cast import Cast
from calls.review.callers.conversation import PlayedRun, Stage
from calls.review.callers.described import Persona
from calls.review.callers.plans import Target, targets_of
from calls.scenarios.player import refusals
from calls.understanding.mind import Mind
from flows.base.files import FileError, parse_data
from flows.base.flow_files import load_file
from flows.examples import shop
from flows.spec import FlowError


class Command(BaseCommand):
    help = "Play test callers against a flow file: one for each path, or with --caller and --goal an LLM's."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("flow", metavar="FLOW")
        parser.add_argument("--caller", help="Who is calling.")
        parser.add_argument("--goal", help="What they want.")
        parser.add_argument("--count", type=int, default=described.USUAL_CALLERS, help="How many of them.")
        parser.add_argument("--chat", action="store_true", help="They type, and don't ring.")
        parser.add_argument("--data", help="What their calls are sent, as a JSON object.")
        parser.add_argument(
            "--save", metavar="FILE", help="Write those that finished as a new scenario file."
        )
        parser.add_argument("--json", action="store_true", help="Print the report, with every transcript.")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            stage = Stage(load_file(options["flow"]), Mind.standalone().alone(), settings.TIME_ZONE)
        except (FileError, FlowError) as error:
            raise CommandError(f"{options['flow']}: {error}") from None
        file = options["save"] and Path(options["save"])
        if file and (file.exists() or not file.parent.is_dir()):
            raise CommandError(f"{file}: --save takes a new file, in a folder that exists.")
        cast = Cast(stage, persona := _persona(stage, options), [])
        targets: list[Any] = [None] * options["count"] if persona else targets_of(stage.flow)
        with shop.on_loopback():
            runs = asyncio.run(_play(cast, targets))
        found = report.summed(stage.flow, runs)
        if options["json"]:
            self.stdout.write(json.dumps(found | {"runs": [asdict(run) for _, run in runs if run.route]}))
        else:
            self.stdout.write("\n".join(_lines(found, [run for _, run in runs])))
        if file and (scenarios := [r.scenario for _, r in runs if r.result == "finished" and r.scenario]):
            flow = Path(os.path.relpath(options["flow"], file.parent)).as_posix()
            text = json.dumps({"flow": flow, "scenarios": scenarios}, indent=2, ensure_ascii=False)
            file.write_text(text + "\n", encoding="utf-8")
        if found["stuck"] or found["faults"]:
            raise SystemExit(1)


def _persona(stage: Stage, options: dict[str, Any]) -> Persona | None:
    caller, goal = ((options[key] or "").strip() for key in ("caller", "goal"))
    if not (caller or goal or options["data"] or options["chat"]):
        return None
    if not (caller and goal):
        raise CommandError("Give both --caller and --goal, or only the flow to try every path.")
    if not 1 <= options["count"] <= described.MOST_CALLERS:
        raise CommandError(f"--count can be 1 to {described.MOST_CALLERS}.")
    if not described.llm_for(stage.flow, stage.mind.providers):
        raise CommandError("No LLM is set up to play a caller. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
    try:
        data = parse_data(options["data"] or "{}", "--data")
    except FileError as error:
        raise CommandError(error) from None
    if why := next(refusals(stage.flow, data), ""):
        raise CommandError(f"The call would be refused: {why}")
    return Persona(caller, goal, "chat" if options["chat"] else "voice", data)


async def _play(cast: Cast, targets: list[Target | None]) -> list[tuple[Target | None, PlayedRun]]:
    left, runs = enumerate(targets, 1), {}

    async def work() -> None:
        for number, target in left:
            runs[number] = target, await cast.play(number, target)
            if cast.why_to_stop:
                return

    await asyncio.gather(*(work() for _ in range(cast.at_once)))
    return [runs[number] for number in sorted(runs)]


def _lines(found: dict[str, Any], runs: list[PlayedRun]) -> Iterator[str]:
    stuck = (f"{run.stuck_at}: {run.why}" for run in runs if run.result == "stuck")
    sections = {
        "Outcomes": [f"{each['callers']} {each['outcome'] or 'not ended'}" for each in found["outcomes"]],
        "Routes": [
            f"{each['callers']} {' > '.join(step['title'] for step in each['steps'])}"
            for each in found["routes"]
        ],
        "Stuck": list(dict.fromkeys(stuck)),
        "Misread": [f"{each['title']}: “{each['words']}” {each['why']}" for each in found["misread"]],
        "Not played": [f"{each['callers']} {each['why']}" for each in found["faults"]],
        "Not reached": [f"{each['title']}: {each['why']}".removesuffix(": ") for each in found["unreached"]],
    }
    for heading, lines in sections.items():
        yield from (heading, *(f"  {line}" for line in lines)) if lines else ()
    yield (
        f"{found['played']} callers reached {found['paths_reached']} of {found['paths']} paths "
        f"and {found['steps_reached']} of {found['steps']} steps."
    )
