"""Makes the sound of a flow's fixed lines before they are needed."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flows.engine.run import Run
from flows.engine.speech import worded
from flows.engine.state import State
from flows.spec.base import Spoken
from flows.spec.flow import Flow
from flows.spec.names import names_in
from flows.spec.text import missing_in
from integrations.speech import silero
from integrations.speech.base import SpeechFailed, Urgency
from integrations.speech.saying import sentences
from integrations.speech.voices import Voices

MOST_SENTENCES = 60


async def prepare_opening(voices: Voices, flow: Flow, state: State) -> None:
    """The first thing that the caller will hear. A failure is left for the moment it is spoken."""
    first = getattr(flow.by_id[flow.opening_step], "line", "") if flow.opening == "speak" else ""
    with suppress(SpeechFailed):
        await asyncio.to_thread(silero.load)
        await voices.load(state.language)
        for sentence in islice(_sentences(flow.welcome or first, Run(flow, state, time.time())), 2):
            await voices.prepare(sentence, state.language)


async def prepare_the_rest(voices: Voices, flow: Flow, state: State) -> None:
    """`trouble` comes first, since it is needed just when the voice may have failed."""
    lines = [flow.phrase("trouble", state.language)]
    lines += [getattr(step, "line", None) or getattr(step, "samples", "") for step in flow.by_id.values()]
    lines += [flow.phrase(name, state.language) for name in ("still_there", "opt_out", "goodbye")]
    run = Run(flow, state, time.time())
    # A line with a variable is another line on each call, and may never be reached.
    fixed = (text for line in lines if not any(names_in(line)) for text in _sentences(line, run))
    with suppress(SpeechFailed):
        for sentence in islice(fixed, MOST_SENTENCES):
            await voices.prepare(sentence, state.language, Urgency.LATER)
    for language in flow.languages:
        with suppress(SpeechFailed):
            await voices.load(language)
            await voices.load_stand_in(language)


async def prepare_the_next(voices: Voices, flow: Flow, state: State, most: int) -> None:
    """The start of the lines that may follow this step's, where they hold values that are known by now."""
    run = Run(flow, state, time.time())
    targets = [path.to for path in run.step.paths] + [flow.following.get(state.step)]
    lines = [getattr(flow.by_id[to], "line", "") for to in dict.fromkeys(targets) if to in flow.by_id]
    worded_now = (flow.wording(line, state.language) for line in lines if line)
    known = [line for line in worded_now if any(names_in(line)) and not missing_in(line, run.scope())]
    with suppress(SpeechFailed):
        for line in known[:most]:
            for sentence in islice(_sentences(line, run), 1):
                await voices.prepare(sentence, state.language, Urgency.LATER)


def _sentences(line: Spoken, run: Run) -> Iterator[str]:
    pieces = worded(run, line)
    if not any(piece.private for piece in pieces):  # The cache outlasts the call.
        yield from (sentence.said for sentence in sentences(pieces, run.state.language) if sentence.said)
