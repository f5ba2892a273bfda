"""Whole calls with the built-in models. The scenarios are model-written and model-labelled."""

from pathlib import Path

import pytest

from calls.scenarios import play, read_file
from calls.understanding.mind import Mind

# The models' known misses, which docs/conversation.md counts. Each costs the caller another try.
MISSES = {
    "faq: I want to send something back",
    "faq: When do I get my money back?",
}


@pytest.mark.parametrize(
    "file", sorted((Path(__file__).parent / "conversations").glob("*.json")), ids=lambda file: file.stem
)
async def test_the_conversations_hold(file):
    flow, scenarios = read_file(file)
    mind = Mind.standalone()
    results = [await play(flow, scenario, mind, zone="UTC") for scenario in scenarios]
    failed = {result.name: result.failures for result in results if not result.passed}
    assert {name: failures for name, failures in failed.items() if name not in MISSES} == {}
