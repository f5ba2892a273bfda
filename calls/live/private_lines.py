"""A chat's lines that say a private value. The transcript masks them, but the caller has to read them."""

from contextlib import suppress

from django.core.cache import caches
from redis import RedisError

from calls.models import Utterance
from flows.base.encryption import decrypt, encrypt
from flows.engine.effects import Speak
from flows.spec.masks import MASK

SECONDS = 60  # long enough to be delivered


def hold(call_id: object, speak: Speak) -> None:
    text = "".join(piece.text for piece in speak.pieces).strip()
    with suppress(RedisError):
        caches["pulse"].set(f"said:{call_id}:{speak.id}", encrypt(text), SECONDS)


def for_the_caller(line: Utterance) -> str:
    if line.speaker == Utterance.Speaker.AGENT and MASK in line.text:
        with suppress(RedisError):
            if token := caches["pulse"].get(f"said:{line.call_id}:{line.number}"):
                return decrypt(token)
    return line.text
