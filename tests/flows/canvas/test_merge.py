import copy

import pytest

from flows.canvas.difference import difference
from flows.canvas.merge import Merge
from flows.canvas.renames import rename_step
from flows.spec import check
from tests.flows.models.everything import EVERYTHING

BASE = check(EVERYTHING).document


def edited(*changes):
    flow = copy.deepcopy(BASE)
    for change in changes:
        change(flow)
    return flow


def step(flow, name):
    return next(step for step in flow["steps"] if step["id"] == name)


def sets(name, **keys):
    return lambda flow: step(flow, name).update(keys)


def deletes(name):
    return lambda flow: flow["steps"].remove(step(flow, name))


def adds_path(condition):
    return lambda flow: step(flow, "wait")["paths"].append(
        {"to": "bye", "when": "ai", "condition": condition}
    )


APART = [
    sets("talk", instructions="Be kind."),
    sets("talk", title="Chat"),
    deletes("pin"),
    adds_path("Done."),
    lambda flow: flow["steps"].insert(1, {"id": "more", "kind": "say"}),
    lambda flow: flow["steps"].insert(8, flow["steps"].pop()),
    lambda flow: flow["settings"].update(record=True),
    lambda flow: flow["tools"][0].update(timeout=3),
    lambda flow: flow.pop("sop"),
]


@pytest.mark.parametrize("mine", range(5))
def test_edits_of_different_things_are_both_kept(mine):
    for theirs in APART[:mine] + APART[mine + 1 : 5] + APART[6:]:
        merge = Merge({})
        merged = merge.flows(BASE, edited(APART[mine]), check(edited(theirs)).document)
        assert (difference(merged, check(edited(APART[mine], theirs)).document), merge.clashes) == ([], [])


def test_a_new_order_is_kept_beside_a_new_step():
    merged = Merge({}).flows(BASE, edited(APART[5]), edited(APART[4]))
    names = [step["id"] for step in merged["steps"]]
    assert (names[1], names[-2:]) == ("more", ["bye", "human"])


@pytest.mark.parametrize(("side", "kept"), [("mine", False), ("theirs", True)])
def test_deleting_what_the_other_edited_is_a_clash(side, kept):
    merge = Merge({"steps/pin": side})
    merged = merge.flows(BASE, edited(deletes("pin")), edited(sets("pin", max_digits=4)))
    assert [(clash["place"], clash["mine"]) for clash in merge.clashes] == [("Step “pin”", "Deleted")]
    assert any(step["id"] == "pin" for step in merged["steps"]) == kept


def test_moving_a_step_never_clashes():
    merge = Merge({})
    mine = edited(sets("pin", position=[1, 1]), sets("bye", position=[2, 2]))
    merged = merge.flows(BASE, mine, edited(deletes("pin"), sets("bye", position=[3, 3])))
    assert (merge.clashes, len(merged["steps"]), step(merged, "bye")["position"]) == ([], 9, [2, 2])


def test_a_change_of_kind_is_not_mixed_with_the_old_kinds_keys():
    merge = Merge({})
    merged = merge.flows(
        BASE, edited(sets("intro", kind="line")), edited(sets("intro", words_to_interrupt=1))
    )
    assert len(merge.clashes) == 1 and "words_to_interrupt" not in step(merged, "intro")


def test_two_new_paths_to_one_step_are_both_kept():
    merged = Merge({}).flows(BASE, edited(adds_path("Mine.")), check(edited(adds_path("Theirs."))).document)
    assert {path.get("condition") for path in step(merged, "wait")["paths"]} == {None, "Mine.", "Theirs."}
    assert check(merged).errors == []


def test_a_difference_names_each_change_in_words():
    new = edited(
        sets("colour", line="Which one?", position=[9, 9]),
        deletes("pin"),
        lambda flow: step(flow, "sort")["paths"][0].update(
            rules=[{"field": "size", "op": "gte", "value": 50}]
        ),
        lambda flow: flow["welcome"].pop("hi"),
        lambda flow: flow["settings"].update(record=True, words_to_interrupt=0.0),
    )
    changes = {str(change): change for change in difference(BASE, new)}
    assert sorted(changes) == [
        "Settings › Record: changed",
        "Step “colour” › What it says: changed",
        "Step “pin”: removed",
        "Step “sort” › Path to wait › Rules: changed",
        "Welcome › in hi: removed",
    ]
    assert changes["Step “sort” › Path to wait › Rules: changed"].after == "size must be at least 50"
    pieces = changes["Step “colour” › What it says: changed"].pieces()
    assert list(pieces) == [("kept", "Which"), ("added", " one"), ("kept", "?")]


def renames(old, new, **keys):
    return lambda flow: (step(flow, old).update(keys), rename_step(flow, old, new))


@pytest.mark.parametrize("swapped", [False, True])
def test_a_step_that_one_renames_and_the_other_rewrites_is_one_step(swapped):
    rewrites = [sets("bye", line="Farewell."), adds_path("Done.")]
    sides = [edited(renames("bye", "last", position=[4, 4])), check(edited(*rewrites)).document]
    merge = Merge({})
    merged = merge.flows(BASE, *(sides[::-1] if swapped else sides))
    whole = edited(lambda flow: flow.update(check(edited(*rewrites)).document), renames("bye", "last"))
    assert (difference(merged, whole), merge.clashes) == ([], [])


def test_two_new_ids_for_one_step_are_a_clash():
    merge = Merge({"steps/pin/id": "theirs"})
    merged = merge.flows(BASE, edited(renames("pin", "code", max_digits=4)), edited(renames("pin", "key")))
    assert [(clash["mine"], clash["theirs"]) for clash in merge.clashes] == [("code", "key")]
    assert difference(merged, edited(renames("pin", "key", max_digits=4))) == []


def test_a_new_step_is_not_taken_for_a_deleted_one():
    def replaces(flow):
        flow["steps"][6] = {"id": "thanks", "kind": "say", "line": "Thanks."}

    merge = Merge({})
    merge.flows(BASE, edited(replaces), edited(sets("pin", max_digits=4)))
    assert [clash["mine"] for clash in merge.clashes] == ["Deleted"]


def test_a_step_put_before_one_that_the_other_deleted_leads_nowhere_by_chance():
    mine = edited(lambda flow: flow["steps"].insert(8, {"id": "hold", "kind": "say", "line": "Hold on."}))
    theirs = edited(deletes("human"), sets("send", paths=[{"id": "on", "to": "talk", "when": "always"}]))
    assert [path["to"] for path in step(Merge({}).flows(BASE, mine, theirs), "hold")["paths"]] == ["?"]


def test_the_requests_stay_when_each_deletes_one_of_two_questions():
    asks = [{"id": name, "kind": "ask", "line": f"{name}?", "answer": {"name": name}} for name in "ab"]
    base, mine, theirs = (
        {"steps": [*some, {"id": "bye", "kind": "end"}]} for some in (asks, asks[:1], asks[1:])
    )
    assert "person" in Merge({}).flows(base, mine, theirs)["requests"]
