"""What Vapi's workflows, nodes and assistants all have."""

import re

from flows.convert import analysis
from flows.convert.draft import Draft, Json, tidy
from flows.convert.fields import listed_fields, merged, schema_fields
from flows.convert.source import Source
from flows.convert.source_text import value_name
from flows.spec.names import VARIABLE

RECORD_KEYS = ("id", "orgId", "createdAt", "updatedAt", "isServerUrlSecretSet")


def read_model(draft: Draft, model: Source) -> Json:
    model.skip("provider")
    return draft.model(model.text("model"), model.number("temperature", 0, 2), model.count("maxTokens", 1))


def read_language(draft: Draft, owner: Source) -> None:
    voice, transcriber = owner.child("voice"), owner.child("transcriber")
    named = re.match(r"([a-z]{2,3})-[A-Z]{2}-", voice.text("voiceId"))
    for language in (transcriber.text("language"), voice.text("language"), named[1] if named else ""):
        draft.speaks(language)
    draft.favour(
        [*transcriber.texts("keyterm"), *transcriber.texts("keywords"), *transcriber.texts("wordBoost")]
    )
    for part, what in ((voice, "Voices"), (transcriber, "Transcribers")):
        if part:
            draft.notes.add("", f"{what} weren't carried over: the flow uses this install's.")
            part.skip_rest()


def read_settings(draft: Draft, owner: Source) -> None:
    owner.skip(*RECORD_KEYS)
    line = draft.words(owner, "voicemailMessage")
    detects = owner.raw("voicemailDetection") not in (None, "off", {}) or owner.flag(
        "voicemailDetectionEnabled"
    )
    if line and not detects:
        owner.note(f'Voicemail detection was off, so its message was left out: "{line}"')
    draft.set(
        max_seconds=owner.number("maxDurationSeconds", 1),
        hang_up_after_silence=owner.number("silenceTimeoutSeconds"),
        words_to_interrupt=owner.child("stopSpeakingPlan").count("numWords") or None,
        voicemail=({"line": line} if line else "hang_up") if detects else None,
        hang_up_when_done=owner.flag("endCallFunctionEnabled"),
        record=owner.child("artifactPlan").flag("recordingEnabled") or owner.flag("recordingEnabled"),
    )
    if number := owner.text("forwardingPhoneNumber"):
        draft.set(handover_number=draft.phone_number(owner, number))
        draft.flow["requests"] = ["opt_out", "language", "person"]
    analysis.read_vapi(draft, owner)
    draft.phrases["goodbye"] = draft.words(owner, "endCallMessage")


def extracted(draft: Draft, plan: Source) -> list[Json]:
    fields = merged(
        listed_fields(draft, plan.children("output"), "title"), schema_fields(draft, plan.child("schema"))
    )
    for alias in plan.children("aliases"):
        name, value = alias.text("key"), draft.words(alias, "value")
        if whole := VARIABLE.fullmatch(value):
            draft.aliases[value_name(name)] = whole[1]
        else:
            alias.note(f'The variable {name} was worked out as "{value}". Write that where it is used.')
    return fields


def opening_with(first_message: str, prompt: str) -> Json:
    """A reply step's keys, for a node that has fixed first words."""
    opening = f'When this step begins, say exactly: "{first_message}"\n\n' if first_message else ""
    return tidy(instructions=f"{opening}{prompt}".strip(), samples=first_message)


def first_message(draft: Draft, owner: Source) -> str:
    words = draft.words(owner, "firstMessage")
    if re.fullmatch(r"https?://\S+", words):
        owner.note("Its first message was an audio file. Write the words instead.")
        return ""
    return words
