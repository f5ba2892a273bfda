"""Vapi's assistants. Each is one reply step, and a squad's hand-offs are the paths between them."""

from flows.convert import analysis
from flows.convert.draft import Draft, Json
from flows.convert.source import Source
from flows.convert.vapi.common import (
    RECORD_KEYS,
    first_message,
    opening_with,
    read_language,
    read_model,
    read_settings,
)
from flows.convert.vapi.tools import hand_off, offer_tools


def read_squad(draft: Draft, source: Source) -> None:
    """An assistant alone is a squad of one."""
    source.skip(*RECORD_KEYS)
    members = source.children("members") or [source]
    assistants = [member if member is source else member.child("assistant") for member in members]
    ids: list[str] = []
    by_name: dict[str, str] = {}
    for member, assistant in zip(members, assistants, strict=True):
        names = [assistant.text("name"), assistant.text("id"), member.text("assistantId")]
        ids.append(draft.new_id("conversation" if member is source else names[0] or "assistant"))
        by_name |= {name: ids[-1] for name in names if name and name not in by_name}
    draft.flow["start"] = ids[0]

    for step_id, member, assistant in zip(ids, members, assistants, strict=True):
        overrides = member.child("assistantOverrides")
        for part in (source.child("membersOverrides"), overrides):
            draft.set_defaults(part, part.mapping("variableValues"))
        if step_id == ids[0]:
            read_settings(draft, assistant)
        else:
            analysis.read_vapi(draft, assistant)
        step = assistant_step(draft, step_id, member, assistant, by_name)
        overrides.skip("tools:append")
        appended = Source({"tools": overrides.data.get("tools:append")}, draft.notes, overrides.where)
        for owner in (overrides.child("model"), appended):
            offer_tools(draft, owner, step, by_name)
        appended.note_unread()
        for place in member.children("assistantDestinations"):
            hand_off(draft, step, place, place, by_name)


def assistant_step(
    draft: Draft, step_id: str, holder: Source, assistant: Source, members: dict[str, str]
) -> Json:
    assistant.skip(*RECORD_KEYS)
    if not assistant:
        name = holder.text("assistantId")
        holder.note(
            f'The export names the assistant "{name}" but doesn\'t hold it. Write step {step_id} by hand.'
        )
    read_language(draft, assistant)
    model = assistant.child("model")
    prompts = [draft.words(model, "systemPrompt")]
    for item in model.children("messages"):
        if item.text("role") in ("system", "developer"):
            prompts.append(draft.words(item, "content"))

    mode = assistant.text("firstMessageMode")
    first = "" if mode.endswith("generated-message") else first_message(draft, assistant)
    if step_id == draft.flow["start"]:
        if mode == "assistant-waits-for-user":
            draft.flow["opening"] = "wait"
        elif first:
            draft.flow |= {"welcome": first, "opening": "wait"}
            first = ""
    keys = opening_with(first, "\n\n".join(dict.fromkeys(filter(None, prompts))))
    step = draft.add(step_id, "reply", title=assistant.text("name"), model=read_model(draft, model), **keys)
    offer_tools(draft, model, step, members)
    return step
