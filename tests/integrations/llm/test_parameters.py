import pytest

from integrations.llm import Llm, Server
from integrations.llm.parameters import parameters

SERVER = Server("https://llm.example/v1")


@pytest.mark.parametrize(
    ("model", "wanted", "tools", "effort", "samples"),
    [
        ("gpt-4.1-mini", "high", False, None, True),
        ("o4-mini", None, False, "low", False),
        ("o3", "none", False, "low", False),
        ("gpt-5-nano", None, False, "minimal", False),
        ("gpt-5.4", None, False, "none", True),
        ("gpt-6-luna", None, False, "none", True),
        ("gpt-6-luna", "minimal", False, "none", True),
        ("gpt-6-luna", "high", False, "high", False),
        ("gpt-6-luna", "high", True, "none", True),
        ("gpt-6-sol", None, False, "none", True),
        ("gpt-6.1-sol", None, False, "low", False),
        ("openai/gpt-6.1-astra", "none", False, "low", False),
    ],
)
def test_each_openai_family_gets_only_what_it_takes(model, wanted, tools, effort, samples):
    sent = parameters(Llm(SERVER, model, temperature=0, effort=wanted), logprobs=True, tools=tools)
    assert (sent.get("reasoning_effort"), "temperature" in sent, "logprobs" in sent) == (
        effort,
        samples,
        samples,
    )
    assert (sent["store"], "max_tokens" in sent) == (False, False)
    assert sent["max_completion_tokens"] == (400 if samples else 2400)


@pytest.mark.parametrize(("model", "effort"), [("qwen3:8b", "none"), ("openai/gpt-oss-20b", "low")])
def test_open_models_that_think_are_told_to_think_least(model, effort):
    assert parameters(Llm(SERVER, model))["reasoning_effort"] == effort
    assert parameters(Llm(SERVER, model, effort="high"))["reasoning_effort"] == "high"


@pytest.mark.parametrize("model", ["llama3.2", "qwen3-coder:30b", "olmo2"])
def test_other_models_get_the_portable_parameters(model):
    assert parameters(Llm(SERVER, model, temperature=0)) == {
        "model": model,
        "max_tokens": 400,
        "temperature": 0,
    }
