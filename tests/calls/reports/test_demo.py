from io import StringIO

from django.core.management import call_command

from calls.models import Call
from calls.reports import demo
from flows.models import Workspace
from tests.calls.phone.helpers import said


def test_the_demo_really_runs_calls_in_a_workspace_of_its_own(transactional_db, staff, monkeypatch, settings):
    settings.CALLPATH_OWN_URL = ""  # The command sets it, and this puts it back.
    turns = [{"say": "No.", "expect": {"outcome": "made_up"}}]
    monkeypatch.setattr(demo, "scripts", lambda name: [{"turns": turns}] * (name == "order-verification"))
    monkeypatch.setattr(demo, "CONTACTS", 4)
    call_command("demo", stdout=(printed := StringIO()))

    made = Workspace.objects.get(is_demo=True)
    assert "Order verification: 1 calls (1 cancelled)" in printed.getvalue()
    rehearsed = Call.objects.filter(purpose="rehearsal").values_list("outcome", flat=True)
    assert {"busy", "no_answer"} < set(rehearsed)
    assert not Workspace.default().calls.exists()
    assert "This is the demo" not in staff.get("/admin/").text
    page = staff.get("/admin/", {"workspace": made.pk, "purpose": "all"})
    assert ("This is the demo" in page.text, page.context["figures"].total["calls"]) == (True, 5)


def test_it_shows_a_check_a_correction_and_a_screener(transactional_db, monkeypatch, settings):
    settings.CALLPATH_OWN_URL = ""
    script = {"turns": [{"say": words} for words in demo.AWKWARD["order-verification"][-1]]}
    monkeypatch.setattr(demo, "scripts", lambda name: [script] * (name == "order-verification"))
    monkeypatch.setattr(demo, "CONTACTS", 8)
    call_command("demo", stdout=StringIO())

    chat, screened = Call.objects.get(channel="chat"), Call.objects.get(to_number__endswith="07")
    assert "Just to check, you'd like to cancel the order?" in said(chat)
    assert sum("So that's 9 Elm Street" in line for line in said(chat)) == 2
    assert sum("about your order" in line for line in said(screened)) == 2, said(screened)
    assert (chat.outcome, screened.outcome) == ("confirmed", "confirmed")
