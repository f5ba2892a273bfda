import asyncio
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from calls.understanding.evaluation import scores
from calls.understanding.evaluation.items import Item, Listed, read_items
from calls.understanding.evaluation.results import ItemResult, answer
from calls.understanding.mind import Mind, warm_up
from flows.base.files import FileError
from flows.spec.base import Model
from integrations.llm import ModelFailed
from integrations.local.hub import ModelUnavailable
from integrations.speech import Hint, SpeechFailed
from integrations.speech.sound_files import hear_file

FAULTS_SHOWN = 20


class Command(BaseCommand):
    help = "Measure the configured models on labelled turns: accuracy, wrong moves, calibration and latency."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="Labelled turns, one JSON object a line.")
        parser.add_argument("--out", type=Path, help="Write each item's id, got and confidence here.")
        parser.add_argument("--json", action="store_true", help="Print the figures as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        file, mind = options["file"], Mind.standalone().alone()
        try:
            listed = read_items(file)
        except FileError as error:
            raise CommandError(f"{file}: {error}") from None
        if not listed.items:
            raise CommandError(_listing(file, listed.faults))
        _prepare(mind)

        results = []
        with _opened(options["out"], file) if options["out"] else nullcontext() as out:
            for result in self._results(mind, listed, file.parent):
                results.append(result)
                if out:
                    line = {
                        "id": result.item.id,
                        "got": result.got,
                        "confidence": round(result.confidence, 4),
                    }
                    print(json.dumps(line, ensure_ascii=False), file=out, flush=True)

        summary = scores.summary(results)
        if options["json"]:
            self.stdout.write(json.dumps(summary, default=asdict))
        else:
            self.stdout.write("\n".join(line for each in summary.items() for line in scores.report(*each)))
        failures = Counter(result.failure for result in results if result.failure)
        for failure, count in failures.most_common(3):
            self.stderr.write(f"The model failed on {count} of {len(results)}. {failure}")
        if listed.faults:
            raise CommandError(_listing(file, listed.faults))
        if failures.total() == len(results):
            raise CommandError("The model failed on every item.")

    def _results(self, mind: Mind, listed: Listed, folder: Path) -> Iterator[ItemResult]:
        with asyncio.Runner() as runner:
            # With no terminal the bar is redrawn seldom, as each drawing stays in the log.
            interval = 0.1 if self.stderr.isatty() else 10
            for number, item in tqdm(listed.items.items(), unit="item", mininterval=interval):
                try:
                    reply = _words(item, folder)
                except SpeechFailed as error:
                    listed.faults.append(f"Line {number}: {error}")
                    yield ItemResult(item)
                else:
                    yield runner.run(answer(mind, item, reply))


def _prepare(mind: Mind) -> None:
    """A call would go on with the built-in models, but figures for the wrong model would mislead."""
    name = mind.providers.name_for(Model(), "decision")
    if name != "builtin" and not mind.providers.llm_for(Model(), "decision"):
        raise CommandError(f"The provider “{name}” isn't set up here. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
    try:
        warm_up()
    except (ModelUnavailable, ModelFailed) as error:
        raise CommandError(str(error)) from None


def _words(item: Item, folder: Path) -> str:
    if item.audio is None:
        return item.reply or ""
    return hear_file(folder / item.audio, Hint(item.language, item.type, tuple(item.choices), item.question))


def _opened(out: Path, source: Path) -> IO[str]:
    if out.exists() and out.samefile(source):
        raise CommandError("--out names the list itself, which it would overwrite.")
    try:
        return out.open("w", encoding="utf-8")
    except OSError as error:
        raise CommandError(f"{out} can't be written: {error.strerror}.") from None


def _listing(file: Path, faults: list[str]) -> str:
    more = [f"And {len(faults) - FAULTS_SHOWN} more."] if len(faults) > FAULTS_SHOWN else []
    return "\n".join([f"{file} has lines that couldn't be used.", *faults[:FAULTS_SHOWN], *more])
