"""A booking whose size may be missing."""

from tests.flows.spec.build import ai, always, ask, line, rule, step


def party(offer="We have a table for {party_size}.", limit=6, **asking):
    return {
        "format": 1,
        "name": "Party",
        "steps": [
            ask(id="size", name="party_size", type="number", **asking),
            step(
                "branch", rule("party_size", "gt", limit, to="no"), always("offer"), id="sort", title="Branch"
            ),
            line(ai("yes"), ai("no", condition="No."), id="offer", title="Offer", line=offer),
            {"id": "yes", "kind": "end", "line": "Booked for {party_size}."},
            {"id": "no", "kind": "end", "line": "Not booked."},
        ],
    }


def say(words, *paths, id="tell"):
    return step("say", *paths, id=id, line=words)
