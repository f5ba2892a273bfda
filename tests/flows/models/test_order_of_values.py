"""A `set` step's values are worked out in order, so that order is part of the flow."""

from flows.canvas.difference import difference
from flows.canvas.merge import Merge
from tests.flows.spec.build import flow, step

AGENTS = "/api/v1/agents/"


def in_order(*names, **keys):
    return flow(step("set", values=dict.fromkeys(names, "1"), **keys))


def names(document):
    return list(document["steps"][0]["values"])


def test_it_survives_saving_and_publishing_and_a_new_order_is_a_new_version(api):
    url = f"{AGENTS}{api.post(AGENTS, {'flow': in_order('total', 'b', 'a')}).json()['id']}/"
    api.post(f"{url}publish/")
    assert api.put(url, {"flow": in_order("a", "total", "b")}).json()["revision"] == 2
    assert api.post(f"{url}publish/").json()["number"] == 2
    assert names(api.get(url).json()["flow"]) == ["a", "total", "b"]
    assert names(api.get(f"{url}versions/1/").json()["flow"]) == ["total", "b", "a"]


def test_it_survives_a_merge_with_someone_elses_edit():
    base, reordered, added = in_order("a", "b"), in_order("b", "a"), in_order("a", "b", "c", title="Terms")
    for sides in ((reordered, added), (added, reordered)):
        merged = Merge({}).flows(base, *sides)
        assert [name for name in names(merged) if name != "c"] == ["b", "a"] and "c" in names(merged)


def test_a_new_order_is_shown_as_a_change():
    [change] = difference(in_order("a", "b"), in_order("b", "a"))
    assert (change.part, change.before, change.after) == ("Order of the values", "a, b", "b, a")
