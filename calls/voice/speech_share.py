"""How much of this machine a call's speech takes. docs/measurements.md has the measurements."""

from contextlib import suppress

from flows.spec import Flow
from integrations.speech.accounts import Accounts
from integrations.speech.base import SpeechFailed
from integrations.speech.builtin.whisper import model_for, size_of
from integrations.speech.builtin.workers import CORES
from integrations.speech.providers import FALLBACK, listen_choices, voice_choices

# Of one core, at a turn every ten seconds. A pause may not end a turn, so many are listened to twice.
LISTENING, SPEAKING = 0.02, 0.032
BUSY_AT_MOST = 0.5  # Past this, callers wait behind each other's turns.
# Beside `base`. Those past `small` go by their number of weights.
WHISPERS = {"tiny": 0.5, "base": 1, "small": 3, "medium": 10, "large": 20}


def speech_share(flow: Flow, language: str, accounts: Accounts) -> float:
    cores, listens = 0.0, listen_choices(flow.models.listen, accounts)[0]
    if listens.provider == FALLBACK:
        with suppress(SpeechFailed):  # The call itself says so.
            size = size_of(listens.model or model_for(flow.languages))
            cores += LISTENING * next(cost for name, cost in WHISPERS.items() if size.startswith(name))
    with suppress(SpeechFailed):
        cores += SPEAKING * (voice_choices(flow, language, accounts)[0]["provider"] == FALLBACK)
    return cores / (CORES * BUSY_AT_MOST)
