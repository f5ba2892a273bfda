"""Vapi's tools, as steps of their own or within a conversation's reach."""

import html
import re

from flows.convert import messages
from flows.convert.draft import Draft, Json, always, on_failure, tidy
from flows.convert.fields import add_extract
from flows.convert.source import Source
from flows.convert.source_text import language_code
from flows.convert.tools import add_tool, allow, call_tool, keep_answer
from flows.convert.vapi.common import RECORD_KEYS, extracted

HTTP = ("apiRequest", "function", "make", "ghl")
BEYOND_US = {
    "dtmf": "press keys on a call",
    "code": "run code",
    "mcp": "call an MCP server",
    "sipRequest": "send SIP requests",
    "handoff": "hand a call to another assistant",
    "query": "search Vapi's files",
    "voicemail": "leave a voicemail from a step",
}


def beyond_us(kind: str) -> str:
    return BEYOND_US.get(kind, f'run Vapi\'s "{kind}" tool')


def message(draft: Draft, tool: Source, kind: str) -> str | dict[str, str]:
    """What is said when the tool starts (request-start), has answered, or has failed."""
    for item in tool.children("messages"):
        if item.data.get("type") != kind or item.data.get("role") == "system" or item.has("conditions"):
            continue
        item.skip("type", "role", "blocking")
        words = draft.words(item, "content")
        by_language = {}
        for variant in item.children("contents"):
            variant.skip("type")
            if code := language_code(variant.text("language")):
                by_language[code] = draft.words(variant, "text")
        first = next(iter(draft.flow["languages"]), "en")
        return tidy(**({first: words} | by_language)) if by_language else words
    return ""


def description(draft: Draft, tool: Source) -> str:
    return draft.words(tool, "description") or draft.words(tool.child("function"), "description")


def http_tool(draft: Draft, source: Source, fallback_name: str = "") -> Json:
    source.skip(*RECORD_KEYS)
    function, server = source.child("function"), source.child("server")
    function.skip("name", "parameters", "strict")
    if source.text("type") == "function":
        source.note(
            "Vapi wrapped this call in a message of its own. Callpath sends the arguments as the whole body."
        )
    pairs = {pair.text("key"): pair.raw("value") for pair in source.children("parameters")}
    signs_in = [part.raw(key) for part in (source, server) for key in ("credentialId", "secret")]
    tool = add_tool(
        draft,
        source,
        source.text("name") or function.text("name") or fallback_name,
        url=draft.words(source, "url") or draft.words(server, "url"),
        description=description(draft, source),
        method=source.text("method"),
        headers=draft.translate(source.mapping("headers") | server.mapping("headers"), source),
        schema=source.mapping("body") or function.mapping("parameters"),
        fixed=draft.translate(pairs, source),
        timeout=source.number("timeoutSeconds") or server.number("timeoutSeconds"),
        signs_in=any(signs_in),
    )
    plan = source.child("variableExtractionPlan")
    for schema in (plan.child("schema"), source.child("output")):
        schema.skip_rest()
        for name in schema.mapping("properties"):
            keep_answer(draft, source, tool, name, name)
    for alias in plan.children("aliases"):
        keep_answer(draft, source, tool, alias.text("key"), re.sub(r"^\{\{|\}\}$", "", alias.text("value")))
    return tool


def tool_step(draft: Draft, step_id: str, tool: Source) -> list[Json]:
    """Add a tool node's step, and give the steps that its edges leave from."""
    kind = tool.text("type")
    if kind in HTTP:
        made = http_tool(draft, tool, step_id)
        made["steps"] = []
        step = call_tool(draft, step_id, made, message(draft, tool, "request-start"))
        if step["kind"] != "action":
            return [step]
        if failed := message(draft, tool, "request-failed"):
            # What follows would claim success, so the call stops here.
            end = draft.extra(f"{step_id}_failed", "end", line=failed, outcome="failed")
            draft.link(step, end["id"], on_failure(), tool)
            tool.note(
                f"When it fails, the call now ends at {end['id']}. Lead it elsewhere if it should go on."
            )
        if done := message(draft, tool, "request-complete"):
            after = draft.extra(f"{step_id}_done", "say", line=done)
            draft.link(step, after["id"], always(), tool)
            return [after]
        return [step]
    tool.skip("function", *RECORD_KEYS)
    if kind == "endCall":
        line = message(draft, tool, "request-start") or draft.phrases.get("goodbye")
        return [draft.add(step_id, "end", line=line)]
    if kind == "sms":
        return [sms_step(draft, step_id, tool)]
    if kind != "transferCall":
        return [draft.stand_in(step_id, tool, beyond_us(kind))]
    places = tool.children("destinations")
    if len(places) < 2:
        return [transfer_step(draft, step_id, tool, places[0] if places else tool)]
    branch = draft.add(step_id, "branch")
    steps = [transfer_step(draft, draft.new_id(step_id), tool, place) for place in places]
    for step, place in zip(steps, places, strict=True):
        draft.link(branch, step["id"], {"when": "ai", "condition": wish(draft, tool, place)}, tool)
    draft.link(branch, steps[0]["id"], always("Otherwise"), tool)
    return steps


def transfer_step(draft: Draft, step_id: str, tool: Source, place: Source) -> Json:
    place.skip("type", "numberE164CheckEnabled")
    plan = place.child("transferPlan")
    keys = {"extension": messages.extension(draft, place)}
    if plan.text("mode").startswith("warm"):
        said = " ".join(re.findall(r"<Say\b[^<>]*>([^<]*)</Say>", draft.words(plan, "twiml")))
        keys["brief"] = messages.brief(place, draft.words(plan, "message") or html.unescape(said).strip())
    plan.skip("sipVerb")
    line = draft.words(place, "message") or message(draft, tool, "request-start")
    number = draft.phone_number(place, place.text("number", "sipUri"))
    return draft.add(step_id, "transfer", title=place.text("description"), line=line, number=number, **keys)


def sms_step(draft: Draft, step_id: str, tool: Source) -> Json:
    """Its model gave the number and the words, unless the tool's parameters fix them."""
    given = tool.child("function").child("parameters").child("properties")
    to, body = (draft.words(given.child(name), "const", "value", "default") for name in ("to", "body"))
    keys = {
        "to": to,
        "from": tool.child("metadata").text("from"),
        "line": message(draft, tool, "request-start"),
    }
    return messages.send_step(
        draft, step_id, tool, body or description(draft, tool), fixed=bool(body), **keys
    )


def wish(draft: Draft, tool: Source, place: Source) -> str:
    """When a caller should be sent to this destination."""
    name = place.text("name", "assistantName") or "a person"
    return draft.words(place, "description") or description(draft, tool) or f"The caller needs {name}"


def offer_tools(draft: Draft, owner: Source, step: Json, members: dict[str, str]) -> None:
    """Give a conversation the tools that its model could call. `members` are a squad's steps, by name."""
    if ids := owner.texts("toolIds"):
        owner.note(
            f"The export names these tools but doesn't hold them, so add them by hand: {', '.join(ids)}."
        )
    for tool in owner.children("tools", "Tool"):
        kind = tool.text("type")
        if kind in HTTP:
            allow(http_tool(draft, tool), step)
            continue
        tool.skip(*RECORD_KEYS)
        tool.child("function").skip("name", "parameters")
        if kind == "endCall":
            line = message(draft, tool, "request-start") or draft.phrases.get("goodbye")
            end = draft.extra("hang_up", "end", line=line) if line else draft.goodbye("hang_up")
            condition = description(draft, tool) or "The conversation is over"
            draft.link(step, end["id"], {"when": "ai", "condition": condition}, tool)
        elif kind in ("transferCall", "handoff"):
            for place in tool.children("destinations") or [tool]:
                hand_off(draft, step, tool, place, members)
        elif kind == "sms":
            send = sms_step(draft, draft.new_id("send_text"), tool)
            messages.offer_send(draft, step, send, description(draft, tool), tool)
        elif kind == "query":
            names = [base.text("name") for base in tool.children("knowledgeBases")]
            step |= tidy(knowledge=[*step.get("knowledge", []), *draft.knowledge(list(filter(None, names)))])
        elif kind == "voicemail":
            line = message(draft, tool, "request-start")
            draft.set(voicemail={"line": line} if line else "hang_up")
        else:
            tool.note(f"Callpath can't {beyond_us(kind)}, so it was left out. Add a tool of your own.")
            tool.skip_rest()


def hand_off(draft: Draft, step: Json, tool: Source, place: Source, members: dict[str, str]) -> None:
    path = {"when": "ai", "condition": wish(draft, tool, place)}
    if place.text("type") not in ("assistant", "dynamic", "squad", "handoff"):
        draft.link(step, transfer_step(draft, draft.new_id("transfer"), tool, place)["id"], path, place)
        return
    target = place.text("assistantName", "assistantId")
    to = members.get(target)
    if to and (line := draft.words(place, "message") or message(draft, tool, "request-start")):
        say = draft.extra(f"to_{to}", "say", line=line)
        draft.link(say, to, always(), place)
        to = say["id"]
    fields = extracted(draft, place.child("variableExtractionPlan"))
    add_extract(step, fields)
    draft.link(step, to, path, place, target)
