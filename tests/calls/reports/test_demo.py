from io import StringIO

from django.core.management import call_command

from calls.models import Call
from calls.reports import demo
from flows.models import Workspace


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
