import json

import pytest

from flows.convert import ConvertError, convert
from flows.spec import check
from tests.flows.convert.chat import noted
from tests.flows.convert.sources import EVERY, retell, talk, vapi_workflow


def conditions(value):
    if isinstance(value, dict):
        for key, item in value.items():
            if key in ("condition", "transition_condition"):
                yield item if isinstance(item, str) else item.get("prompt", "")
            yield from conditions(item)
    elif isinstance(value, list):
        for item in value:
            yield from conditions(item)


def nodes(value):
    if isinstance(value, dict):
        return value.get("nodes") or nodes(list(value.values()))
    return next(filter(None, map(nodes, value)), []) if isinstance(value, list) else []


def test_every_sample_keeps_its_nodes_and_conditions(shared):
    files = sorted((shared / "data" / "flows").glob("*.json"))
    assert files
    for file in files:
        source = json.loads(file.read_text())
        converted = convert(source)
        assert converted.platform == file.name.partition("-")[0]
        assert check(converted.flow).errors == []
        names = {step.get(key) for step in converted.flow["steps"] for key in ("id", "title")}
        assert {node.get("id") or node["name"] for node in nodes(source)} <= names
        text = json.dumps(converted.flow, ensure_ascii=False)
        assert [words for words in conditions(source) if words.strip() not in text] == []


@pytest.mark.parametrize("make", EVERY)
def test_wrappers_change_nothing_and_the_result_passes_through(make):
    flow = convert(make()).flow
    assert convert([make()]).flow == convert({"data": {"item": make()}}).flow == flow
    again = convert(flow)
    assert (again.flow, again.platform, again.notes) == (flow, "callpath", [])


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (None, "isn't a Bolna, Retell, Vapi or Callpath flow"),
        ({"nodes": [{"id": 1}], "edges": []}, "isn't a Bolna"),
        ([vapi_workflow(), vapi_workflow()], "list of 2 agents"),
        ({"start_node_id": "a", "nodes": []}, "no nodes"),
        (
            {"format": 1, "name": "A", "steps": [{"id": "a", "kind": "sing"}]},
            "Callpath flow, but it has errors",
        ),
        (retell(*(talk(f"n{n}") for n in range(1001))), "more than 1,000 steps"),
        (json.loads("[" * 50 + "]" * 50), "nested"),
    ],
)
def test_what_cannot_be_converted_gets_its_cause(document, cause):
    with pytest.raises(ConvertError, match=cause):
        convert(document)


def test_unknown_keys_are_named_without_their_values():
    converted = convert(retell(talk("a", mood="wistful"), weather="drizzle"))
    assert noted(converted, 'Node "a"', "mood")
    assert noted(converted, "weather")
    assert not noted(converted, "wistful")


@pytest.mark.parametrize(
    ("instructions", "sample"),
    [
        ("Be warm. Say: 'Hi, it's {{shop}}. Can I help?' Then listen.", "Hi, it's {shop}. Can I help?"),
        ('Ask "What is your postcode?"', "What is your postcode?"),
        ("Ask the caller when they want their sofa.", "Please tell me when you want your sofa."),
        ("Confirm '{{size}} in blue' with the caller.", "Can you confirm {size} in blue?"),
        ("Tell the caller about delivery: It costs $4.50. Be brief.", "Delivery: It costs $4.50."),
        ('Never say "we guarantee it".', None),
        ('If they are cross, say "I am sorry to hear that."', None),
        ("Tell the caller that their refund is approved.", None),
    ],
)
def test_samples_come_only_from_words_that_are_always_safe_to_say(instructions, sample):
    assert convert(retell(talk("a", instructions))).flow["steps"][0].get("samples") == sample


def test_the_command_prints_the_flow_and_lists_the_rest_apart(callpath, tmp_path):
    file = tmp_path / "movers.json"
    file.write_text(json.dumps(vapi_workflow() | {"backgroundSound": "office"}), encoding="utf-16")
    done = callpath("convertflow", file)
    assert (done.returncode, json.loads(done.stdout)) == (0, convert(vapi_workflow()).flow)
    assert "backgroundSound" in done.stderr


def test_the_command_refuses_other_json(callpath, tmp_path):
    (file := tmp_path / "other.json").write_text('{"hello": 1}')
    done = callpath("convertflow", file)
    assert (done.returncode, done.stdout) == (1, "")
    assert "isn't a Bolna" in done.stderr
    assert "Traceback" not in done.stderr
