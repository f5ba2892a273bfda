import pytest

from calls.review import accuracy
from calls.review.models import Review
from flows.engine import inputs
from flows.spec import load
from tests.calls.admin.reading import having, texts
from tests.calls.review.demo_agent import BUSY, keep, past, ring, sales
from tests.support.stepped_call import ask, end, flow_of

QUEUE = "/admin/review/review/"


def listed(client, query=""):
    return texts(client.get(QUEUE + query), having("review-open"))


def test_each_kind_of_doubt_is_queued_and_a_sure_decision_is_not(agent, make_agent, staff):
    past(agent, ("sure", "ai_booked", 0.95))
    past(agent, ("unsure", "ai_booked", 0.6))
    past(agent, ("one", None, 0.9), ("two", None, 0.9), ("three", None, 0.9))
    keep(agent, ring(agent).turn("broken", failure="It timed out."))
    tied = ring(agent).hears("tied")
    choice = inputs.Choice(path="ai_booked", confidence=0.5, chances={"ai_later": 0.45})
    keep(agent, tied.send(inputs.Reading(id=tied.state.wait.id, choice=choice)))
    asking = make_agent(flow_of(ask("wanted"), end()))
    keep(asking, ring(asking).turn("mumble"))

    assert listed(staff) == ["mumble", "tied", "broken", "two", "unsure"]
    expected = {"unclear": "mumble", "near_tie": "tied", "failed_safe": "broken", "repeated_stay": "two"}
    for why, words in (expected | {"low_confidence": "unsure"}).items():
        assert listed(staff, f"?why={why}") == [words]
    assert listed(staff, f"?agent={asking.pk}") == ["mumble"]


def test_the_sample_is_drawn_from_sure_and_doubtful_decisions_alike(agent, staff, settings):
    settings.CALLPATH_REVIEW_SAMPLE = 1
    past(agent, ("unsure", None, 0.5), ("sure", "ai_later", 0.95))
    assert listed(staff, "?why=sample") == ["sure", "unsure"]
    # The move on from the say step was code's alone.
    assert Review.objects.count() == 2


def test_playground_calls_are_listed_only_on_request(agent, staff):
    past(agent, ("real", None, 0.5))
    past(agent, ("trial", None, 0.5), purpose="playground")
    assert (listed(staff), listed(staff, "?purpose=playground")) == (["real"], ["trial"])


def test_a_review_leads_to_the_next_and_leaves_the_queue(agent, staff):
    older, newer = (past(agent, (words, None, 0.5)).decisions.get() for words in ("older", "newer"))
    answer = staff.post(f"{QUEUE}{newer.pk}/change/", {"to": ""})
    assert answer.url == f"{QUEUE}{older.pk}/change/"
    assert (listed(staff), listed(staff, "?reviewed=on")) == (["older"], ["newer"])
    assert (
        "Confirmed"
        in texts(staff.get(f"/admin/calls/call/{newer.call_id}/change/"), having("review-inline"))[0]
    )
    assert not agent.tests.exists()


def test_callers_words_stay_text(agent, staff):
    words = "<img src=x onerror=alert(1)>"
    made = past(agent, (words, None, 0.5)).decisions.get()
    pages = [staff.get(QUEUE), staff.get(f"{QUEUE}{made.pk}/change/")]
    staff.post(f"{QUEUE}{made.pk}/change/", {"to": "later"})
    tests = f"/admin/flows/agent/{agent.pk}/tests/"
    for page in [*pages, staff.get(tests), staff.get(f"{tests}{agent.tests.get().pk}/")]:
        assert words not in page.text
        assert words in texts(page, "//body")[0]


@pytest.mark.parametrize("query", ["?agent=x", "?before=-1", "?why=%00", "?before=" + "9" * 30])
def test_a_bad_filter_is_explained(agent, staff, query):
    assert texts(staff.get(QUEUE + query), "//form" + having("cp-bad"))


def test_only_a_reviewer_of_the_workspace_reviews(agent, permitted, outsider):
    made = past(agent, (BUSY, None, 0.5)).decisions.get()
    url = f"{QUEUE}{made.pk}/change/"
    assert listed(outsider.staff) == []
    assert outsider.staff.post(url, {"to": "later"}).status_code == 404
    assert outsider.api.post(f"/api/v1/decisions/{made.pk}/review/", {"to": "later"}).status_code == 404
    assert permitted("view_review").post(url, {"to": "later"}).status_code == 403
    reviewer = permitted("view_review", "change_review")
    assert reviewer.post(url, {"to": "later", "example": "on"}).status_code == 403
    assert not agent.tests.exists()
    reviewer.post(url, {"to": "later"})
    assert agent.tests.count() == 1


def test_accuracy_counts_the_sample_alone_and_suggests_a_floor(agent, api, staff, settings):
    def review(confidence, to):
        made = past(agent, ("words", "ai_booked", confidence)).decisions.get()
        api.post(f"/api/v1/decisions/{made.pk}/review/", {"to": to})

    review(0.55, "later")
    review(0.62, None)
    settings.CALLPATH_REVIEW_SAMPLE = 1
    for confidence, to in [(0.8, "booked"), (0.9, "booked"), (0.95, "booked"), (0.99, "later")]:
        review(confidence, to)
    page = staff.get(f"/admin/flows/agent/{agent.pk}/accuracy/")
    assert texts(page, having("review-figure")) == ["75%"]
    assert texts(page, having("review-column")) == ["0/1", "0/1", "1/1", "2/3"]
    cells = texts(page, "//tbody/tr/td")
    assert (cells[1], cells[3]) == ("6", "65%")
    assert cells[4] == "Stopped 2 of 3 wrong picks, and 0 of 3 right ones"
    assert cells[-1] == "Needs 5 reviews"


def test_right_picks_under_the_floor_suggest_a_lower_one(make_agent, api):
    agent = make_agent(sales(settings={"min_confidence": 0.8}))
    made = past(agent, ("words", "ai_booked", 0.72)).decisions.get()
    assert api.post(f"/api/v1/decisions/{made.pk}/review/", {"to": "booked"}).json()["right"] is False
    verdict = accuracy.Judgement(*Review.objects.values_list(*accuracy.Judgement._fields).get())
    assert accuracy.floors(load(agent.document()), [verdict] * 5)[0].suggested == 0.7
