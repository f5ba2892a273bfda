"""Which parameters a model takes: known for OpenAI's families, and learned from refusals for the rest."""

import re
from dataclasses import dataclass, field
from typing import Any

from integrations.llm.servers import OPENAI_URL, ModelFailed, Server

NEVER_STOPS = r"gpt-6[\d.]*-astra|gpt-6\.[12]-sol"
# The lowest effort of each family, the first match winning. None: the family doesn't reason.
FAMILIES = (
    (r"gpt-[34]|chatgpt|gpt-5[\d.]*-chat", None),
    (rf"o\d|{NEVER_STOPS}", "low"),
    (r"gpt-5($|-)", "minimal"),
    (r"gpt-\d", "none"),
)
# Open models that think for seconds unless they are told not to, and the least that each takes.
THINKERS = ((r"gpt-oss", "low"), (r"qwen-?3(?!.*(instruct|coder|thinking))", "none"))
# `max_completion_tokens` counts the reasoning too.
ROOM_TO_REASON = 2000
TOP_LOGPROBS = 5

# How a refusal names each parameter that a request can do without.
OPTIONAL = {
    "logprobs": r"log_?probs",
    "stream_options": r"stream_options|include_usage",
    "parallel_tool_calls": r"parallel_tool_calls",
    "store": r"\bstore\b",
    "temperature": r"temperature",
    "reasoning_effort": r"reasoning[_. ]effort",
    "tool_choice": r"tool_choice",
    "max_tokens": r"max_tokens\b.*(support|max_completion_tokens)|support.*max_tokens",
    "max_completion_tokens": r"max_completion_tokens",
    "response_format": r"response_format|json_schema",
}
# Not 401 or 429, which are about the account.
REFUSALS = (400, 403, 422, 500, 501)
OTHER_LIMIT = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


@dataclass(frozen=True)
class Llm:
    server: Server
    model: str
    temperature: float | None = None
    max_tokens: int = 400
    effort: str | None = None
    starts_thinking: bool = False  # its reasoning has only a closing tag
    # What staff should know of a request that was still answered.
    remarks: list[str] = field(default_factory=list, compare=False, init=False)


def parameters(llm: Llm, *, logprobs: bool = False, tools: bool = False) -> dict[str, Any]:
    name = llm.model.lower().removeprefix("ft:").removeprefix("openai/")
    family = [lowest for pattern, lowest in FAMILIES if re.match(pattern, name)]
    effort = _effort(llm.effort, family[0], tools) if family else llm.effort
    if not family and not effort:
        effort = next((least for pattern, least in THINKERS if re.search(pattern, name)), None)
    reasons = effort not in (None, "none")
    is_openai = bool(family) or llm.server.url.startswith(OPENAI_URL)

    # Ollama ignores `max_completion_tokens`, and OpenAI's newer models refuse `max_tokens`.
    limit = "max_completion_tokens" if is_openai else "max_tokens"
    found: dict[str, Any] = {"model": llm.model, limit: llm.max_tokens + ROOM_TO_REASON * reasons}
    if is_openai:
        found["store"] = False
    if effort:
        found["reasoning_effort"] = effort
    if not (family and reasons):
        if llm.temperature is not None:
            found["temperature"] = llm.temperature
        if logprobs:
            found |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
    return found


def takes_no_tools(llm: Llm) -> bool:
    """Chat Completions allows these models' tools only at an effort that they don't have."""
    return bool(re.match(NEVER_STOPS, llm.model.lower()))


def _effort(wanted: str | None, lowest: str | None, tools: bool) -> str | None:
    # On Chat Completions the models that can stop reasoning must, to be given tools.
    if lowest is None or wanted is None or (tools and lowest == "none"):
        return lowest
    return lowest if wanted in ("none", "minimal") else wanted


def refused(failure: ModelFailed, request: dict[str, Any]) -> str | None:
    """The optional parameter that this failure blames."""
    if failure.status not in REFUSALS or (
        "response_format" in request and blames_streaming(failure, request)
    ):
        return None
    sent = [name for name in OPTIONAL if name in request]
    return next((name for name in sent if re.search(OPTIONAL[name], str(failure), re.IGNORECASE)), None)


def blames_streaming(failure: ModelFailed, request: dict[str, Any]) -> bool:
    """A schema or logprobs that are refused only in a stream are worth more than the stream."""
    return bool(request.get("stream") and re.search(r"\bstream(ing|ed)?\b", str(failure), re.IGNORECASE))


def without(request: dict[str, Any], names: set[str]) -> dict[str, Any]:
    dropped = names | ({"top_logprobs"} if "logprobs" in names else set())
    kept = {name: value for name, value in request.items() if name not in dropped}
    for name in names & request.keys():
        if name in OTHER_LIMIT and OTHER_LIMIT[name] not in names:
            kept[OTHER_LIMIT[name]] = request[name]
        elif name == "response_format":
            kept[name] = {"type": "json_object"}
    return kept
