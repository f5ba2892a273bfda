"""benchmarks.scaling times everything, so a new command, write or form needs a case there."""

from benchmarks.scaling import cases


def test_every_command_write_and_form_has_a_case():
    assert cases.missing() == []


def test_one_that_has_none_is_named(monkeypatch):
    gone = ("canvas-save", "agent-publish")
    monkeypatch.setattr(cases, "LISTED", [one for one in cases.LISTED if one.route.name not in gone])
    monkeypatch.setattr(cases, "COMMANDS", [one for one in cases.COMMANDS if one.word != "backup"])
    assert cases.missing() == [
        "callpath backup",
        "POST /api/v1/agents/…/publish/",
        "POST /admin/flows/agent/…/canvas/save/",
    ]
