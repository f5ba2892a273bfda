"""How often a turn ends while the caller only pauses: with whole answers ending it sooner, and without.

The real detector, listener and turn taker hear phone numbers and codes said in groups, at phone quality.
"""

import asyncio
import json
import os
import random
import statistics
import sys
import wave
from pathlib import Path
from typing import Any

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

from calls.voice import whole_answers  # noqa: E402
from calls.voice.mailbox import Mailbox  # noqa: E402
from calls.voice.turn_taker import SpokenTurn, TurnTaker  # noqa: E402
from integrations.speech.audio import PHONE_RATE, Sound, from_pcm, over_the_phone, silence  # noqa: E402
from integrations.speech.base import Hint, Urgency  # noqa: E402
from integrations.speech.builtin.provider import BuiltIn  # noqa: E402
from integrations.speech.clips import ClipListener  # noqa: E402
from tests.support.voice_caller import spoken  # noqa: E402

DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
# The type, its pattern or region, and the groups that are said, where # is any digit. Many have a start
# that could pass for a whole answer.
ANSWERS = [
    ("phone", "US", "415 5## ####"),
    ("phone", "US", "1 212 6## ### #"),
    ("phone", "IN", "98### #####"),
    ("phone", "IN", "9198### ### ##"),
    ("phone", "GB", "07400 ### ###"),
    ("phone", "DE", "030 2##### ##"),
    ("code", "[0-9]{6}", "### ###"),
    ("code", "[0-9]{4,6}", "#### ##"),
    ("code", "[0-9]{4}(-[0-9]{3})?", "#### ###"),
    ("code", "[0-9]{8}", "#### ## ##"),
]
PAUSES = (0.6, 1.7)


class Remembering(ClipListener):
    """Both ways hear the same words in the same sound, which also halves the work."""

    def __init__(self) -> None:
        self._listener: Any = BuiltIn().listener("", ("en",))
        self._heard: dict[bytes, str] = {}

    async def hear(self, sound: Sound, hint: Hint, urgency: Urgency = Urgency.NOW) -> str:
        if (key := sound.samples.tobytes()) not in self._heard and urgency == Urgency.NOW:
            self._heard[key] = await self._listener.hear(sound, hint, urgency)
        return self._heard.get(key, "")


class Ear:
    secret = is_speaking = False

    def __init__(self, kind: str, detail: str, *, ends_sooner: bool) -> None:
        self.hint, self.turns, self._detail, self._ends_sooner = Hint("en", kind), 0, detail, ends_sooner
        self.quiet = 0.0

    def is_whole(self, text: str) -> bool:
        pattern, region = (self._detail, "") if self.hint.expects == "code" else ("", self._detail)
        return self._ends_sooner and whole_answers.is_whole(text, "en", self.hint.expects, pattern, region)

    def heard(self, utterance: SpokenTurn) -> None:
        self.turns += bool(utterance.text)
        self.quiet = self.taker._stretch.quiet

    def talking(self, text: str) -> None: ...

    def machine(self, ready: bool) -> None: ...

    def failed(self, message: str) -> None:
        raise SystemExit(message)

    async def listen(self, samples: np.ndarray, listener: Remembering) -> None:
        self.taker = TurnTaker(self, lambda secret: listener, Mailbox(False), PHONE_RATE, 0.55)
        self.taker._pace = lambda: 1e9  # type: ignore[method-assign]
        self.taker.feed(samples)
        self.taker.finish()
        await self.taker.run()


def clip_of(path: Path) -> Sound:
    with wave.open(str(path)) as clip:
        return Sound(from_pcm(clip.readframes(clip.getnframes())), clip.getframerate())


def recording(groups: str, rng: random.Random, clips: list[Path]) -> np.ndarray:
    """In a synthetic voice or, given `clips`, one person's, a digit a clip."""
    speaker = rng.choice(clips).name.split("_")[1] if clips else ""
    parts = [silence(0.3, PHONE_RATE)]
    for group in groups.split():
        digits = [rng.randrange(10) if each == "#" else int(each) for each in group]
        if not clips:
            parts.append(over_the_phone(spoken(" ".join(DIGITS[each] for each in digits))).samples)
        for digit in digits if clips else ():
            own = [clip for clip in clips if f"{digit}_{speaker}_" in clip.name]
            own = own or [clip for clip in clips if clip.name.split("_")[0].endswith(str(digit))]
            parts += [over_the_phone(clip_of(rng.choice(own))).samples, silence(0.05, PHONE_RATE)]
        parts.append(silence(rng.uniform(*PAUSES), PHONE_RATE))
    return np.concatenate([*parts, silence(2, PHONE_RATE)]).astype(np.float32)


async def main(rounds: int, folder: str) -> dict[str, Any]:
    rng, listener = random.Random(1), Remembering()
    clips = sorted(Path(folder).glob("*[0-9]_*_*.wav")) if folder else []  # noqa: ASYNC240
    ears: dict[bool, list[Ear]] = {False: [], True: []}
    for kind, detail, groups in ANSWERS * rounds:
        samples = recording(groups, rng, clips)
        for ends_sooner, found in ears.items():
            found.append(Ear(kind, detail, ends_sooner=ends_sooner))
            await found[-1].listen(samples, listener)
    return {
        name: {
            "of": len(found),
            "cut": sum(ear.turns > 1 for ear in found),
            "pause": statistics.mean(ear.quiet for ear in found) * 1000,
        }
        for name, found in (("usual", ears[False]), ("sooner", ears[True]))
    }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(main(**json.load(sys.stdin)))))
