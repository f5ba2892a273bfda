"""Bolna: a whole agent, or the graph from inside one."""

from flows.convert import analysis
from flows.convert.bolna.graph import read_graph, read_knowledge, read_model
from flows.convert.bolna.tools import BolnaTools
from flows.convert.draft import Draft, Json, tidy
from flows.convert.source import ConvertError, Source
from flows.convert.source_text import Dialect

DIALECT = Dialect(
    {
        "_node_turns": "{_step_turns}",
        "call_sid": "{call.id}",
        "execution_id": "{call.id}",
        "from_number": "{call.from}",
        "to_number": "{call.to}",
    },
    single_braces=True,
)
RECORD_KEYS = ("id", "agent_id", "agent_type", "agent_status", "created_at", "updated_at")


def recognises(data: Json) -> bool:
    nodes = data.get("nodes")
    if isinstance(nodes, list):
        marks = {"node_type", "static_message"}
        return bool({"current_node_id", "agent_information", "agent_type"} & set(data)) or any(
            isinstance(node, dict) and (marks & set(node) or "to_node_id" in str(node.get("edges")))
            for node in nodes
        )
    tasks = data.get("tasks")
    if isinstance(tasks, list) and any(isinstance(task, dict) and "tools_config" in task for task in tasks):
        return True
    return isinstance(data.get("agent_config"), dict) and recognises(data["agent_config"])


def read(draft: Draft, source: Source) -> None:
    agent = source.child("agent_config") or source
    agent.skip(*RECORD_KEYS)
    draft.name(agent.text("agent_name", "name"))
    if welcome := draft.spoken(agent, "agent_welcome_message"):
        draft.flow |= {"welcome": welcome, "opening": "wait"}
    for owner in dict.fromkeys((source, agent)):
        analysis.read_bolna_dispositions(draft, owner)
    if "nodes" in agent.data:
        read_graph(draft, agent, BolnaTools(draft, agent.child("api_tools")))
        return

    tasks = agent.children("tasks")
    talk = next((task for task in tasks if task.text("task_type") in ("conversation", "")), None)
    for task in tasks:
        if task is not talk:
            if not analysis.read_bolna_task(draft, task):
                kind = task.text("task_type")
                task.note(f"This {kind} task runs outside the conversation, and wasn't carried over.")
            task.skip_rest()
    if talk is None:
        raise ConvertError("This Bolna agent has no conversation task, so there is nothing to convert.")
    prompts = source.child("agent_prompts") or agent.child("agent_prompts")
    _conversation(draft, talk, prompts.child(f"task_{tasks.index(talk) + 1}"))


def _conversation(draft: Draft, task: Source, prompts: Source) -> None:
    task.skip("toolchain")
    parts = task.child("tools_config")
    parts.skip("input", "output")
    _settings(draft, task.child("task_config"))
    _languages(draft, parts.child("transcriber"))
    tools = BolnaTools(draft, parts.child("api_tools"))
    llm = parts.child("llm_agent")
    llm.skip("agent_type", "agent_flow_type")
    config = llm.child("llm_config") or llm
    if config.has("nodes"):
        read_graph(draft, config, tools)
        draft.flow["briefing"] = (
            f"{draft.words(prompts, 'system_prompt')}\n\n{draft.flow['briefing']}".strip()
        )
        return
    if config.has("agent_map"):
        _agents(draft, config, prompts)
    else:
        instructions = draft.words(prompts, "system_prompt") or draft.words(
            config, "prompt", "agent_information"
        )
        if not instructions:
            draft.notes.add("", "The export has no prompt (agent_prompts). Write the step's instructions.")
        draft.extra("conversation", "reply", instructions=instructions)
        draft.flow |= {
            "knowledge": read_knowledge(draft, config),
            "models": tidy(reply=read_model(draft, config)),
        }
    draft.flow.setdefault("start", next(iter(draft.steps)))
    tools.offer({})


def _agents(draft: Draft, config: Source, prompts: Source) -> None:
    """A multi-agent picks one of its agents on every turn, by what the caller's words resemble."""
    agents, routes = config.child("agent_map"), config.child("agent_routing_config")
    for name in agents.data or ["conversation"]:
        instructions = draft.words(prompts.child(name), "system_prompt")
        step = draft.extra(
            name, "reply", instructions=instructions, model=read_model(draft, agents.child(name))
        )
        examples = routes.child(name).texts("utterances")
        path = tidy(when="ai", condition=f"The caller needs {name.replace('_', ' ')}", examples=examples)
        draft.link(None, step["id"], path, config)
        if name == config.text("default_agent"):
            draft.flow["start"] = step["id"]


def _languages(draft: Draft, transcriber: Source) -> None:
    listed = isinstance(transcriber.data.get("keywords"), list)
    draft.favour(transcriber.texts("keywords") if listed else transcriber.text("keywords").split(","))
    language = transcriber.text("language")
    # "multi-hi" is English mixed with Hindi.
    mixed = ["en", language.removeprefix("multi-")] if language.startswith("multi-") else [language]
    for code in (transcriber.text("active"), *mixed, *transcriber.mapping("multilingual")):
        draft.speaks(code)


def _settings(draft: Draft, config: Source) -> None:
    draft.set(
        hang_up_after_silence=config.number("hangup_after_silence"),
        max_seconds=config.number("call_terminate", 1),
        words_to_interrupt=config.count("number_of_words_for_interruption"),
        hang_up_when_done=config.flag("hangup_after_LLMCall"),
        talk_over_closing=config.flag("interruptible_hangup_message"),
        still_there_after=config.number("trigger_user_online_message_after", 1),
        voicemail="hang_up" if config.flag("voicemail") else None,
        welcome_pause=config.number("welcome_message_delay", per=1000),
        ignore_caller_during_welcome=config.flag("discard_pre_welcome_utterance"),
    )
    draft.phrases["still_there"] = draft.spoken(config, "check_user_online_message")
    draft.phrases["goodbye"] = draft.spoken(config, "call_hangup_message")
