"""Each platform's post-call analysis, as `after_call` fields. Every call gets a summary unasked."""

import re

from flows.convert.draft import Draft, Json, tidy
from flows.convert.fields import listed_fields, merged, read_field, schema_fields
from flows.convert.source import Source

MOST = 30
SUCCESS = "Whether the call did what it was for"
RETELL_PRESETS: dict[str, Json] = {
    "successful": {"name": "call_successful", "type": "yes_no", "meaning": SUCCESS},
    "sentiment": {
        "name": "user_sentiment",
        "type": "choice",
        "choices": ["Positive", "Neutral", "Negative"],
        "meaning": "How the caller felt",
    },
}
VAPI_RUBRICS: dict[str, Json] = {
    "PassFail": {"type": "yes_no"},
    "NumericScale": {"type": "number", "min": 1, "max": 10},
    "PercentageScale": {"type": "number", "min": 0, "max": 100},
    "DescriptiveScale": {"type": "choice", "choices": ["Excellent", "Good", "Fair", "Poor"]},
    "LikertScale": {
        "type": "choice",
        "choices": ["Strongly Agree", "Agree", "Neutral", "Disagree", "Strongly Disagree"],
    },
}
BOLNA_TYPES = {"numeric": "number", "boolean": "yes_no", "email": "email"}
# A line of Bolna's extraction prompt, such as "1. user_name: Yield the caller's name".
NAMED_LINE = re.compile(r"^[ \t]*(?:[-*•]|\d+[.)])?[ \t]*[\"*`]*(\w[\w -]{0,40}?)[\"*`]*[ \t]*[:=]", re.M)


def add(draft: Draft, fields: list[Json]) -> None:
    if not (fields := merged(draft.flow.get("after_call", {}).get("fields", []), fields)):
        return
    if left := ", ".join(field["name"] for field in fields[MOST:]):
        draft.notes.add("", f"A flow has {MOST} analysis fields at most, so these were left out: {left}.")
    draft.flow["after_call"] = {"fields": fields[:MOST]}


def own_summary(source: Source) -> None:
    source.note("Callpath summarises every call in its own way, so the summary's prompt was left out.")


def read_retell(draft: Draft, agent: Source) -> None:
    items = [*agent.children("post_call_analysis_data"), *agent.children("post_chat_analysis_data")]
    presets = {name: draft.words(agent, f"analysis_{name}_prompt") for name in ("summary", "successful")}
    presets = tidy(**presets, sentiment=draft.words(agent, "analysis_user_sentiment_prompt"))
    own = []
    for item in items:
        item.skip("required")
        if item.text("type") == "system-presets":
            presets[item.text("name").rpartition("_")[2]] = draft.words(item, "description")
        else:
            own.append(item)
    if presets.get("summary"):
        own_summary(agent)
    draft.model(agent.text("post_call_analysis_model"))
    known = [field | tidy(meaning=presets[name]) for name, field in RETELL_PRESETS.items() if name in presets]
    add(draft, [*listed_fields(draft, own, "name"), *known])


def read_vapi(draft: Draft, owner: Source) -> None:
    plan, artifacts = owner.child("analysisPlan"), owner.child("artifactPlan")
    plan.skip("minMessagesThreshold")
    if _prompt(draft, plan.child("summaryPlan")) or plan.text("summaryPrompt"):
        own_summary(plan)
    add(draft, schema_fields(draft, plan.child("structuredDataSchema")))
    several = [item.child("plan") for item in plan.children("structuredDataMultiPlan") if item.text("key")]
    for each in (plan.child("structuredDataPlan"), *several):
        if each.flag("enabled") is not False:
            add(draft, schema_fields(draft, each.child("schema")))
    for output in artifacts.children("structuredOutputs"):
        schema, name = output.child("schema"), output.text("name") or "output"
        if schema.has("properties"):
            add(draft, schema_fields(draft, schema))
        else:
            add(draft, [tidy(meaning=draft.words(output, "description")) | read_field(draft, name, schema)])
    if ids := ", ".join(artifacts.texts("structuredOutputIds")):
        owner.note(
            f"The export names these outputs but doesn't hold them. Add them under After the call: {ids}."
        )

    success = plan.child("successEvaluationPlan")
    rubric = success.text("rubric") or plan.text("successEvaluationRubric")
    prompt = _prompt(draft, success) or draft.words(plan, "successEvaluationPrompt")
    if (is_on := success.flag("enabled")) or (is_on is None and (rubric or prompt)):
        field = {"name": "success_evaluation", **VAPI_RUBRICS.get(rubric or "PassFail", {"type": "text"})}
        # What is read after the call can't be asked again, so it has no limits and the scale goes in words.
        scale = f" From {field.pop('min')} to {field.pop('max')}." if "min" in field else ""
        add(draft, [field | {"meaning": f"{prompt or SUCCESS}{scale}"}])


def _prompt(draft: Draft, plan: Source) -> str:
    """Its instructions, less the lines that only hand a model the transcript or the rubric."""
    messages = plan.children("messages")
    for message in messages:
        message.skip_rest()
    lines = (line for m in messages if m.text("role") == "system" for line in m.text("content").splitlines())
    return " ".join(line.strip() for line in lines if line.strip() and "{{" not in line)


def read_bolna_task(draft: Draft, task: Source) -> bool:
    """False for a task that is no analysis."""
    kind = task.text("task_type")
    if kind == "extraction":
        llm = Source(task.mapping("tools_config"), draft.notes, task.where).child("llm_agent")
        prompt = draft.words(llm.child("llm_config"), "extraction_details") or draft.words(
            llm, "extraction_details"
        )
        _, *parts = NAMED_LINE.split(prompt)
        named = list(zip(parts[::2], parts[1::2], strict=True)) or [("extraction", prompt)] * bool(prompt)
        for name, meaning in named:
            described = Source({"description": " ".join(meaning.split())}, draft.notes, task.where)
            add(draft, [read_field(draft, name, described)])
        if not named:
            task.note("This extraction task has no prompt, so it was left out.")
    return kind in ("extraction", "summarization")


def read_bolna_dispositions(draft: Draft, owner: Source) -> None:
    for item in owner.children("dispositions", "Disposition"):
        item.skip("id", "category", "model", "agent_ids", "is_subjective", "created_at", "updated_at")
        options = item.children("objective_options") if item.flag("is_objective") is not False else []
        cases = {value: draft.words(each, "condition") for each in options if (value := each.text("value"))}
        meaning = [
            draft.words(item, "question"),
            *(f"{value}: {when}" for value, when in cases.items() if when),
        ]
        field = read_field(draft, item.text("name") or "disposition", Source({}, draft.notes, item.where))
        kind = BOLNA_TYPES.get(item.text("subjective_type"), field["type"])
        add(
            draft,
            [
                field
                | tidy(
                    type="choice" if cases else kind, choices=list(cases), meaning=" ".join(meaning).strip()
                )
            ],
        )
