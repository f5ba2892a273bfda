import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.support.llm_server import error, llm  # noqa: F401

PATHS = {"yes": "The caller agrees.", "no": "The caller declines."}
DECISION = {"question": "Shall I book it?", "reply": "Sí, señor", "paths": PATHS}
ANSWER = {"question": "Which day?", "reply": "Tomorrow.", "type": "date", "today": "2019-03-01"}


@pytest.fixture
def evaluate(tmp_path):
    def run(*lines, flags=("--json",), encoding="utf-8", newline="\n"):
        texts = [line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in lines]
        run.file.write_bytes(newline.join(texts).encode(encoding))
        printed = io.StringIO()
        call_command("evaluate", run.file, "--out", tmp_path / "out.jsonl", *flags, stdout=printed)
        return json.loads(printed.getvalue()) if "--json" in flags else printed.getvalue()

    run.file = tmp_path / "turns.jsonl"
    run.out = lambda: [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    return run


@pytest.fixture
def model(llm):  # noqa: F811
    return llm


def test_right_wrong_missed_and_calibration(model, evaluate):
    picks = [("go_to_yes", 1), ("go_to_yes", 0.9), ("none", 0.6), ("none", 0.6), ("go_to_no", 0.3)]
    model.fills(*({"path": path, "confidence": confidence} for path, confidence in picks))
    labelled = [("a", "yes"), ("a", None), ("b", "no"), ("b", None)]
    found = evaluate(*(DECISION | {"source": s, "expect": e} for s, e in labelled), DECISION | {"id": "x"})
    whole = found["decisions"]["all"]
    assert [whole[key] for key in ("items", "scored", "right", "wrong", "missed")] == [5, 4, 0.5, 0.25, 0.25]
    assert whole["calibration_error"] == pytest.approx((0.45 + 0.1) / 2)
    assert [found["decisions"]["sources"][source]["wrong"] for source in ("a", "b", "")] == [0.5, 0, None]
    assert evaluate.out()[2:] == [
        {"id": 3, "got": None, "confidence": 0.6},
        {"id": 4, "got": None, "confidence": 0.6},
        {"id": "x", "got": "no", "confidence": 0.3},
    ]


def test_only_the_items_own_paths_are_offered_and_its_label_is_never_sent(model, evaluate):
    evaluate(DECISION | {"expect": "yes"}, DECISION | {"expect": "no"})
    schema = model.requests[0]["response_format"]["json_schema"]["schema"]["properties"]
    assert (schema["path"]["enum"], "request" in schema) == (["go_to_yes", "go_to_no", "none"], False)
    assert model.requests[0]["messages"][1:] == model.requests[1]["messages"][1:]


def test_the_built_in_models_answer_by_the_items_own_date(evaluate):
    printed = evaluate(
        ANSWER | {"expect": "2019-03-02"}, DECISION | {"reply": "Yes.", "expect": "yes"}, flags=()
    )
    assert [line["got"] for line in evaluate.out()] == ["2019-03-02", "yes"]
    assert [line.split()[3] for line in printed.splitlines() if line.startswith("All")] == ["100.0%"] * 2


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n\r\n"), ("cp1252", "\r")]
)
def test_a_file_saved_another_way_reads_the_same(model, evaluate, encoding, newline):
    evaluate(DECISION, DECISION, encoding=encoding, newline=newline)
    assert [sent["messages"][-1]["content"] for sent in model.requests] == ["Sí, señor"] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"reply": ', "Line 2 isn't valid JSON at column"),
        ("[1]", "Line 2 isn't a JSON object"),
        ({"reply": "Yes."}, "Line 2: it needs either paths"),
        (DECISION | {"expect": "maybe"}, "Line 2: expect is 'maybe', which isn't one of its paths"),
        (DECISION | {"reply": "x" * 10_001}, "Line 2: reply: String should have at most 10000"),
        (ANSWER | {"type": "colour"}, "Line 2: type: Input should be"),
        (ANSWER | {"type": "number", "expect": True}, "Line 2: expect is True"),
        (ANSWER | {"today": "01/03/2019"}, "Line 2: today: write it as YYYY-MM-DD"),
        (ANSWER | {"language": "English"}, "Line 2: language: write it as a code"),
        (ANSWER | {"reply": None, "audio": "gone.wav"}, "Line 2: "),
    ],
)
def test_a_bad_line_is_named_and_the_others_are_still_answered(model, evaluate, line, cause):
    with pytest.raises(CommandError, match=cause):
        evaluate(DECISION, line, DECISION)
    assert [each["id"] for each in evaluate.out() if each["confidence"]] == [1, 3]


@pytest.mark.parametrize(("text", "cause"), [("", "is empty"), (json.dumps([DECISION]), "a line of its own")])
def test_a_file_that_is_no_list_of_lines_is_refused(evaluate, text, cause):
    with pytest.raises(CommandError, match=cause):
        evaluate(text)


def test_a_dead_model_is_an_error_and_not_a_score(model, evaluate):
    model.form = error(500, "Down.")
    with pytest.raises(CommandError, match="failed on every item"):
        evaluate(DECISION | {"expect": None})


def test_the_list_is_never_overwritten(model, evaluate):
    with pytest.raises(CommandError, match="would overwrite"):
        evaluate(DECISION, flags=("--out", evaluate.file))
    assert json.loads(evaluate.file.read_text()) == DECISION


def test_an_audio_item_is_heard_first(shared, evaluate):
    item = json.loads((shared / "data/heard.jsonl").read_text().splitlines()[0])
    (evaluate.file.parent / "clip.wav").write_bytes((shared / "data" / item["audio"]).read_bytes())
    assert evaluate(item | {"audio": "clip.wav"})["answers"]["all"]["right"] == 1


def test_decisions_are_played_with_the_engines_checks(model, evaluate):
    # Sure and wrong; checked and denied; checked and confirmed; too unsure to move.
    picks = [("go_to_no", 0.9), ("go_to_no", 0.6), ("go_to_yes", 0.6), ("go_to_yes", 0.3)]
    model.fills(*({"path": path, "confidence": confidence} for path, confidence in picks))
    found = evaluate(*(DECISION | {"expect": expect} for expect in ("yes", None, "yes", "yes")))
    assert found["decisions"]["with_checks"] == {"wrong": 0.25, "right": 0.5, "checked": 0.5}


def test_an_answer_may_have_a_pattern_a_region_and_alternatives(evaluate):
    code = {"type": "code", "pattern": r"[A-Z]{2}-\d\d", "reply": "bravo delta to three", "expect": "bd23"}
    phone = {"type": "phone", "region": "gb", "reply": "020 7946 0000", "expect": "+442079460000"}
    found = evaluate(code, phone, phone | {"alternatives": []}, phone | {"alternatives": ["020 7946 0001"]})
    assert found["answers"]["all"]["right"] == 1
    _, typed, heard, torn = (item["confidence"] for item in evaluate.out())
    assert typed > heard > torn


@pytest.mark.parametrize(
    ("keys", "cause"), [({"pattern": "("}, "bad regex"), ({"region": "UK"}, "region: write it as a country")]
)
def test_a_bad_pattern_or_region_is_named(evaluate, keys, cause):
    with pytest.raises(CommandError, match=cause):
        evaluate({"type": "code", "reply": "A1"} | keys)
