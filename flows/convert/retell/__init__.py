"""Retell: a conversation flow or a Retell LLM, alone or inside an exported agent."""

from flows.convert import analysis
from flows.convert.draft import Draft, Json, tidy
from flows.convert.fields import schema_fields
from flows.convert.retell.edges import read_model
from flows.convert.retell.nodes import RetellFlow
from flows.convert.retell.tools import RetellTools
from flows.convert.source import ConvertError, Source
from flows.convert.source_text import NOW, Dialect
from flows.spec.values import find_zone

DIALECT = Dialect(
    {
        "current_time": NOW,
        "current_hour": "{current_hour}",
        "user_number": "{call.person}",
        "agent_number": "{call.own_number}",
        "call_id": "{call.id}",
        "direction": "{call.direction}",
    }
)
ENGINES = ("conversationFlow", "conversation_flow", "retellLlmData", "retell_llm", "retellLlm", "llm")
RECORD_KEYS = (
    "agent_id", "conversation_flow_id", "llm_id", "version", "version_title", "is_published", "channel",
    "last_modification_timestamp", "begin_tag_display_position", "response_engine",
    "conversation_flow_component_id",
)  # fmt: skip


def recognises(data: Json) -> bool:
    marks = {
        "response_engine",
        "conversation_flow_id",
        "start_node_id",
        "general_prompt",
        "llm_id",
        "starting_state",
    }
    if marks & set(data) or {"conversationFlow", "retellLlmData"} & set(data):
        return True
    if isinstance(data.get("agent"), dict) and "response_engine" in data["agent"]:
        return True
    nodes = data.get("nodes")
    return isinstance(nodes, list) and any(
        isinstance(node, dict) and ("instruction" in node or "transition_condition" in str(node.get("edges")))
        for node in nodes
    )


def read(draft: Draft, source: Source) -> None:
    engine = next((source.child(key) for key in ENGINES if source.has(key)), source)
    agent = source.child("agent") or source
    if not {"nodes", "general_prompt", "states", "begin_message"} & set(engine.data):
        raise ConvertError(
            "This Retell file only points to a flow or prompt. Use Export in Retell's dashboard, "
            "or fetch the conversation flow or Retell LLM itself."
        )
    for part in (source, agent, engine):
        part.skip(*RECORD_KEYS)
    _agent(draft, agent)
    draft.set_defaults(engine, engine.mapping("default_dynamic_variables"))
    draft.flow |= {
        "opening": "wait" if engine.text("start_speaker") == "user" else "speak",
        "knowledge": draft.knowledge(engine.texts("knowledge_base_ids")),
        "models": tidy(reply=read_model(draft, engine)),
    }
    tools = RetellTools(draft)
    if "nodes" in engine.data:
        draft.flow["briefing"] = draft.words(engine, "global_prompt")
        draft.flow["start"] = RetellFlow(draft, engine, tools).read_all()
    else:
        _prompt_agent(draft, engine, tools)


def _agent(draft: Draft, agent: Source) -> None:
    draft.name(agent.text("agent_name", "name"))
    several = isinstance(agent.data.get("language"), list)
    for language in agent.texts("language") if several else [agent.text("language")]:
        draft.speaks(language)
        if language == "multi":
            agent.note("The agent spoke any language. List those that callers use under Languages.")
    if (zone := agent.text("timezone")) and not find_zone(zone):
        agent.note(f'The time zone "{zone}" isn\'t known, so it was left out.')
        zone = ""
    draft.set(
        timezone=zone,
        max_seconds=agent.number("max_call_duration_ms", 1, per=1000),
        hang_up_after_silence=agent.number("end_call_after_silence_ms", per=1000),
        welcome_pause=agent.number("begin_message_delay_ms", per=1000),
    )
    draft.favour([term for term in agent.texts("boosted_keywords") if "{{" not in term])
    analysis.read_retell(draft, agent)
    action = agent.child("voicemail_option").child("action")
    if action or agent.flag("enable_voicemail_detection"):
        kind = action.text("type")
        line = (
            draft.words(action, "text") if kind == "static_text" else draft.words(agent, "voicemail_message")
        )
        draft.set(voicemail={"line": line} if line else "hang_up")
        if kind not in ("static_text", "hangup", ""):
            action.note("A voicemail line must be fixed words. Until you write one, the call hangs up.")


def _prompt_agent(draft: Draft, llm: Source, tools: RetellTools) -> None:
    """One prompt, or several states that share it."""
    if welcome := draft.words(llm, "begin_message"):
        draft.flow["welcome"] = welcome
    if welcome or llm.data.get("begin_message") == "":
        draft.flow["opening"] = "wait"
    prompt = draft.words(llm, "general_prompt")
    states = llm.children("states", "State")
    if states:
        ids, by_name = draft.name_nodes(states, "name")
        draft.flow |= {
            "briefing": prompt,
            "start": draft.start_at(llm, llm.text("starting_state"), ids, by_name),
        }
        for step_id, state in zip(ids, states, strict=True):
            step = draft.add(step_id, "reply", instructions=draft.words(state, "state_prompt"))
            for edge in state.children("edges"):
                target = edge.text("destination_state_name")
                condition = draft.words(edge, "description") or f"The conversation should move on to {target}"
                path = tidy(
                    when="ai", condition=condition, collect=schema_fields(draft, edge.child("parameters"))
                )
                draft.link(step, by_name.get(target), path, state, target)
            for tool in state.children("tools", "Tool"):
                tools.offer(tool, step)
    else:
        draft.flow["start"] = draft.extra("conversation", "reply", instructions=prompt)["id"]
    for tool in llm.children("general_tools", "Tool"):
        tools.offer(tool, None)
