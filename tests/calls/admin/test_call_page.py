import copy
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.contrib import admin
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from calls.lifecycle.transitions import end_unconnected
from calls.models import Call, Decision, Note, ToolCall, Utterance
from calls.review.corrections import words_of
from tests.calls.admin.reading import having, texts

ROWS = "//ol[@id='timeline']/li"
AI = {"by": "ai", "to": "bye", "path": "leaves", "reason": "They said bye.", "model": "small", "ms": 120}
WEIGHED = [
    {"path": "leaves", "to": "bye", "text": "The caller leaves.", "chance": 0.55},
    {"path": None, "to": None, "text": "None of these", "chance": 0.45},
    {"path": "by_word", "to": "pin", "text": "_message isn't pin.", "chance": None},
]


def test_the_four_kinds_of_row_are_one_timeline(staff, past):
    one = past(outcome="all_done", step="bye", input_tokens=1200, output_tokens=34, data={"items": 3})
    one.said("agent", "What do you", cut=True, passages=[{"text": "We open at nine.", "source": "hours.md"}])
    one.said("caller", "mm", aside=True)
    one.add(Note, kind="event", text="paid", data={"sum": 5})
    one.add(ToolCall, name="find", arguments={"items": "7"}, status="ok", answer={"found": True}, ms=80)
    one.add(Decision, **AI, confidence=0.93, measured=False, collected={"day": "2027-01-04"})

    page = staff.get(one.url)

    line, aside, event, tool, decision = texts(page, ROWS)
    assert "What do you Cut off here" in line and "We open at nine.hours.md" in line
    assert "mm Said over the agent, and took no path" in aside
    assert "The event paid arrived sum5" in event
    assert all(part in tool for part in ("Called find", "80 ms", "items7", '"found": true'))
    assert "Main menu → Goodbye AI 93% self-rated small · 120 msThey said bye." in decision
    assert "day2027-01-04" in decision
    assert texts(page, having("route") + "/li") == ["Main menu", "Goodbye"]
    assert texts(page, having("summary")) == [
        "All done The call reached the end of its flow. It ended on Goodbye. "
        "No doubtful decisions, and no faults."
    ]
    assert {"items3", "Tokens1,200 in, 34 out"} <= set(texts(page, "//aside//dl/div"))


def test_an_early_answer_is_shown_and_reviewed_by_the_words_that_gave_it(staff, past):
    one = past()
    one.said("caller", "Friday")
    answer = {"value": 4, "confidence": 0.9, "words": "A table for four"}
    skipped = one.add(Decision, by="next", to="bye", reason="It had come.", confidence=1, answer=answer)

    assert "Answered early, and read as 4, 90% sure" in texts(staff.get(one.url), ROWS)[1]
    assert words_of(skipped) == "A table for four"


def test_the_summary_jumps_to_faults_and_then_to_doubts(staff, past):
    one = past()
    one.said("caller", "I suppose")
    doubt = one.add(Decision, **AI, confidence=0.55, measured=True, alternatives=WEIGHED)
    one.add(Decision, **AI, confidence=0.95, measured=True)
    one.add(ToolCall, name="find", status="error", error="It took too long.")
    one.add(Note, kind="fault", text="The voice failed.")

    page = staff.get(one.url)

    assert texts(page, having("worry-what")) == [
        "find: It took too long.",
        "The voice failed.",
        "I suppose led to Goodbye, 55% sure",
    ]
    tree = html.fromstring(page.text)
    targets = [tree.get_element_by_id(link[1:]) for link in tree.xpath(having("worry") + "/@href")]
    assert targets[-1].get("data-decision") == str(doubt.pk)
    assert texts(page, "//details[@open]/ul/li") == [
        "55%The caller leaves. → Goodbye",
        "45%None of these",
        "Rule missed_message isn't pin. → Your PIN",
    ]


def test_a_pick_under_its_floor_is_shown_as_the_pick(staff, past):
    one = past()
    stay = {"by": "stay", "reason": "Too low.", "flag": "under_floor", "alternatives": WEIGHED}
    one.add(Decision, **stay, confidence=0.55, measured=True)
    page = staff.get(one.url)
    assert texts(page, having("is-picked")) == ["55%The caller leaves. → Goodbye"]
    assert "Under its floor" in texts(page, having("worry"))[0]


def test_a_rule_is_only_as_sure_as_the_answer_that_it_read(staff, past):
    one = past()
    answer = {"value": False, "confidence": 0.6, "reason": "It sounds like a no.", "measured": True}
    one.add(Decision, by="rule", to="bye", reason="It is no.", confidence=1, answer=answer, model="builtin")
    page = staff.get(one.url)
    assert texts(page, having("sure")) == ["60% measured"]
    assert texts(page, having("decision-answer")) == ["Read as no, 60% sure. It sounds like a no."]


def test_a_routine_move_has_no_bar_and_only_certainty_reads_100(staff, past):
    one = past()
    one.add(Decision, by="next", to="pin", reason="It goes on.", confidence=1)
    one.add(Decision, **AI, confidence=0.999, measured=True)
    page = staff.get(one.url)
    assert texts(page, having("routine") + "/summary") == ["Main menu → Your PIN · Next step"]
    assert texts(page, having("decision-confidence")) == ["99%"]


@pytest.mark.parametrize(("times", "worries"), [(2, 0), (4, 1)])
def test_an_agent_that_keeps_saying_one_line_is_stuck(staff, past, times, worries):
    one = past()
    for _ in range(times):
        one.said("agent", "What do you need?")
        one.said("caller", "Help")
    expected = ["The agent said the same line 4 times in a row at Main menu"] * worries
    assert texts(staff.get(one.url), having("worry-what")) == expected


def test_titles_come_from_the_calls_own_version(staff, past, front_desk_agent):
    one = past()
    one.add(Decision, **AI, confidence=0.9, measured=True)
    document = copy.deepcopy(front_desk_agent.document())
    document["steps"][0]["title"] = "Renamed"
    front_desk_agent.save_flow(document)
    front_desk_agent.publish()
    assert texts(staff.get(one.url), having("decision-move")) == ["Main menu → Goodbye"]


def test_words_stay_text(staff, past):
    words = '<b id="mine">5 < 6 & "so"</b>'
    one = past(data={words: words}, collected_fields={"note": words}, external_id=words)
    one.said("caller", words, passages=[{"text": words, "source": words}])
    answer = {"value": words, "confidence": 0.2, "reason": words}
    one.add(Decision, by="stay", reason=words, confidence=1, answer=answer, collected={"note": words})
    one.add(ToolCall, name=words, arguments={"a": words}, answer=[words], status="error", error=words)
    one.add(Note, kind="fault", text=words)

    page, found = staff.get(one.url), staff.get("/admin/calls/call/", {"q": words})

    assert texts(page, having("said-text")) == texts(found, "//mark") == [words]
    assert texts(page, "//b") == texts(found, "//b") == []


def test_a_voice_turn_shows_where_its_time_went(staff, past):
    one = past(channel="web", draft_hits=3, draft_misses=1, draft_tokens=90)
    timings = {"total": 900, "speaking": 100, "thinking": 50, "listening": 350, "end_of_turn": 400}
    one.said("caller", "Two words", at=one.start + timedelta(seconds=10))
    one.said("agent", "Hello.", timings=timings)
    page = staff.get(one.url)
    assert texts(page, having("waits") + "/*[text()]") == [
        "900 ms to first sound", "Pause 400", "Listening 350", "Thinking 50", "Voice 100",
    ]  # fmt: skip
    assert html.fromstring(page.text).xpath(having("is-caller") + "/@data-at") == ["8.45"]
    assert "3 of 4 used, 90 extra tokens" in texts(page, "//dd")


def test_a_call_that_never_connected_says_why(staff, past):
    one = past(channel="phone", to_number="+14155550100", status="queued", outcome="", started_at=None)
    end_unconnected(one.call.pk, "failed", "The carrier refused the number.")
    page = staff.get(one.url)
    assert texts(page, having("summary-outcome")) == ["Failed A fault stopped the call."]
    assert texts(page, having("worry-what")) == ["The carrier refused the number."]


def test_a_thousand_turns_take_no_more_queries_than_one(staff, past):
    def queries(turns):
        one = past()
        rows = [
            (one.row(Utterance, speaker="caller", text="Hi"), one.row(Decision, **AI, confidence=0.9))
            for _ in range(turns)
        ]
        Utterance.objects.bulk_create(line for line, _ in rows)
        Decision.objects.bulk_create(decision for _, decision in rows)
        with CaptureQueriesContext(connection) as made:
            assert staff.get(one.url).text.count("data-decision=") == turns
        return len(made)

    queries(1)  # A session's first page also stores when it was last used.
    assert queries(1000) == queries(1)


def test_another_template_can_add_actions(staff, past, settings, tmp_path, monkeypatch):
    (tmp_path / "more.html").write_text(
        '{% extends "calls/call.html" %}{% block page_actions %}<u>page</u>{% endblock %}'
        "{% block decision_actions %}<u>{{ decision.reason }}</u>{% endblock %}"
    )
    engine = settings.TEMPLATES[0]
    settings.TEMPLATES = [engine | {"DIRS": [tmp_path, *engine["DIRS"]]}]
    monkeypatch.setattr(admin.site.get_model_admin(Call), "change_form_template", "more.html")
    one = past()
    one.said("caller", "Bye")
    one.add(Decision, by="next", to="pin", reason="First.", confidence=1)
    one.add(Decision, **AI, confidence=0.9, measured=True)
    assert texts(staff.get(one.url), "//u") == ["page", "First.", "They said bye."]


@pytest.fixture
def recorded(past, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    call = past(channel="web").call
    call.recording.save("call.wav", ContentFile(b"0123456789"))
    return call


@pytest.mark.parametrize(
    ("asked", "status", "sent", "span"),
    [
        ("", 200, b"0123456789", None),
        ("bytes=2-4", 206, b"234", "bytes 2-4/10"),
        ("bytes=7-", 206, b"789", "bytes 7-9/10"),
        ("bytes=-2", 206, b"89", "bytes 8-9/10"),
        ("bytes=50-", 416, b"", "bytes */10"),
        ("chapters", 200, b"0123456789", None),
    ],
)
def test_the_recording_is_served_in_ranges(staff, recorded, asked, status, sent, span):
    async def body():
        return b"".join([chunk async for chunk in answer]) if answer.streaming else answer.content

    answer = staff.get(f"/admin/calls/call/{recorded.pk}/recording/", headers={"Range": asked})
    assert (answer.status_code, async_to_sync(body)(), answer.get("Content-Range")) == (status, sent, span)
    assert "private" in answer["Cache-Control"]


def test_a_recording_whose_file_is_gone_is_not_found(staff, recorded):
    recorded.recording.storage.delete(recorded.recording.name)
    assert staff.get(f"/admin/calls/call/{recorded.pk}/recording/").status_code == 404


@pytest.mark.parametrize(("method", "route"), [("get", "change"), ("get", "recording"), ("post", "end")])
def test_a_call_is_closed_to_everyone_else(client, permitted, outsider, recorded, method, route):
    Call.objects.update(status="queued")
    url = f"/admin/calls/call/{recorded.pk}/{route}/"
    assert getattr(client, method)(url).url.startswith("/admin/login/")
    assert getattr(permitted("change_agent"), method)(url).status_code == 403
    assert getattr(outsider.staff, method)(url).status_code == 404
    assert Call.objects.get().status == "queued"


@pytest.mark.django_db(transaction=True)
def test_ending_a_call_takes_the_permission_to_change_calls(permitted, past):
    one = past(status="queued", outcome="", started_at=None)
    reader, operator, end = permitted("view_call"), permitted("change_call"), one.url.replace("change", "end")

    assert texts(reader.get(one.url), "//*[@form='end-call']") == []
    assert (reader.post(end).status_code, operator.get(end).status_code) == (403, 405)
    assert texts(operator.post(end, follow=True), having("outcome")) == ["Ended by staff"]


def test_not_even_a_superuser_edits_adds_or_deletes_a_call(staff, past):
    url = past().url
    for refused in (url, url.replace("change", "delete"), "/admin/calls/call/add/"):
        assert staff.post(refused, {"post": "yes", "outcome": "busy"}).status_code == 403
    assert Call.objects.get().outcome == "completed"
    assert staff.get("/admin/calls/call/nonsense/change/").status_code == 404
