from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from calls.admin.call_search import PAGE
from tests.calls.admin.reading import having, texts

LIST = "/admin/calls/call/"


def links(page):
    return html.fromstring(page.text).xpath(having("calls-open") + "/@href")


@pytest.fixture
def calls(past, make_agent, settings):
    settings.TIME_ZONE = "Asia/Kolkata"
    calls = {
        "phone": past(channel="phone", to_number="+442079460123", outcome="no_answer", external_id="CRM-77"),
        "doubt": past(lowest_confidence=0.4, doubts=2, purpose="playground", outcome="all_done"),
        "other": past(make_agent(), lowest_confidence=0.8, purpose="rehearsal", status="live", outcome=""),
        # 01:30 on 2 March, where the staff are.
        "old": past(created_at=datetime(2020, 3, 1, 20, tzinfo=UTC)),
    }
    calls["doubt"].said("caller", "I want a Refund, 100% of it")
    calls["doubt"].said("agent", "A refund?")
    calls["old"].said("caller", "MÁS TARDE (ya)")
    return calls


def test_trial_calls_are_listed_and_labelled(staff, calls):
    page = staff.get(LIST)
    assert links(page) == [calls[name].url for name in ("other", "doubt", "phone", "old")]
    assert texts(page, having("calls-wide"))[:3] == [
        "Greeter Rehearsal",
        "Front desk Playground",
        "Front desk",
    ]
    assert "All done" in texts(page, "//select[@name='outcome']/option")


def test_filters_and_search(staff, calls):
    cases = [
        ({"agent": calls["other"].call.agent_id}, ["other"]),
        ({"outcome": "no_answer"}, ["phone"]),
        ({"outcome": "live"}, ["other"]),
        ({"channel": "phone"}, ["phone"]),
        ({"purpose": "real"}, ["phone", "old"]),
        ({"confidence": "0.9"}, ["other", "doubt"]),
        ({"confidence": "0.9", "doubtful": "on"}, ["doubt"]),
        ({"since": "2020-03-02", "until": "2020-03-02"}, ["old"]),
        ({"until": "2020-03-01"}, []),
        ({"since": "0001-01-01", "until": "9999-12-31", "channel": "phone"}, ["phone"]),
        ({"q": " refund "}, ["doubt"]),
        ({"q": "%"}, ["doubt"]),
        ({"q": "más tarde (ya"}, ["old"]),
        ({"q": "020 7946 0123"}, ["phone"]),
        ({"q": "+44 (20) 7946-0123"}, ["phone"]),
        ({"q": "crm-77"}, ["phone"]),
        ({"q": str(calls["old"].call.pk)}, ["old"]),
        ({"q": str(calls["old"].call.pk)[:8]}, ["old"]),
    ]
    for asked, names in cases:
        assert links(staff.get(LIST, asked)) == [calls[name].url for name in names], asked


@pytest.mark.parametrize(
    ("said", "typed", "marked"),
    [
        ("Help, I can’t breathe now", "can't breathe", "can’t breathe"),
        ("Help, I can't  breathe now", "CAN’T\u00a0BREATHE", "can't  breathe"),
        ("El cafe\u0301 de Jose\u0301.", "josé", "Jose\u0301"),
        ("El café de José.", "cafe\u0301", "café"),
        ("कल \u095eोन करना", "\u092b\u093cोन", "\u095eोन"),
        ("In der Straße 5", "strasse", "Straße"),
    ],
)
def test_search_finds_words_however_their_letters_were_typed(staff, past, said, typed, marked):
    call = past()
    call.said("caller", said)
    past().said("caller", "I can breathe, at the cafe")
    page = staff.get(LIST, {"q": typed})
    assert (links(page), html.fromstring(page.text).xpath("//mark/text()")) == ([call.url], [marked])


def test_a_number_finds_the_chats_that_have_only_its_person_s_id(staff, past):
    theirs = [past(from_number="+442079460123", external_id="CRM-77"), past(external_id="CRM-77")]
    past(external_id="CRM-78"), past()
    for typed in ("+44 (0)20 7946 0123", "020 7946 0123"):
        assert links(staff.get(LIST, {"q": typed})) == [call.url for call in reversed(theirs)]


@pytest.mark.parametrize(
    "asked",
    [
        {"since": "soon"},
        {"agent": "7"},
        {"confidence": "nan"},
        {"q": "a\0"},
        {"outcome": "\0"},
        {"after": "x"},
    ],
)
def test_a_filter_that_makes_no_sense_is_named(staff, past, asked):
    past()
    page = staff.get(LIST, asked)
    assert (len(texts(page, having("finder") + having("cp-bad"))), links(page)) == (1, [])


def test_pages_lose_no_call_and_never_count_the_table(staff, past):
    moment = datetime(2024, 1, 1, tzinfo=UTC)
    made = {past(created_at=moment, outcome="busy").url for _ in range(PAGE + 3)}
    past(created_at=moment)

    with CaptureQueriesContext(connection) as long:
        first = staff.get(LIST, {"outcome": "busy"})
    (older,) = html.fromstring(first.text).xpath("//a[text()='Older calls']/@href")
    with CaptureQueriesContext(connection) as short:
        second = staff.get(LIST + older)

    assert sorted(links(first) + links(second)) == sorted(made)
    assert "Older calls" not in second.text
    assert len(long) <= len(short)
    assert not [query for query in long if "COUNT(" in query["sql"] and "calls_call" in query["sql"]]


def test_staff_list_only_their_own_workspace(client, permitted, outsider, calls):
    theirs = outsider.staff.get(LIST)
    assert links(theirs) == links(outsider.staff.get(LIST, {"q": "refund"})) == []
    assert "Front desk" not in theirs.text and "All done" not in theirs.text
    assert len(links(permitted("view_call").get(LIST))) == 4
    assert permitted("view_agent").get(LIST).status_code == 403
    assert "Place a call" in theirs.text and "Place a call" not in permitted("change_call").get(LIST).text
    assert client.get(LIST).url.startswith("/admin/login/")
