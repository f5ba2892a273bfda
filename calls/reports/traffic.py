"""Where one version's calls went."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import quote_plus

from django import forms
from django.http import HttpResponse

from calls.models.timeline import DOUBTFUL, percent
from calls.reports.periods import Selection
from flows.models import Agent
from flows.spec import Flow
from flows.spec.parts import holder, outermost
from flows.web.pages import agent_page, own_row


class Traffic:
    def __init__(self, flow: Flow, selection: Selection, sums: Counter[str]) -> None:
        self.flow, self._link, self.sums = flow, selection.link(), sums
        self.calls = sums["calls"]
        self._moved_to = defaultdict(list)
        for mark in (mark for mark in sums if mark.startswith("move:") and sums[mark]):
            start, _, to = mark.removeprefix("move:").partition(">")
            self._moved_to[start].append(to)
        places = {step.id: place for place, step in enumerate(flow.steps)}
        self.steps: list[dict[str, Any]] = [
            {
                "id": step.id,
                "title": self._title(step.id),
                **{name: self._figure(f"{name}:{step.id}") for name in ("step", "left", "stuck", "ended")},
                "ways": [*map(self._path, step.paths), *self._moves(step.id)],
            }
            for step in sorted(flow.by_id.values(), key=lambda step: places[outermost(step.id)])
        ]
        shared = {path.id: path for each in flow.flows.values() for path in each.global_paths}
        self.global_ways = [self._path(path) for path in shared.values()]

    def marks(self) -> dict[str, Any]:
        """For the read-only canvas. CONTRIBUTING.md has their shape."""
        drawn = (row for row in self.steps if row["step"]["calls"] and not holder(row["id"]))
        steps = {row["id"]: _step_mark(self._with_inner(row)) for row in drawn}
        ways: list[tuple[str | None, str | None, str]] = []
        ways += [(step.id, path.id, f"path:{path.id}") for step in self.flow.steps for path in step.paths]
        ways += [(None, path.id, f"path:{path.id}") for path in self.flow.global_paths]
        ways += [(one.id, None, f"move:{one.id}>{to.id}") for one, to in pairwise(self.flow.steps)]
        paths = [
            {"from": step, "path": path, **_way_mark(self._figure(mark))}
            for step, path, mark in ways
            if self.sums[mark]
        ]
        return {"steps": steps, "paths": paths, "dim": bool(self.calls)}

    def _with_inner(self, row: dict[str, Any]) -> dict[str, Any]:
        """On the map, a part stands for its steps, and links to the worst of them."""
        if row["id"] not in self.flow.flows:
            return row
        rows = [each for each in self.steps if outermost(each["id"]) == row["id"]]
        for name in ("left", "stuck"):
            figures = sorted((each[name] for each in rows), key=lambda figure: figure["calls"])
            calls = min(sum(figure["calls"] for figure in figures), row["step"]["calls"])
            row = row | {name: figures[-1] | {"calls": calls}}
        return row

    def _title(self, step_id: str) -> str:
        return getattr(self.flow.by_id.get(step_id), "title", "") or step_id

    def _figure(self, mark: str) -> dict[str, Any]:
        times = self.sums[f"times:{mark}"]
        sure = self.sums[f"sure:{mark}"] / times / 1000 if times else None
        return {"calls": self.sums[mark], "link": f"{self._link}&mark={quote_plus(mark)}", "sure": sure}

    def _path(self, path: Any) -> dict[str, Any]:
        words = (
            path.label or getattr(path, "condition", "") or getattr(path, "event", "") or path.when.title()
        )
        return {"id": path.id, "label": words, "to": self._title(path.to), **self._figure(f"path:{path.id}")}

    def _moves(self, step_id: str) -> Iterator[dict[str, Any]]:
        for to in sorted(to for to in self._moved_to[step_id] if to in self.flow.by_id):
            figure = self._figure(f"move:{step_id}>{to}")
            yield {"label": "With no path", "to_id": to, "to": self._title(to), **figure}


def _step_mark(row: dict[str, Any]) -> dict[str, Any]:
    reached, left, stuck = (row[name]["calls"] for name in ("step", "left", "stuck"))
    mark = {"weight": reached, "title": f"{reached:,} reached it, {left:,} left here, {stuck:,} got stuck"}
    if not (left or stuck):
        return mark | {"badge": f"{reached:,}", "link": row["step"]["link"]}
    worst, tone = ("left", "bad") if left >= stuck else ("stuck", "warn")
    badge = f"{row[worst]['calls']:,} of {reached:,} {worst}"
    return mark | {"badge": badge, "link": row[worst]["link"], "tone": tone}


def _way_mark(way: dict[str, Any]) -> dict[str, Any]:
    return {
        "badge": f"{way['calls']:,} · {percent(way['sure'])}",
        "title": f"Calls: {way['calls']:,}. Mean confidence: {percent(way['sure'])}.",
        "weight": way["calls"],
        "link": way["link"],
        "tone": "warn" if way["sure"] < DOUBTFUL else "taken",
    }


def page(request: Any, agent_id: Any) -> HttpResponse:
    agent = own_row(request, Agent, agent_id, "calls.view_call", "flows.view_agent")
    context: dict[str, Any] = {"title": f"Traffic of {agent}"}
    if agent.published_id:
        versions = agent.published_versions().defer("document")
        choice = forms.ModelChoiceField(
            versions, label="Version", empty_label=None, initial=agent.published_id
        )
        selection = Selection(request.GET, version=choice)
        version, sums = selection.chosen["version"], Counter[str]()
        for day in selection.sums(version=version).values_list("traffic", flat=True):
            sums.update(day)
        selection.chosen["agent"] = agent
        traffic = Traffic(version.flow, selection, sums)
        context |= {
            "selection": selection,
            "traffic": traffic,
            "map": {"flow": version.document, **traffic.marks()},
        }
    return agent_page(request, "reports/traffic.html", agent, **context)
