"""Retell's tools. Some are HTTP tools here; those that end or transfer a call are steps."""

import re
from urllib.parse import quote

from flows.convert import messages
from flows.convert.draft import HANGS_UP, Draft, Json
from flows.convert.fields import add_extract, listed_fields
from flows.convert.samples import sample_for
from flows.convert.source import Source
from flows.convert.tools import add_tool, allow, keep_answer, missing_tool
from flows.spec.phrases import built_in

BEYOND_US = {
    "code": "run JavaScript",
    "mcp": "call an MCP server",
    "press_digit": "press keys on a call",
    "agent_swap": "hand a call to another agent",
    "bridge_transfer": "answer another agent's transfer",
    "cancel_transfer": "answer another agent's transfer",
    "check_availability_cal": "call Cal.com by itself",
    "book_appointment_cal": "call Cal.com by itself",
    "integration_app": "use Retell's connected apps",
}
NOT_HTTP = ("end_call", "transfer_call", "extract_dynamic_variable", "press_digit", "agent_swap", "send_sms")


def closing_step(draft: Draft, step_id: str, uses: str, text: str, fixed: bool, **keys: str) -> Json:
    """A step that speaks and then hangs up or transfers."""
    if text and not fixed and not (keys.get("brief") or keys.get("extension")):
        return draft.add(step_id, "reply", instructions=text, uses=uses, **keys)
    line = text if fixed or not text else sample_for(draft, {"instructions": text})
    step = draft.add(step_id, "end" if uses == "end_call" else "transfer", line=line, **keys)
    if text and not fixed:
        step["line"] = line or built_in("handover", *draft.flow["languages"][:1], "en")
        draft.note(step, f'With a brief or an extension its line is fixed, so write one for "{text}".')
    return step


def destination(draft: Draft, source: Source) -> dict[str, str]:
    """A transfer step's keys."""
    to, option = source.child("transfer_destination"), source.child("transfer_option")
    if to.text("type") == "inferred":
        source.note(f'A model chose the number: "{to.text("prompt")}"')
    number = draft.phone_number(source, to.text("number") or source.text("number"))
    keys = {"number": number, "extension": messages.extension(draft, to)}
    if option.text("type") not in ("cold_transfer", ""):
        told = option.child("private_handoff_option") or option.child("public_handoff_option")
        is_fixed = told.text("type") != "prompt"
        keys["brief"] = messages.brief(source, draft.words(told, "message") * is_fixed, told.text("prompt"))
    return keys


class RetellTools:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.declared: dict[str, Source] = {}
        self.tools: dict[Source, Json] = {}
        self.steps: dict[Source, Json] = {}

    def declare(self, source: Source) -> None:
        key = source.text("tool_id") or source.text("name")
        self.declared[key if self.declared.get(key, source) is source else f"{key} {len(self.declared)}"] = (
            source
        )

    def find(self, tool_id: str, node: Source) -> Source | None:
        if tool_id not in self.declared:
            node.note(f'Its tool "{tool_id}" isn\'t in the export.')
        return self.declared.get(tool_id)

    def for_node(self, node: Source) -> Json:
        tool_id = node.text("tool_id")
        source = self.find(tool_id, node)
        return self._http(source) if source else missing_tool(self.draft, node, tool_id)

    def offer(self, source: Source, step: Json | None) -> None:
        """Let the model use a tool on one step, or on every step."""
        draft, kind = self.draft, source.text("type")
        if kind not in NOT_HTTP:
            tool = self._http(source)
            if step:
                allow(tool, step)
            else:
                del tool["steps"]
        elif kind == "extract_dynamic_variable":
            source.skip("name", "description")
            fields = listed_fields(draft, source.children("variables"), "name")
            for owner in [step] if step else draft.steps.values():
                add_extract(owner, fields if owner["kind"] == "reply" and "uses" not in owner else [])
        elif kind == "send_sms":
            content = source.child("sms_content")
            fixed = content.text("type") != "inferred"
            text = draft.words(content, "content" if fixed else "prompt")
            for owner in [step] if step else self._listening():
                step_id = draft.new_id(source.text("name") or kind)
                send = messages.send_step(draft, step_id, source, text, fixed=fixed)
                messages.offer_send(draft, owner, send, draft.words(source, "description"), source)
        elif kind in BEYOND_US:
            source.note(
                f'Callpath can\'t {BEYOND_US[kind]}, so this was left out: "{source.text("description")}"'
            )
            source.skip_rest()
        else:
            ends = kind == "end_call"
            fallback = "The conversation is over" if ends else "The caller asks for a person"
            path = {"when": "ai", "condition": draft.words(source, "description") or fallback}
            # A global path beats a step's own, which is too eager for "the conversation is over".
            listening = self._listening()
            closing = self._closing(source)
            for owner_or_all in [step] if step or not ends else listening:
                draft.link(owner_or_all, closing["id"], path, source)

    def offer_mentioned(self) -> None:
        """A flow's own tools go to the steps whose instructions name them."""
        draft = self.draft
        replies = self._listening()
        for source in self.declared.values():
            name, kind = source.text("name"), source.text("type")
            mention = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
            steps = [step for step in replies if name and mention.search(step.get("instructions", ""))]
            if kind == "end_call":
                source.skip("description")
                draft.set(hang_up_when_done=True)
                continue
            for step in steps:
                self.offer(source, step)
            if steps or source in self.steps:
                continue
            if kind == "transfer_call":
                self._closing(source)
                source.note(f'No node used it, so no path leads to its step: "{source.text("description")}"')
            elif kind in NOT_HTTP:
                source.note("No node used it, so it was left out.")
                source.skip_rest()
            else:
                self._http(source)

    def _listening(self) -> list[Json]:
        return [step for step in self.draft.steps.values() if step["kind"] == "reply" and "uses" not in step]

    def _closing(self, source: Source) -> Json:
        if source not in self.steps:
            draft, ends = self.draft, source.text("type") == "end_call"
            speaks = source.flag("speak_during_execution") is not False
            text = draft.words(source, "execution_message_description") if speaks else ""
            fixed = source.text("execution_message_type") == "static_text"
            name = source.text("name") or source.text("type")
            if ends and not text:
                self.steps[source] = draft.goodbye(name)
            else:
                uses, keys = ("end_call", {}) if ends else ("transfer", destination(draft, source))
                self.steps[source] = closing_step(draft, draft.new_id(name), uses, text, fixed, **keys)
            if ends and draft.is_part:
                self.steps[source]["outcome"] = HANGS_UP
        return self.steps[source]

    def _http(self, source: Source) -> Json:
        if source in self.tools:
            return self.tools[source]
        draft, kind = self.draft, source.text("type") or "custom"
        source.skip(
            "parameter_type", "speak_after_execution", "speak_during_execution", "execution_message_type"
        )
        if kind != "custom":
            source.note(
                f"Callpath can't {BEYOND_US.get(kind, f'run a tool of type {kind}')}. Serve it over HTTP."
            )
        elif not source.flag("args_at_root") and source.text("method").upper() not in ("GET", "DELETE"):
            source.note('Retell sent its arguments inside "args". Callpath sends them as the whole body.')
        url = draft.words(source, "url")
        for name, value in draft.translate(source.mapping("query_params"), source).items():
            url += f"{'&' if '?' in url else '?'}{quote(name, safe='[]')}={quote(str(value), safe='{}[]')}"
        tool = self.tools[source] = add_tool(
            draft,
            source,
            source.text("name"),
            url=url,
            description=draft.words(source, "description"),
            method=source.text("method"),
            headers=draft.translate(source.mapping("headers"), source),
            schema=source.mapping("parameters") or source.mapping("input_schema"),
            timeout=source.number("timeout_ms", per=1000),
            signs_in=bool(source.raw("cal_api_key")),
        )
        tool["steps"] = []
        for name, place in source.mapping("response_variables").items():
            keep_answer(draft, source, tool, name, str(place))
        return tool
