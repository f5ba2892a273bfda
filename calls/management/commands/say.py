import asyncio
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from pydantic import ValidationError

from flows.spec import Flow
from flows.spec.text import Piece
from integrations.speech.base import NOT_INSTALLED, SpeechFailed, clean, is_installed
from integrations.speech.saying import sentences

RATE = 16_000
BREATH = 0.25


class Command(BaseCommand):
    help = "Print the words that a voice would be given for a text, a sentence a line."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("text", help="Put -- before one that starts with a dash.")
        parser.add_argument("--language", default="en", help="Such as es or en-GB.")
        parser.add_argument(
            "--out", type=Path, metavar="FILE.wav", help="Also say it, in the install's voice."
        )

    def handle(self, *args: Any, text: str, language: str, out: Path | None, **options: Any) -> None:
        base, *rest = language.strip().replace("_", "-").split("-")
        language, steps = "-".join([base.lower(), *rest]), [{"id": "say", "kind": "end"}]
        try:
            flow = Flow.model_validate({"format": 1, "name": "Say", "languages": [language], "steps": steps})
        except ValidationError:
            raise CommandError(f'"{language}" isn\'t a language code, such as es or en-GB.') from None
        said = [clean(each.said) for each in sentences([Piece(text)], language) if each.said]
        if not said:
            raise CommandError("The text has no words to say.")
        self.stdout.write("\n".join(said))
        if out:
            if not is_installed():
                raise CommandError(NOT_INSTALLED)
            try:
                out.write_bytes(asyncio.run(self._wav(flow, said)))
            except SpeechFailed as failure:
                raise CommandError(str(failure)) from None
            except OSError as error:
                raise CommandError(f"Couldn't write {out}: {error.strerror}.") from None

    async def _wav(self, flow: Flow, said: list[str]) -> bytes:
        from integrations.speech.audio import silence, to_pcm, to_wav
        from integrations.speech.fallbacks import Ledger
        from integrations.speech.voices import Voices

        voices, pcm = Voices(flow, RATE, ledger=(ledger := Ledger())), b""
        try:
            for sentence in said:
                async for samples in voices.say(sentence, flow.languages[0], keep=False):
                    pcm += to_pcm(samples)
                pcm += to_pcm(silence(BREATH, RATE))
        finally:
            await voices.close()
        if notes := ledger.take_notes():
            self.stderr.write(notes)
        return to_wav(pcm, RATE)
