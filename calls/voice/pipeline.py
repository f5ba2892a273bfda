"""Runs a stored call by voice, over any transport."""

from typing import Any

from django.conf import settings

from calls.live import capacity, logs
from calls.live.database import query
from calls.live.lease import whole_call
from calls.live.runner import run_voice
from calls.live.states import state_of
from calls.models import Call
from calls.voice import fixed_lines
from calls.voice.line import VoiceLine
from calls.voice.recording_parts import Keeper
from calls.voice.speech_share import speech_share
from flows.engine import State
from integrations.speech.accounts import Accounts
from integrations.speech.audio import PHONE_RATE
from integrations.speech.providers import provider
from integrations.speech.transport import Transport
from integrations.speech.voices import Voices

for name in settings.CALLPATH_SPEECH_PROVIDERS:
    provider(name)  # Importing one can take a second, which would stop the sound of every call.


async def prepare(call_id: Any, rate: int = PHONE_RATE) -> None:
    """While the phone rings: makes the welcome, in the process that will take the call."""
    call, state, accounts = await query(_find, call_id)
    voices = Voices(call.version.flow, rate, accounts)
    try:
        await fixed_lines.prepare_opening(voices, call.version.flow, state)
    finally:
        await voices.close()


async def run(call_id: Any, transport: Transport) -> None:
    """Returns when the call is over and stored. If another line has it, this one is left as it is."""
    with capacity.holding(call_id) as place, logs.about(call_id):
        await _run(call_id, transport, place)


async def _run(call_id: Any, transport: Transport, place: capacity.Seat) -> None:
    call, state, accounts = await query(_find, call_id)
    if call.has_ended:
        return await transport.hang_up()
    place.share = speech_share(call.version.flow, state.language, accounts)
    rang_us = call.channel == Call.Channel.PHONE and call.direction == Call.Direction.INBOUND
    line = VoiceLine(call.version.flow, state, transport, may_be_mailbox=not rang_us, accounts=accounts)
    keeper = line.recording and Keeper(call, line.recording)
    try:
        await line.prepare()
        if keeper:
            line.keep_recording(keeper.keep_up)
        if not await run_voice(call_id, line) and (await query(_find, call_id))[0].has_ended:
            await line.hang_up()
    finally:
        await line.close()
        if keeper:
            await keeper.finish()


def _find(call_id: Any) -> tuple[Call, State, Accounts]:
    call = whole_call.get(call_id)
    _ = call.version.flow  # A large flow is slow to read, so that is done here, off the loop.
    return call, state_of(call), Accounts.of(call.workspace_id)
